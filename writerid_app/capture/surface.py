"""Turns Qt's tablet, touch and mouse events into calls on the pen machine."""

from itertools import takewhile

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QInputDevice,
    QMouseEvent,
    QPointerEvent,
    QPointingDevice,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QWidget

from writerid_app.capture.mapping import origin_of
from writerid_app.capture.page import Origin, Page, Point, Source
from writerid_app.capture.pen import PenMachine, Phase
from writerid_app.capture.system import ask_for_raw_input
from writerid_app.widgets.painting import View

_Type = QEvent.Type
_PHASES: dict[QEvent.Type, Phase] = {
    **dict.fromkeys((_Type.TabletPress, _Type.TouchBegin), "press"),
    **dict.fromkeys((_Type.MouseButtonPress, _Type.MouseButtonDblClick), "press"),
    **dict.fromkeys((_Type.TabletMove, _Type.TouchUpdate, _Type.MouseMove), "move"),
    **dict.fromkeys((_Type.TabletRelease, _Type.TouchEnd, _Type.MouseButtonRelease), "release"),
}
_INTERRUPTIONS = (_Type.WindowDeactivate, _Type.WindowBlocked, _Type.FocusOut, _Type.Hide)


class Surface(QWidget):
    """Handlers only append; what is built on this repaints on a timer."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.page = Page()
        self.machine = PenMachine(self.page, self._describe)
        self.view = View()
        self._device = ""
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setTabletTracking(True)
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def after_input(self, position: QPointF | None) -> None:
        """Called after each event, with where the pen or mouse is, if it is here."""

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if (phase := _PHASES.get(kind)) and self.isEnabled():
            assert isinstance(event, QPointerEvent)
            event.accept()
            if self.machine.drawing != "pen":  # nothing takes a stroke from a pen
                self._device = event.device().name()
            if isinstance(event, QTabletEvent):
                self._tablet(event, phase)
            elif isinstance(event, QMouseEvent):
                self._mouse(event, phase)
            elif isinstance(event, QTouchEvent):
                self._touch(event, phase)
            self.after_input(event.point(0).position())
            return True
        if kind in (_Type.Show, _Type.WindowActivate):  # macOS may not be launched at the first
            ask_for_raw_input(self.window())
        elif kind == _Type.TouchCancel:
            self.machine.abandon()
        elif kind in _INTERRUPTIONS:
            self.machine.lift()
        if kind in (_Type.TouchCancel, _Type.Leave, *_INTERRUPTIONS):
            self.after_input(None)
        return super().event(event)

    def _tablet(self, event: QTabletEvent, phase: Phase) -> None:
        point = Point(
            *self._locate(event.position()),
            event.timestamp(),
            event.pressure(),
            event.xTilt(),
            event.yTilt(),
            event.rotation(),
        )
        eraser = event.pointerType() == QPointingDevice.PointerType.Eraser
        self.machine.pen(phase, point, held=bool(event.buttons()), eraser=eraser)

    def _mouse(self, event: QMouseEvent, phase: Phase) -> None:
        left = Qt.MouseButton.LeftButton
        if event.button() == left or (phase == "move" and event.buttons() & left):
            point = Point(*self._locate(event.position()), event.timestamp())
            self.machine.pointer("mouse", phase, point)
        elif self.machine.drawing == "mouse" and not event.buttons() & left:
            self.machine.lift()

    def _touch(self, event: QTouchEvent, phase: Phase) -> None:
        if event.deviceType() != QInputDevice.DeviceType.TouchScreen:
            event.ignore()  # a touchpad speaks through the mouse
        elif event.pointCount() > 1:
            self.machine.abandon()
        else:
            point = Point(*self._locate(event.point(0).position()), event.timestamp())
            self.machine.pointer("touch", phase, point)

    def _locate(self, position: QPointF) -> tuple[float, float]:
        """Opened ink has its own view, which ends when writing begins."""
        return (self.view if self.page.opened is None else View()).to_ink(position)

    def _describe(self, source: Source) -> Origin:
        if len(self.page) and self.page.opened is None and source == self.page.origin.source:
            return self.page.origin
        # On X11, Qt can run past the end of a device's name.
        return origin_of(source, "".join(takewhile(str.isprintable, self._device)))
