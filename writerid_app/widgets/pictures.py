"""A sample, or one window of it, painted into a rectangle."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS, InkLayout
from core.orientation import Orientation
from core.sample import Sample
from core.scan.overlay import Overlay
from core.scan.scan import Scan
from core.windows import Windows
from writerid_app.theme import colours
from writerid_app.widgets.painting import View, paint_as_read, paint_imaginary, paint_real

FAR = 2.5  # a jump of this many times the largest stroke leads to another line
OVERSAMPLED = 8  # pixels of a page to one on screen, which are enough to average thin strokes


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
    overlay: Overlay | None = None,
    layout: InkLayout = AS_IT_IS,
) -> None:
    """`window` has one row. Without it, ink is painted by its `layout`, or the `overlay`'s page."""
    if isinstance(sample, Ink):
        if window is not None:
            first, last = window.spans[0]
            plain = replace(sample, channels={})  # without pressure it has one width, and is quick
            sample = _unwrapped(plain[first : last + 1])
        colour = colour or QColor(colours().accent)
        _paint_ink(painter, layout.upright(sample), layout, rect, colour, imaginary=imaginary)
    elif window is not None:
        _paint_pixels(painter, _patch(sample, window), rect)
    elif overlay:
        _paint_page(painter, sample.pages[overlay.page], overlay.orientation, rect)
    else:
        _paint_page(painter, sample.pages[0], Orientation(sample.turn_of(0) or 0), rect)


def paint_excerpt(
    painter: QPainter,
    sample: Sample,
    window: Windows,
    around: Windows,
    rect: QRectF,
    colour: QColor,
    written: int | None = None,
) -> None:
    """A window with its neighbours faint. Of ink in a replay, only so many points are `written`."""
    if isinstance(sample, Scan):
        _paint_pixels(painter, _patch(sample, around, clear=window), rect)
        return
    plain = sample if written is not None else replace(sample, channels={})
    ink, context = (plain[each.spans[0, 0] : each.spans[0, 1] + 1] for each in (window, around))
    side, (across, down) = min(rect.width(), rect.height()), (rect.width() / 7, rect.height() / 9)
    view = View.fitting(ink.xy[ink.down], rect.adjusted(across, down, -across, -down))
    width = min(1.2 + side / 80, 3.2)
    painter.save()
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    paint_real(painter, context, view, QColor(colours().neutral), width=0.6 * width)
    if written is not None:
        paint_imaginary(painter, ink[:written], view, width=width)
    paint_real(painter, ink[:written], view, colour, width=width)
    if written and written < len(ink):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().lit))
        painter.drawEllipse(QPointF(*view.place(ink.xy[written - 1])), 4, 4)
    painter.restore()


def _paint_ink(
    painter: QPainter, ink: Ink, layout: InkLayout, rect: QRectF, colour: QColor, *, imaginary: bool
) -> None:
    side = min(rect.width(), rect.height())
    width, margin = min(1.0 + side / 90, 2.0), 3 + side / 20
    view = View.fitting(ink.xy[ink.down], rect.adjusted(margin, margin, -margin, -margin))
    painter.save()
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    if imaginary:
        paint_imaginary(painter, ink, view, width=width)
    paint_as_read(painter, ink, layout, view, colour, width=width)
    painter.restore()


def _patch(scan: Scan, window: Windows, *, clear: Windows | None = None) -> NDArray[np.uint8]:
    """A window's pixels, upright and without what is masked. All beside `clear` is faint."""
    left, top = np.maximum(window.corners[0].min(axis=0), 0).astype(int)
    right, bottom = np.ceil(window.corners[0].max(axis=0)).astype(int)
    lying = scan.pages[window.pages[0]][top:bottom, left:right].copy()
    for mask in scan.masks:
        if mask.page == window.pages[0]:
            rows = slice(max(mask.top - top, 0), max(mask.bottom - top, 0))
            lying[rows, max(mask.left - left, 0) : max(mask.right - left, 0)] = 255
    orientation = Orientation.of(window.corners[0])
    pixels = orientation.upright(lying)
    if clear is not None:
        across = orientation.points(clear.corners[0] - (left, top), lying.shape)[:, 0]
        columns = np.arange(pixels.shape[1])
        beside = (columns < across.min()) | (columns > across.max())
        pixels[:, beside] = 255 - (255 - pixels[:, beside]) // 4
    return pixels


def _paint_page(
    painter: QPainter, page: NDArray[np.uint8], orientation: Orientation, rect: QRectF
) -> None:
    """Turning all of a large page at each repaint would be slow, and none of it would be seen."""
    room = max(min(rect.width(), rect.height()), 1) * painter.device().devicePixelRatioF()
    step = max(int(min(page.shape[:2]) / (OVERSAMPLED * room)), 1)
    _paint_pixels(painter, orientation.upright(page[::step, ::step]), rect)


def _paint_pixels(painter: QPainter, pixels: NDArray[np.uint8], rect: QRectF) -> None:
    if pixels.size:
        ratio = painter.device().devicePixelRatioF()
        room = (rect.size() - QSizeF(6, 6)) * ratio
        how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = image_of(pixels).scaled(room.toSize(), *how)
        target = QRectF(rect.topLeft(), QSizeF(image.size()) / ratio)
        target.moveCenter(rect.center())
        painter.drawImage(target, image)


def _unwrapped(stretch: Ink) -> Ink:
    """A stretch that runs on to a new line, set on one line. As written, it would be a speck."""
    size = max((np.ptp(stroke, axis=0).max() for stroke in stretch.strokes()), default=0)
    xy, kept = stretch.xy.copy(), np.ones(len(stretch), bool)
    touching = np.flatnonzero(stretch.down)
    for at in np.flatnonzero(stretch.start[touching])[1:]:
        lift, landing = touching[at - 1 : at + 1]
        if np.abs(xy[landing] - xy[lift]).max() > FAR * size:
            before, after = xy[touching[:at]], xy[touching[at:]]
            across = before[:, 0].max() + 0.3 * size - after[:3, 0].min()
            xy[landing:] += across, np.median(before[:, 1]) - np.median(after[:, 1])
            kept[lift + 1 : landing] = False
    return replace(stretch, xy=xy)[kept]
