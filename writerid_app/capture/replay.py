"""Stored ink, given out again at the pace at which it was written."""

from time import monotonic

import numpy as np

from core.ink.ink import Ink

LONGEST_PAUSE_MS = 400.0
UNTIMED_PERIOD_MS = 10.0
UNTIMED_LIFT_MS = 100.0


class Replay:
    def __init__(self, ink: Ink, *, speed: float) -> None:
        gaps = UNTIMED_PERIOD_MS + UNTIMED_LIFT_MS * ink.start
        if ink.time_ms is not None and np.ptp(ink.time_ms) > 0:
            gaps = np.clip(np.diff(ink.time_ms, prepend=ink.time_ms[0]), 0, LONGEST_PAUSE_MS)
        self._due = monotonic() + np.cumsum(gaps) / 1000 / speed
        self._ink = ink
        self.shown = 0  # points

    @property
    def done(self) -> bool:
        return self.shown == len(self._ink)

    def advance(self) -> bool:
        """Show the points that are due, and say whether a stroke ended among them."""
        before, self.shown = self.shown, int(np.searchsorted(self._due, monotonic(), "right"))
        rows = slice(before, self.shown + 1)
        down, start = self._ink.down[rows], self._ink.start[rows]
        return self.done or bool((down[:-1] & (start[1:] | ~down[1:])).any())
