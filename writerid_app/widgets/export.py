"""Saves what a view paints as a PNG or SVG picture."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QWidget

from core.formats.saving import save_private
from writerid_app import theme
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import attempt, tell

PNG_SCALE = 3  # sharp in print
Paint = Callable[[QPainter], object]


def ask_to_export(parent: QWidget, stem: str, size: QSize, paint: Paint) -> None:
    path = choose.file_to_save(parent, "Export a picture", stem, "PNG (*.png)", "SVG (*.svg)")
    if path is None:
        return
    encode = {".png": _png, ".svg": _svg}.get(path.suffix.lower())
    if encode is None:
        tell(parent, "Pictures are exported as .png or .svg.")
        return
    buffer = QBuffer()
    encode(buffer, size, paint)
    attempt(parent, lambda: save_private(path, bytes(buffer.data().data())))


def _png(buffer: QBuffer, size: QSize, paint: Paint) -> None:
    image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint_on(image, size, paint)
    image.save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(buffer: QBuffer, size: QSize, paint: Paint) -> None:
    from PySide6.QtSvg import QSvgGenerator

    drawing = QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(96)
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    _paint_on(drawing, size, paint)


def _paint_on(device: QPaintDevice, size: QSize, paint: Paint) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, size.width(), size.height(), theme.colours().paper)
        paint(painter)
