"""Tells scribbles, lines and spirals from handwriting, by the path alone.

Each limit lies just beyond what real lines of writing reach.
"""

import numpy as np

from core.ink.ink import Ink
from core.ink.normalise import normalise

FEWEST_STEPS = 40  # any less could be one honest letter, and is too little to be named anyway
MOST_STRAIGHT = 0.85  # share of the path in strokes that do not bend
MOST_ONE_WAY = 0.96  # net turning as a share of all turning
MOST_REPETITION = 0.65  # autocorrelation of the movement
MOST_TANGLED = 0.9  # share of the path in long strokes that do not follow a line


def why_not_handwriting(ink: Ink) -> str:
    """A sentence for the user, or "" if this may be handwriting."""
    steps = normalise(ink).moves.astype(np.float64)
    real = steps[:, 2] > 0
    moves = (steps[:, 0] + 1j * steps[:, 1])[real]  # in letter heights
    lengths = np.abs(moves)
    if len(moves) < FEWEST_STEPS or not lengths.any():
        return ""
    starts = np.diff(np.flatnonzero(real), prepend=-2) > 1
    firsts = np.flatnonzero(starts)
    paths, chords = np.add.reduceat(lengths, firsts), np.add.reduceat(moves, firsts)
    if paths[np.abs(chords) > 0.95 * paths].sum() > MOST_STRAIGHT * paths.sum():
        return "These are straight lines, not handwriting."

    turns = np.sin(np.angle(moves[1:] * moves[:-1].conj())) * np.minimum(lengths[1:], lengths[:-1])
    turns = turns[~starts[1:]]
    if abs(turns.sum()) > MOST_ONE_WAY * np.abs(turns).sum():
        return "These are loops or spirals, not handwriting."

    power = np.abs(np.fft.fft(moves - moves.mean(), 2 * len(moves))) ** 2
    echoes = np.fft.ifft(power).real[: len(moves) // 2]
    if echoes[np.argmax(echoes < 0) :].max() >= MOST_REPETITION * echoes[0]:
        return "This is one shape repeated, not handwriting."

    y = np.cumsum(moves.imag)
    heights = np.maximum.reduceat(y, firsts) - np.minimum.reduceat(y, firsts)
    tangled = (paths > 8) & ((paths > 6 * np.abs(chords.real)) | (heights > 4.5))
    if paths[tangled].sum() > MOST_TANGLED * paths.sum():
        return "This is a scribble, not handwriting."
    return ""
