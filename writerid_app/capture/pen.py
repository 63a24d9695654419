"""Decides which input is writing. Free of Qt.

Drivers drop releases, repeat presses, copy the pen as a mouse and let the palm through, so
contact is judged by pressure, and a pen outranks a finger, which outranks a mouse.
"""

import math
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Literal

from writerid_app.capture.page import Origin, Page, Point, Source

Phase = Literal["press", "move", "release"]

NEARBY_S = 0.7  # for this long after a pen or finger, lesser input is its echo or a palm
PEN_IN_HAND_S = 10.0  # for this long after a pen, any touch is the hand that holds it
SAME_SPOT = 3.0  # pixels
ERASER_REACH = 8.0  # pixels
LONGEST_HOVER = 1000  # points before a stroke


class PenMachine:
    def __init__(self, page: Page, describe: Callable[[Source], Origin]) -> None:
        """`describe` is asked once a stroke."""
        self._page, self._describe = page, describe
        self.drawing: Source | None = None  # what has a stroke open
        self.finished = 0  # strokes closed so far
        self.hover_seen = False
        self._pressed = False
        self._last = Point(0, 0, 0)
        self._hover: deque[Point] = deque(maxlen=LONGEST_HOVER)
        self._heard = dict.fromkeys(("pen", "touch", "mouse"), -math.inf)
        self._doubtful = False  # the latest stroke was a palm if a pen turns up at once

    def pen(self, phase: Phase, point: Point, *, held: bool, eraser: bool = False) -> None:
        """`held` says that some button, the tip included, is down after this event."""
        self._reject_palm()
        self._heard["pen"] = monotonic()
        point = point._replace(pressure=min(max(point.pressure, 0.0), 1.0))
        if phase == "release" and held:  # only the barrel button was let go
            phase = "move"
        if phase == "press":
            self._pressed = True
            if math.dist(point[:2], self._last[:2]) > SAME_SPOT and not self._continues(point):
                self._close()
        touching = point.pressure > 0 and (self._pressed or held)
        if eraser:
            self._close()
            self._hover.clear()
            if touching:
                self._page.erase(point, reach=ERASER_REACH)
        elif phase == "release":
            if touching and self.drawing and point[:2] != self._last[:2]:
                self._draw("pen", point)
        elif touching:
            self._draw("pen", point)
        else:
            self._close()
            if phase == "move":
                self.hover_seen = True
                self._hover.append(point._replace(pressure=0.0))
        if phase == "release":
            self.lift()

    def pointer(self, source: Source, phase: Phase, point: Point) -> None:
        """A finger, or a mouse with its left button down."""
        now = monotonic()
        if self._outranked(source, now):
            return
        if phase == "press":
            if self.drawing == "mouse" and source == "touch":
                self.abandon()
            self._close()
            self._hover.clear()
            self._doubtful = True
        elif self.drawing != source:
            return
        self._heard[source] = now
        if phase != "release" or point[:2] != self._last[:2]:
            self._draw(source, point)
        if phase == "release":
            self._close()

    def lift(self) -> None:
        """Close any open stroke, because its release may never come."""
        self._close()
        self._pressed = False

    def interrupt(self) -> None:
        """The page is about to be changed by other means."""
        self.lift()
        self._hover.clear()
        self._doubtful = False

    def abandon(self) -> None:
        """Take back the open stroke of a finger or mouse."""
        if self.drawing in ("touch", "mouse"):
            self.drawing = None
            self._doubtful = False
            self._page.undo()

    def _continues(self, point: Point) -> bool:
        """A press in the thick of a stroke is the barrel button, not a new contact."""
        soon = 0 <= point.time_ms - self._last.time_ms <= 20
        return soon and math.dist(point[:2], self._last[:2]) < 5 * SAME_SPOT

    def _outranked(self, source: Source, now: float) -> bool:
        page = self._page
        if len(page) and page.opened is None and page.origin.source == "pen":
            return True
        if source == "touch":
            return now - self._heard["pen"] < PEN_IN_HAND_S
        nearby = now - max(self._heard["pen"], self._heard["touch"]) < NEARBY_S
        return nearby or self.drawing == "touch"

    def _reject_palm(self) -> None:
        self.abandon()
        recent = monotonic() - max(self._heard["touch"], self._heard["mouse"]) < NEARBY_S
        if self._doubtful and recent:
            self._page.undo()
        self._doubtful = False

    def _draw(self, source: Source, point: Point) -> None:
        if self.drawing:
            self._page.add(point)
        else:
            self._page.begin_stroke(list(self._hover), point, self._describe(source))
            self._hover.clear()
            self.drawing = source
        self._last = point

    def _close(self) -> None:
        self.finished += self.drawing is not None
        self.drawing = None
