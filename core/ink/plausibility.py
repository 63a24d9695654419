"""Tells scribbles, lines, spirals and a faulty pen from handwriting, by the path alone.

Each limit lies just beyond what real lines of writing reach.
"""

import numpy as np

from core.ink.ink import Ink
from core.ink.normalise import normalise

FEWEST_STEPS = 40  # any less could be one honest letter, and is too little to be named anyway
MOST_STRAIGHT = 0.85  # share of the path in strokes that do not bend
MOST_ONE_WAY = 0.999  # net turning as a share of all turning; a few loopy words reach 0.995
MOST_REPETITION = 0.65  # autocorrelation of the movement
MOST_TANGLED = 0.9  # share of the path in long strokes that do not follow a line
JUMP = 3.0  # a jump is this many times as long as the pen's brisk moves
MOST_REBOUNDS = 15  # jumps straight back; real lines have up to 6, a faulty word over 100
LONGEST_STAY = 3  # points on one track

POSITION_JUMPS = (
    "The pen's position jumps back and forth, which is a fault of the tablet's set-up and not of "
    "the writing. Open the pen check, in the Tools menu."
)


def position_jumps(ink: Ink) -> bool:
    """Whether points alternate between two tracks, as when a driver confuses two screens."""
    places = ink.xy[ink.down] @ [1, 1j]
    stroke = np.cumsum(ink.start[ink.down])
    # The nearest of a point's predecessors is on its own track, and so shows the pen's true pace.
    later = np.flatnonzero(stroke[LONGEST_STAY:] == stroke[:-LONGEST_STAY]) + LONGEST_STAY
    paces = np.abs(places[later] - places[later - np.c_[1 : LONGEST_STAY + 1]]).min(axis=0)
    if not paces.any():
        return False
    moves = np.diff(places) * (np.diff(stroke) == 0)
    at = np.flatnonzero(np.abs(moves) > JUMP * np.quantile(paces[paces > 0], 0.75))
    soon = (np.diff(at) <= LONGEST_STAY) & (np.diff(stroke[at]) == 0)
    undone = np.abs(moves[at[1:]] + moves[at[:-1]]) < 0.3 * np.abs(moves[at[1:]])
    return bool((soon & undone).sum() > MOST_REBOUNDS)


def why_not_handwriting(ink: Ink) -> str:
    """A sentence for the user, or "" if this may be handwriting."""
    if position_jumps(ink):
        return POSITION_JUMPS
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
