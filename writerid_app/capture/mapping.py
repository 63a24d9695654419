"""A tablet is spread over the whole desktop, which stretches writing unless their shapes agree."""

from zlib import crc32

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen

from writerid_app.capture.page import Origin, Source
from writerid_app.settings import settings

SETTLING_MS = 1000  # plugging in a screen changes the layout several times


def screen_layout() -> str:
    """Each screen's size and place, such as "1920x1080+0+0, 1280x720+1920+0"."""
    areas = (screen.geometry() for screen in QGuiApplication.screens())
    return ", ".join(sorted(f"{a.width()}x{a.height()}{a.x():+}{a.y():+}" for a in areas))


def layout_key(name: str) -> str:
    """The key of a setting that holds only for the present screens."""
    return f"screens-{crc32(screen_layout().encode()):08x}/{name}"


def stretch_of(source: Source) -> float:
    """How much wider than it was written ink arrives, as last measured with these screens."""
    return float(str(settings().value(layout_key(f"stretch-{source}"), 1.0)))


def set_stretch(source: Source, stretch: float) -> None:
    settings().setValue(layout_key(f"stretch-{source}"), stretch)


def origin_of(source: Source, device: str) -> Origin:
    stretch, screen = stretch_of(source), screen_layout()
    if stretch != 1:
        screen += f"; width divided by {stretch:.3f}"
    return Origin(source, f"{source}: {device}" if device else source, screen, stretch)


def pen_checked() -> bool:
    """Whether somebody has written in the pen check with the present screens."""
    return settings().contains(layout_key("checked"))


def note_pen_checked() -> None:
    settings().setValue(layout_key("checked"), True)


class ScreenWatch(QObject):
    changed = Signal()  # also just after starting, if the screens differ from the last run's

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self._compare)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._watch)
        application.screenRemoved.connect(self._stirred)
        for screen in application.screens():
            self._watch(screen)

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._stirred)
        self._stirred()

    def _stirred(self) -> None:
        self._settling.start()

    def _compare(self) -> None:
        before, now = settings().value("last-screens"), screen_layout()
        settings().setValue("last-screens", now)
        if before not in (None, now):
            self.changed.emit()
