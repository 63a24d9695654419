"""A sample, or one window of it, painted into a rectangle."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from core.ink.ink import Ink
from core.sample import Sample
from core.windows import Windows
from writerid_app.capture.painting import paint_stretch


def image_of(pixels: NDArray[np.uint8]) -> QImage:
    """From (height, width) grey, or (height, width, 3 or 4) RGB or RGBA."""
    pixels, kinds = np.ascontiguousarray(pixels), QImage.Format
    formats = {(): kinds.Format_Grayscale8, (3,): kinds.Format_RGB888, (4,): kinds.Format_RGBA8888}
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, pixels.strides[0], formats[pixels.shape[2:]]).copy()


def paint_sample(
    painter: QPainter,
    sample: Sample,
    rect: QRectF,
    *,
    window: Windows | None = None,
    colour: QColor | None = None,
    imaginary: bool = False,
) -> None:
    """`window` has one row. Without it, all the ink or the first page is painted."""
    if isinstance(sample, Ink):
        first, last = (0, None) if window is None else window.spans[0].tolist()
        width = min(1.0 + min(rect.width(), rect.height()) / 90, 2.0)
        paint_stretch(
            painter, sample, rect, first, last, colour=colour, imaginary=imaginary, width=width
        )
        return
    pixels = sample.pages[0 if window is None else window.pages[0]]
    if window is not None:
        left, top = np.maximum(window.corners[0].min(axis=0), 0).astype(int)
        right, bottom = np.ceil(window.corners[0].max(axis=0)).astype(int)
        pixels = pixels[top:bottom, left:right]
    if pixels.size:
        ratio = painter.device().devicePixelRatioF()
        room = (rect.size() - QSizeF(6, 6)) * ratio
        how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = image_of(pixels).scaled(room.toSize(), *how)
        target = QRectF(rect.topLeft(), QSizeF(image.size()) / ratio)
        target.moveCenter(rect.center())
        painter.drawImage(target, image)
