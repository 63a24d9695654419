"""Thumbnails of windows, in a grid that is sized so that all of them show."""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.ink.ink import Ink
from core.sample import Sample
from core.windows import Windows
from core.wording import percent
from writerid_app import theme
from writerid_app.widgets.pictures import paint_sample

SHAPE = 1.35  # the width that suits a tile, in heights
GAP = 4  # pixels
TALL_ENOUGH_FOR_WORDS = 58  # pixels


@dataclass(frozen=True, eq=False)
class Tile:
    sample: Sample
    window: Windows  # one row
    confidence: float | None = None  # drawn as a bar
    rank: int | None = None  # gives it a colour of its own

    def identity(self) -> Hashable:
        """The same for the same picture, while the ink grows."""
        first, last = self.window.spans[0]
        if isinstance(self.sample, Ink):
            return self.sample.xy[first : last + 1].tobytes(), self.rank
        return id(self.sample), int(self.window.pages[0]), self.window.corners.tobytes()


class Tiles(QWidget):
    pointed = Signal(object)  # a tile's position, or None
    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self.marked: Collection[int] = ()
        self.awaited: Collection[int] = ()  # not shown yet
        self._slots, self._imaginary = 1, True
        self._pictures: dict[Hashable, tuple[Hashable, QPixmap]] = {}  # each with how it was drawn
        self.setMouseTracking(True)
        self.setMinimumSize(120, 56)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_tiles(self, tiles: Sequence[Tile], *, slots: int, imaginary: bool) -> None:
        """Room is kept for `slots` tiles, so that they keep their size as more arrive."""
        self.tiles, self._slots, self._imaginary = tiles, max(slots, len(tiles), 1), imaginary
        kept = self._pictures.keys() & map(Tile.identity, tiles)
        self._pictures = {identity: self._pictures[identity] for identity in kept}
        self.update()

    def mark(self, marked: Collection[int], *, awaited: Collection[int] = ()) -> None:
        changed = ({*marked} ^ {*self.marked}) | ({*awaited} ^ {*self.awaited})
        self.marked, self.awaited = marked, awaited
        for position, box in enumerate(self.boxes()):
            if position in changed:
                self.update(box.toAlignedRect())

    def boxes(self) -> Sequence[QRectF]:
        """Where each slot is."""
        return _boxes(self.width() + GAP, self.height() + GAP, self._slots)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, region = theme.colours(), event.region()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, box in enumerate(self.boxes()):
                if not region.intersects(box.toAlignedRect()):
                    continue
                filled = position < len(self.tiles) and position not in self.awaited
                marked = position in self.marked
                painter.setPen(QPen(QColor(colours.lit), 2) if marked else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.window))
                painter.setOpacity(1 if filled else 0.45)
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 5, 5)
                if filled:
                    self._paint_tile(painter, self.tiles[position], box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._position(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._position(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _position(self, event: QMouseEvent) -> int | None:
        boxes = enumerate(self.boxes()[: len(self.tiles)])
        reach = -GAP / 2, -GAP / 2, GAP / 2, GAP / 2
        return next(
            (p for p, box in boxes if box.adjusted(*reach).contains(event.position())), None
        )

    def _paint_tile(self, painter: QPainter, tile: Tile, box: QRectF) -> None:
        colours, metrics = theme.colours(), self.fontMetrics()
        colour = QColor(colours.accent) if tile.rank is None else theme.rank_colour(tile.rank)
        room = box.adjusted(0, 0, 0, -3)
        if tile.confidence is not None:
            length = tile.confidence * (box.width() - 10)
            painter.fillRect(QRectF(box.left() + 5, box.bottom() - 5, length, 2), colour)
            room.adjust(0, 0, 0, -2)
        if tile.confidence is not None and box.height() >= TALL_ENOUGH_FOR_WORDS:
            words = percent(tile.confidence)
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                room, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, words
            )
            room.adjust(0, 0, 0, 2 - metrics.height())
        if room.isEmpty():
            return
        ratio, identity = self.devicePixelRatioF(), tile.identity()
        look = room.width(), room.height(), ratio, self._imaginary, colours.paper
        if identity not in self._pictures or self._pictures[identity][0] != look:
            picture = QPixmap((room.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as inner:
                paint_sample(
                    inner,
                    tile.sample,
                    QRectF(QPointF(), room.size()),
                    window=tile.window,
                    colour=colour,
                    imaginary=self._imaginary,
                )
            self._pictures[identity] = look, picture
        painter.drawPixmap(room.topLeft(), self._pictures[identity][1])


@lru_cache(4)
def _boxes(width: int, height: int, slots: int) -> Sequence[QRectF]:
    def cell(rows: int) -> QSizeF:
        return QSizeF(width // math.ceil(slots / rows), height // rows)

    sizes = map(cell, range(1, slots + 1))
    pitch = max(sizes, key=lambda size: min(size.width() / SHAPE, size.height()))
    columns = max(int(width // max(pitch.width(), 1)), 1)
    places = (divmod(slot, columns) for slot in range(slots))
    return [
        QRectF(QPointF(column * pitch.width(), row * pitch.height()), pitch - QSizeF(GAP, GAP))
        for row, column in places
    ]
