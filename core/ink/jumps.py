"""Notices a pen whose position jumps about, which is a fault of the device."""

import numpy as np

from core.ink.ink import Ink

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
