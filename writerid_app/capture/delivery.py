"""How often a device's points arrive, and how many never do. Free of Qt."""

import numpy as np

from core.ink.ink import Ink

LONGEST_GAP_MS = 100  # some systems send nothing while the pen rests
ROUNDING = 1.5  # pixels by which a move can differ from the next when positions are whole numbers
CLEAR_GAP = 2.5  # periods; uneven clocks and uneven hands both reach 2


def sampling_rate(ink: Ink) -> float | None:
    """Points a second within strokes. Stamps come in batches, so only their sum is trusted."""
    assert ink.time_ms is not None
    gaps = np.diff(ink.time_ms)[(ink.down & ~ink.start)[1:]]
    gaps = gaps[gaps < LONGEST_GAP_MS]
    return float(1000 * len(gaps) / gaps.sum()) if gaps.sum() >= 200 else None


def lost_share(ink: Ink) -> float:
    """The share of points within strokes that went missing in bursts. `ink` is in pixels.

    A move counts only if it is both late and longer than those on either side. Stamps in batches
    are late but not long, and so is the move after a rest.
    """
    assert ink.time_ms is not None
    drawn = (ink.down & ~ink.start)[1:]
    inner = np.flatnonzero(drawn[:-2] & drawn[1:-1] & drawn[2:]) + 1
    if not len(inner):
        return 0.0
    gaps, lengths = np.diff(ink.time_ms), np.hypot(*np.diff(ink.xy, axis=0).T)
    period = max(float(np.median(gaps[drawn])), 1.0)
    beside = np.maximum(lengths[inner - 1], lengths[inner + 1])
    by_length = lengths[inner] / np.maximum(beside, ROUNDING / CLEAR_GAP)
    periods = np.minimum(gaps[inner] / period, by_length)
    lost = (periods - 1)[(periods > CLEAR_GAP) & (lengths[inner] > beside + ROUNDING)].sum()
    return float(lost / (lost + drawn.sum()))
