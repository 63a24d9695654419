"""One page of a scan, which can be zoomed, moved and drawn boxes on.

It is shown upright, but every place that goes in or out is in the pixels of the page as it lies.
"""

from collections.abc import Sequence
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.orientation import Orientation
from core.scan.extent import extent_of
from core.scan.overlay import READ, Overlay
from writerid_app import theme
from writerid_app.widgets.painting import paint_badge
from writerid_app.widgets.pictures import image_of

# (4, 2) corners on the page, the colour, and perhaps a badge's text
Outline = tuple[NDArray[np.float32], QColor] | tuple[NDArray[np.float32], QColor, str]
SMALLEST_BOX = 6  # pixels on screen; less is a slip of the hand
MOST_ZOOM = 8  # screen pixels to one of the page


class PageView(QWidget):
    boxed = Signal(QRect)  # in the page's pixels
    pointed = Signal(object)  # a QPointF on the page, or None
    clicked = Signal(QPointF)

    def __init__(self) -> None:
        super().__init__()
        self.regions: Sequence[QRectF] = ()
        self.masks: Sequence[QRectF] = ()
        self.outlines: Sequence[Outline] = ()
        self.heat = QImage()  # stretched over the page
        self.boxing = False  # whether dragging draws a box, or moves the page
        self.orientation = Orientation()
        self.lines: Sequence[QPolygonF] = ()  # around those that are read
        self._view = QTransform()  # from the upright page to the screen
        self._upright = QTransform()  # from the page as it lies to the upright one
        self._image = self._reduced = self._left_out = QImage()
        self._writing = QRectF()
        self._framed: QRectF | None = None  # what fills the view, until the user moves it
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self.setMouseTracking(True)
        self.setMinimumSize(240, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def to_screen(self) -> QTransform:
        return self._upright * self._view

    def set_image(self, image: QImage, orientation: Orientation) -> None:
        """Shows a page, zoomed to its writing."""
        self._image, self._reduced = image, QImage()
        self._framed = self._writing = QRectF() if image.isNull() else _writing_on(image)
        self.turn(orientation)

    def turn(self, orientation: Orientation) -> None:
        """Turns the page, and frames what was framed, or else the writing."""
        matrix = orientation.matrix((self._image.height(), self._image.width()))
        self.orientation, self._upright = orientation, QTransform(*matrix.T.ravel().tolist())
        self.frame(self._framed or self._writing)
        self.update()

    def set_overlay(self, overlay: Overlay | None) -> None:
        """Marks what was read and what was left out."""
        self.lines = [_polygon(line) for line in overlay.lines] if overlay else ()
        self._left_out = image_of(overlay.tint()) if overlay and overlay.left_out else QImage()
        self.update()

    def frame(self, part: QRectF | None = None) -> None:
        """Fill the view with `part` of the page, or with all of it."""
        self._framed = part or QRectF(self._image.rect())
        if not (part := self._upright.mapRect(self._framed)).isEmpty():
            room = QSizeF(self.size()) - QSizeF(16, 16)
            scale = min(room.width() / part.width(), room.height() / part.height(), 2)
            self._place(scale, QRectF(self.rect()).center() - part.center() * scale)

    def paint_page(self, painter: QPainter) -> None:
        lying, to_screen, colours = QRectF(self._image.rect()), self.to_screen, theme.LIGHT
        page = to_screen.mapRect(lying)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.save()
        painter.setTransform(to_screen, True)
        for layer in (self._fitting_image(), self._left_out, self.heat):
            painter.drawImage(lying, layer)
        painter.restore()
        painter.setPen(QPen(QColor(READ), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for line in self.lines:
            painter.drawPolygon(to_screen.map(line))
        if self.regions:
            outside = QPainterPath()
            outside.addRect(page)
            for region in self.regions:
                inside = QPainterPath()
                inside.addRect(to_screen.mapRect(region))
                outside -= inside
            painter.fillPath(outside, QColor(20, 24, 30, 110))
        for boxes, colour, fill in (
            (self.regions, colours.accent, Qt.BrushStyle.NoBrush),
            (self.masks, colours.imaginary, Qt.BrushStyle.BDiagPattern),
        ):
            painter.setPen(QPen(QColor(colour), 1.5))
            painter.setBrush(QBrush(QColor(colour), fill))
            painter.drawRects([to_screen.mapRect(box) for box in boxes])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for corners, outline, *badge in self.outlines:
            painter.setPen(QPen(outline, 2))
            painter.drawPolygon(polygon := to_screen.map(_polygon(corners)))
            for text in filter(None, badge):
                paint_badge(painter, polygon.at(0), text, outline)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().line))
            self.paint_page(painter)
            if self._pressed is not None and self.boxing:
                painter.setPen(QPen(QColor(theme.LIGHT.accent), 1.5, Qt.PenStyle.DashLine))
                painter.drawRect(QRectF(self._pressed, self._pointer).normalized())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._framed is not None:
            self.frame(self._framed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        least = 100 / max(self._image.width(), self._image.height(), 100)
        scale = min(max(self._view.m11() * 1.0015 ** event.angleDelta().y(), least), MOST_ZOOM)
        self._framed = None
        self._place(
            scale, event.position() - self._view.inverted()[0].map(event.position()) * scale
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._pointer = event.position() - self._pointer, event.position()
        if self._pressed is None:
            self.pointed.emit(self._on_page(event.position()))
        elif self.boxing:
            self.update()
        else:
            self._framed = None
            self._place(self._view.m11(), self._view.map(QPointF()) + step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None:
            return
        if (event.position() - pressed).manhattanLength() < SMALLEST_BOX:
            self.clicked.emit(self._on_page(pressed))
        elif self.boxing:
            drawn = QRectF(self._on_page(pressed), self._on_page(event.position())).normalized()
            if not (box := drawn.toRect() & self._image.rect()).isEmpty():
                self.boxed.emit(box)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _place(self, scale: float, origin: QPointF) -> None:
        self._view = QTransform(scale, 0, 0, scale, origin.x(), origin.y())
        self.update()

    def _on_page(self, position: QPointF) -> QPointF:
        return self.to_screen.inverted()[0].map(position)

    def _fitting_image(self) -> QImage:
        """Painting reduces by skipping pixels, which breaks up thin strokes; `scaled` averages."""
        width = max(round(self._view.m11() * self._image.width() * self.devicePixelRatioF()), 1)
        if 2 * width > self._image.width():
            return self._image
        if self._reduced.width() != width:
            smoothly = Qt.TransformationMode.SmoothTransformation
            self._reduced = self._image.scaledToWidth(width, smoothly)
        return self._reduced


def _polygon(corners: NDArray[np.floating]) -> QPolygonF:
    return QPolygonF(list(starmap(QPointF, corners.tolist())))


def _writing_on(image: QImage) -> QRectF:
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), grey.bytesPerLine())
    left, top, right, bottom = extent_of(rows[:, : grey.width()])
    return QRectF(QPointF(left, top), QPointF(right, bottom))
