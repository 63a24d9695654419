"""A pen for tests: real QTabletEvents, sent to the window as the platform would send them."""

from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice, QTabletEvent

from writerid_app.widgets.painting import View

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
TABLET = {"P": QEvent.TabletPress, "M": QEvent.TabletMove, "R": QEvent.TabletRelease}
MOUSE = {"P": QEvent.MouseButtonPress, "M": QEvent.MouseMove, "R": QEvent.MouseButtonRelease}


@cache
def stylus(eraser=False):
    able = QInputDevice.Capability
    end = QPointingDevice.PointerType.Eraser if eraser else QPointingDevice.PointerType.Pen
    abilities = able.Position | able.Pressure | able.Hover | able.XTilt | able.YTilt
    kind = QInputDevice.DeviceType.Stylus
    return QPointingDevice("Test stylus", 70 + eraser, kind, end, abilities, 1, 3)


class Pen:
    """Positions are in the widget's coordinates, and `kind` is P, M or R."""

    def __init__(self, widget):
        self.widget = widget
        self.time_ms = 1000.0

    def send(self, kind, x, y, pressure=0.5, *, buttons=None, button=LEFT, eraser=False, after=5):
        if buttons is None:
            buttons = NONE if kind == "R" else button
        self.time_ms += after
        event = QTabletEvent(
            TABLET[kind], stylus(eraser), *self._places(x, y), pressure, 10, -20, 0, 0, 0, PLAIN,
            NONE if kind == "M" else button, buttons,
        )  # fmt: skip
        return self._deliver(event, self.time_ms)

    def hover(self, x, y, **options):
        return self.send("M", x, y, 0, buttons=NONE, **options)

    def mouse(self, kind, x, y, *, time_ms=None):
        local, screen = self._places(x, y)
        button, buttons = NONE if kind == "M" else LEFT, NONE if kind == "R" else LEFT
        event = QMouseEvent(MOUSE[kind], local, local, screen, button, buttons, PLAIN)
        return self._deliver(event, time_ms or self.time_ms)

    def stroke(self, *places, pressure=0.5, **options):
        for index, place in enumerate(places):
            self.send("M" if index else "P", *place, pressure, **options)
        self.send("R", *places[-1], 0, **options)

    def points(self, ink):
        """Send `ink` where it lies, yielding after each of its points."""
        pressure = ink.channels.get("pressure", np.full(len(ink), 0.5))
        gaps = np.full(len(ink), 8.0) if ink.time_ms is None else np.diff(ink.time_ms, prepend=0)
        gaps[:1] = 200
        ends = ink.down & np.r_[ink.start[1:] | ~ink.down[1:], True]
        for index, (x, y) in enumerate(ink.xy.tolist()):
            if ink.down[index]:
                kind = "P" if ink.start[index] else "M"
                self.send(kind, x, y, pressure[index], after=gaps[index])
            else:
                self.hover(x, y, after=gaps[index])
            if ends[index]:
                self.send("R", x, y, 0, after=0)
            yield index

    def _places(self, x, y):
        place = QPointF(x, y)
        return self.widget.mapTo(self.widget.window(), place), self.widget.mapToGlobal(place)

    def _deliver(self, event, time_ms):
        event.setTimestamp(round(time_ms))
        event.setAccepted(False)
        QCoreApplication.sendEvent(self.widget.window().windowHandle(), event)
        return event.isAccepted()


def placed(canvas, ink, *, row=0, rows=1):
    """`ink` moved onto one of the canvas's `rows`, and made smaller if it has to be."""
    height = canvas.height() / rows
    room = QRectF(0, row * height, canvas.width(), height).adjusted(12, 12, -12, -12)
    return replace(ink, xy=View.fitting(ink.xy, room, most=1).place(ink.xy))


def write(canvas, ink, **where):
    """Write `ink` on a canvas that is showing, and return it as it was placed."""
    ink = placed(canvas, ink, **where)
    list(Pen(canvas).points(ink))
    return ink
