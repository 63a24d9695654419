"""Puts back the points that a busy system lost or merged, so that they do not look like speed.

Devices sample evenly, but their timestamps may be rounded, late, or shared by a batch of points.
So timestamps are believed only where the pen's movement bears them out.
"""

import numpy as np
from numpy.typing import NDArray

from core.letter_height import Flags, Floats

CLOCK_SLACK_MS = 25.0  # more than a batch of timestamps spans, so a longer gap is always real
LONGEST_GAP_MS = 100.0  # beyond which the pen was at rest
MOST_TICKS = 24  # in one gap; bounds the work
DOUBTFUL = (2.2, 1.4)  # times the usual gap: what clocks of 10 or 15.6 ms round it up to
LEEWAY = 0.5  # of the spread of timestamps; with more, slow devices lose real changes of speed
SMOOTHER = 0.97  # the share of roughness that timestamps must come under to be believed

Counts = NDArray[np.int64]


def evenly_timed(xy: Floats, start: Flags, time_ms: Floats | None) -> tuple[Floats, Counts]:
    """Touching points with each gap filled by a curve, and the recorded point before each."""
    ticks = None if time_ms is None else _ticks(xy, start, time_ms)
    if ticks is None or ticks.max() == 1:
        return xy, np.arange(len(xy))
    before = np.repeat(np.arange(len(ticks)), ticks)
    share = ((np.arange(len(before)) - (ticks.cumsum() - ticks)[before]) / ticks[before])[:, None]
    chords = np.diff(xy, axis=0)
    leaving, arriving = _tangents(chords, ticks, ~start[1:])
    bend = (1 - share) * (leaving - chords)[before] - share * (arriving - chords)[before]
    filled = xy[before] + share * (chords[before] + (1 - share) * bend)  # cubic Hermite
    return np.vstack([filled, xy[-1:]]), np.r_[before, len(ticks)]


def _ticks(xy: Floats, start: Flags, time_ms: Floats) -> Counts | None:
    """Device periods from each point to the next; 1 across a lift. None if there is no telling."""
    drawn = ~start[1:]
    gaps = np.clip(np.diff(time_ms), 0, LONGEST_GAP_MS)
    if not gaps[drawn].any():
        return None
    usual, lengths = np.median(gaps[drawn]), np.hypot(*np.diff(xy, axis=0).T)
    best, least = None, np.inf
    # Ever shorter gaps are believed, as long as that makes the pen's speed smoother.
    for shortest in (usual + CLOCK_SLACK_MS, *(factor * usual for factor in DOUBTFUL)):
        believed = drawn & (gaps > shortest)
        if not (single := gaps[drawn & ~believed]).any():
            continue
        ticks = np.where(believed, gaps / single.mean(), 1)
        if (roughness := _roughness(lengths / _whole(ticks), drawn)) < SMOOTHER * least:
            best, least = (ticks, LEEWAY * single.std() / single.mean()), roughness
    if best is None:
        return None
    # Within what the timestamps leave open, a gap lasted as long as the speed around it says.
    (ticks, leeway), around = best, (1, 0, 1)
    speeds, counts = (
        np.convolve(v, around)[1:-1] for v in (lengths / _whole(ticks) * drawn, drawn)
    )
    likely = np.clip(
        lengths * counts / (speeds + 1e-12), ticks * (1 - leeway), ticks * (1 + leeway)
    )
    return _whole(np.where((ticks > 1) & (speeds > 0), likely, ticks))


def _whole(ticks: Floats) -> Counts:
    return np.rint(ticks).clip(1, MOST_TICKS).astype(np.int64)


def _roughness(speed: Floats, drawn: Flags) -> float:
    """How much the speed jumps from step to step, as a share of the speed."""
    inner = drawn[1:] & drawn[:-1]
    jumps, sizes = np.abs(np.diff(speed))[inner], (speed[1:] + speed[:-1])[inner]
    return float(jumps.sum() / max(sizes.sum(), 1e-12))


def _tangents(chords: Floats, ticks: Counts, drawn: Flags) -> tuple[Floats, Floats]:
    """At both ends of each chord: a parabola's, cut short so that a rest makes no loop."""
    velocity, spans = chords / ticks[:, None], ticks[:, None]
    shared = (spans[1:] * velocity[:-1] + spans[:-1] * velocity[1:]) / (spans[1:] + spans[:-1])
    inner = (drawn[1:] & drawn[:-1])[:, None]
    leaving = np.vstack([velocity[:1], np.where(inner, shared, velocity[1:])]) * spans
    arriving = np.vstack([np.where(inner, shared, velocity[:-1]), velocity[-1:]]) * spans
    longest = 2 * np.hypot(*chords.T)
    first, last = (
        ends * np.minimum(longest / (np.hypot(*ends.T) + 1e-12), 1)[:, None]
        for ends in (leaving, arriving)
    )
    return first, last
