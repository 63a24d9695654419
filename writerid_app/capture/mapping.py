"""A tablet is spread over the whole desktop, which stretches writing unless their shapes agree."""

from zlib import crc32

from PySide6.QtGui import QGuiApplication

from writerid_app.capture.page import Origin, Source
from writerid_app.settings import settings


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
