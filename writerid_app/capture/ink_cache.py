"""The canvas's picture, cached so that a frame costs the same however full the page is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from core.ink.ink import Ink
from writerid_app.theme import Colours
from writerid_app.widgets.painting import (
    Highlight,
    View,
    paint_highlights,
    paint_imaginary,
    paint_real,
)

LONGEST_TAIL = 48  # points of an open stroke that are drawn afresh in every frame


@dataclass(frozen=True)
class RenderState:
    """All that the cached picture depends on, bar added points."""

    edition: int
    size: QSize
    pixel_ratio: float
    view: View
    colours: Colours
    imaginary: bool

    def paint(self, painter: QPainter, ink: Ink) -> None:
        if self.imaginary and (ink.start[1:].any() or not ink.down.all()):
            paint_imaginary(painter, ink, self.view)
        colour = self.colours.accent if self.imaginary else self.colours.text
        paint_real(painter, ink, self.view, QColor(colour))

    def blank(self) -> QPixmap:
        pixmap = QPixmap(self.size * self.pixel_ratio)
        pixmap.setDevicePixelRatio(self.pixel_ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        return pixmap


class InkCache:
    def __init__(self, ink_from: Callable[[int], Ink], paper: Callable[[QPainter], None]) -> None:
        """`ink_from(first)` gives the points to show, from that one on."""
        self._ink_from, self._paper = ink_from, paper
        self._look: RenderState | None = None
        self._ink_layer = QPixmap()
        self._cached = 0  # points in the ink layer
        self._highlight_layer = QPixmap()
        self._highlights: Sequence[Highlight] = ()

    def settled(self, look: RenderState) -> int:
        """The point before which the picture stays as it is, however the ink grows."""
        return max(self._cached - 1, 0) if look == self._look else 0

    def paint(
        self,
        painter: QPainter,
        look: RenderState,
        highlights: Sequence[Highlight],
        *,
        growing: bool,
    ) -> None:
        """`growing` says that the last stroke is still open."""
        if look != self._look:
            self._look, self._ink_layer, self._cached, self._highlights = look, look.blank(), 0, ()
            with QPainter(self._ink_layer) as layer:
                self._paper(layer)
        first = self.settled(look)
        tail = self._ink_from(first)
        final = len(tail)  # points that go into the layer; the last begins what is still open
        if growing and len(tail) <= LONGEST_TAIL:
            final = int(tail.start.nonzero()[0].max(initial=-1)) + 1
        if first + final > self._cached and (final > 1 or not growing):
            with QPainter(self._ink_layer) as layer:
                look.paint(layer, tail[:final])
            self._cached, first, tail = first + final, first + final - 1, tail[final - 1 :]
        painter.drawPixmap(0, 0, self._ink_layer)
        if first + len(tail) > self._cached:
            look.paint(painter, tail)
        if highlights:
            if highlights != self._highlights:
                self._highlights, self._highlight_layer = highlights, look.blank()
                with QPainter(self._highlight_layer) as layer:
                    paint_highlights(layer, self._ink_from(0), look.view, highlights)
            painter.drawPixmap(0, 0, self._highlight_layer)
