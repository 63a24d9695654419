"""The points written so far, and the way back through each change. Free of Qt."""

from collections import deque
from typing import Literal, NamedTuple

import numpy as np

from core.ink.ink import Ink

Source = Literal["pen", "touch", "mouse"]

UNDO_DEPTH = 500
# The pause that stands in where two clocks cannot be compared. It is a long one, since after a
# restart somebody else may have the pen.
RESUMING_MS = 5000.0
PEN_CHANNELS = ("pressure", "tilt_x", "tilt_y", "rotation")

_TIME, _PRESSURE, _DOWN, _START = 2, 3, 7, 8


class Point(NamedTuple):
    x: float
    y: float
    time_ms: float
    pressure: float = 0.0
    tilt_x: float = 0.0
    tilt_y: float = 0.0
    rotation: float = 0.0


class Origin(NamedTuple):
    """What a page was written with."""

    source: Source = "mouse"
    device: str = ""
    screen: str = ""
    stretch: float = 1.0  # how much the mapping widens writing


class Page:
    """Holds the canvas's ink, as written or as opened, and its undo history."""

    def __init__(self) -> None:
        self.origin = Origin()
        self.opened: Ink | None = None
        self.edition = 0  # differs after any change but added points
        self._table = np.empty((0, 9))  # a Point, down and start in each row, with room to grow
        self._count = 0
        self._clock_offset = 0.0
        self._history: deque[tuple[np.ndarray, int, Origin, Ink | None]] = deque(maxlen=UNDO_DEPTH)

    def __len__(self) -> int:
        return self._count if self.opened is None else len(self.opened)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def ink(self, first: int = 0) -> Ink:
        """The points from `first` on, with no correction for stretch."""
        if self.opened is not None:
            return self.opened[first:] if first else self.opened
        rows = self._table[first : self._count]
        names = PEN_CHANNELS if self.origin.source == "pen" else ()
        channels = {name: rows[:, _PRESSURE + i].copy() for i, name in enumerate(names)}
        down, start = rows[:, _DOWN] > 0, rows[:, _START] > 0
        start[:1] = down[:1]
        return Ink(rows[:, :2].copy(), down, start, rows[:, _TIME].copy(), channels)

    def places(self, first: int) -> np.ndarray:
        """(points, 2) a view of the written points from `first` on."""
        return self._table[first : self._count, :2]

    def begin_stroke(self, hover: list[Point], point: Point, origin: Origin) -> None:
        """Writing puts away opened ink, and ink from another kind of device: they never mix."""
        self._remember()
        if len(self) and (self.opened is not None or origin.source != self.origin.source):
            self._replace(self._table[:0])
        if not self._count:
            self.origin, self._clock_offset, hover = origin, -point.time_ms, []
        else:
            first, latest = (hover or [point])[0].time_ms, self._table[self._count - 1, _TIME]
            if not first + self._clock_offset >= latest:
                self._clock_offset = latest + RESUMING_MS - first
        for each in hover:
            self.add(each, down=False)
        self.add(point, start=True)

    def add(self, point: Point, *, down: bool = True, start: bool = False) -> None:
        if self._count == len(self._table):
            self._table = np.vstack([self._table, np.empty((self._count + 256, 9))])
        latest = self._table[self._count - 1, _TIME] if self._count else 0.0
        time_ms = max(point.time_ms + self._clock_offset, latest)
        self._table[self._count] = (point.x, point.y, time_ms, *point[_PRESSURE:], down, start)
        self._count += 1

    def erase(self, point: Point, *, reach: float) -> None:
        """Remove each stroke that passes within `reach`, with the hover that led to it."""
        rows = self._table[: self._count]
        down, start = rows[:, _DOWN] > 0, rows[:, _START] > 0
        xy = rows[:, :2] - point[:2]
        back = np.where(start[:, None], 0, np.roll(xy, 1, axis=0) - xy)
        along = np.clip(-(xy * back).sum(axis=1) / ((back**2).sum(axis=1) + 1e-12), 0, 1)
        near = down & (np.hypot(*(xy + along[:, None] * back).T) <= reach)
        if near.any():
            stroke = np.cumsum(start) + ~down
            kept = rows[~np.isin(stroke, stroke[near])]
            self._remember()
            self._replace(kept[np.cumsum(kept[:, _START]) > 0])

    def start_from(self, first: int) -> None:
        """Remove the points before `first`. The rest stay where they are."""
        if self.opened is not None:
            self.open(self.opened[first:])
        else:
            self._remember()
            self._replace(self._table[first : self._count])

    def open(self, ink: Ink) -> None:
        """Show `ink` in place of what is here."""
        if len(self):
            self._remember()
        self._replace(self._table[:0])
        self.opened = ink if len(ink) else None

    def resume(self, ink: Ink, origin: Origin) -> None:
        """Take back what `ink()` once gave, to be written on further, with no history."""
        channels = [ink.channels.get(name, np.zeros(len(ink))) for name in PEN_CHANNELS]
        assert ink.time_ms is not None
        self._replace(np.column_stack([ink.xy, ink.time_ms, *channels, ink.down, ink.start]))
        self.origin, self._clock_offset = origin, -np.inf
        self._history.clear()
        for first in np.flatnonzero(ink.start):
            count = np.max(np.flatnonzero(ink.down[:first]), initial=-1) + 1
            self._history.append((self._table, int(count), origin, None))

    def undo(self) -> None:
        if self._history:
            self._table, self._count, self.origin, self.opened = self._history.pop()
            self.edition += 1

    def forget_history(self) -> None:
        self._history.clear()

    def _remember(self) -> None:
        # No copy is needed: rows are only ever written past every remembered count.
        self._history.append((self._table, self._count, self.origin, self.opened))

    def _replace(self, rows: np.ndarray) -> None:
        self._table, self._count, self.opened = rows.copy(), len(rows), None
        self.edition += 1
