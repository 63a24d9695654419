"""Ink on any QPainter: the canvas, thumbnails and exported pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from core.ink.ink import Ink
from core.ink.layout import InkLayout
from writerid_app.theme import colours

Floats = NDArray[np.float64]

PEN_WIDTH = 2.2  # pixels, at middling pressure
WIDTH_STEPS = 8  # from no pressure to full; a run of one width is drawn in one call
ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
BADGE = 9  # pixels: its radius
LONGEST_PAUSE_MS = 400.0  # in a replay
UNTIMED_PERIOD_MS = 10.0
UNTIMED_LIFT_MS = 100.0


class Tint(NamedTuple):
    """A stretch of the ink in another colour."""

    first: int
    last: int
    colour: QColor


class Badge(NamedTuple):
    """A stretch that is picked out by a halo and a number, and keeps its own colours."""

    first: int
    last: int
    colour: QColor
    text: str


Highlight = tuple[int, int, QColor] | Tint | Badge  # a plain one has both the colour and the halo


@dataclass(frozen=True)
class View:
    """Where ink falls on the painter."""

    scale: float = 1.0
    left: float = 0.0
    top: float = 0.0

    @classmethod
    def fitting(cls, xy: Floats, rect: QRect | QRectF, *, most: float = np.inf) -> "View":
        """Centres the points in `rect`, as large as fits, up to the scale `most`."""
        if not len(xy):
            return cls()
        low, high = xy.min(axis=0), xy.max(axis=0)
        room = np.maximum([rect.width(), rect.height()], 1)
        scale = min(float((room / np.maximum(high - low, 1e-9)).min()), most)
        left, top = np.array([rect.x(), rect.y()]) + (room - scale * (low + high)) / 2
        return cls(scale, float(left), float(top))

    def place(self, xy: Floats) -> Floats:
        return xy * self.scale + (self.left, self.top)

    def to_ink(self, position: QPointF) -> tuple[float, float]:
        return (position.x() - self.left) / self.scale, (position.y() - self.top) / self.scale


def paint_real(
    painter: QPainter, ink: Ink, view: View, colour: QColor, *, width: float = PEN_WIDTH
) -> None:
    """The touching strokes, wider where the pen pressed harder."""
    steps = [WIDTH_STEPS / 2] * len(ink)
    if "pressure" in ink.channels:
        steps = np.rint(WIDTH_STEPS * ink.channels["pressure"].clip(0, 1)).tolist()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    xy = view.place(ink.xy).tolist()
    for first, last in _stroke_ends(ink):
        for step, path in _curves(xy[first : last + 1], steps[first : last + 1]):
            painter.strokePath(path, _pen(colour, width * (0.5 + step / WIDTH_STEPS)))


def paint_as_read(
    painter: QPainter, ink: Ink, layout: InkLayout, view: View, colour: QColor, *, width: float
) -> None:
    """Upright `ink`, with its drawings faded."""
    for drawing in layout.left_out:
        paint_real(painter, ink[slice(*drawing.points)], view, QColor(colours().line), width=width)
    for rows in layout.writing(ink):
        paint_real(painter, ink[rows], view, colour, width=width)


def paint_imaginary(painter: QPainter, ink: Ink, view: View, *, width: float = PEN_WIDTH) -> None:
    """The pen's way from each stroke to the next: its hover, or else a straight line."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = _pen(QColor(colours().imaginary), max(0.5 * width, 1))
    pen.setDashPattern([3, 2.5])  # so that they differ from real strokes by more than colour
    painter.setPen(pen)
    xy = view.place(ink.xy)
    ends = [0, *(end for stroke in _stroke_ends(ink) for end in stroke), len(ink) - 1]
    for first, last in zip(ends[::2], ends[1::2], strict=True):
        if last > first:
            _polyline(painter, xy[first : last + 1])


def paint_highlights(
    painter: QPainter, ink: Ink, view: View, highlights: Sequence[Highlight]
) -> None:
    """Later ones lie on top."""
    for each in highlights:
        stretch, colour = ink[each[0] : each[1] + 1], each[2]
        if not isinstance(each, Tint):
            halo = QColor(colour)
            halo.setAlphaF(0.25 * colour.alphaF())
            paint_real(painter, Ink(stretch.xy, stretch.down, stretch.start), view, halo, width=10)
        if not isinstance(each, Badge):
            paint_real(painter, stretch, view, colour, width=1.3 * PEN_WIDTH)
        elif stretch.point_count:
            xy = view.place(max(stretch.strokes(), key=len))  # the rest may be on another line
            near = view.place(stretch.xy[stretch.down])
            near = near[
                np.abs(near - xy.mean(axis=0)).max(axis=1) < 3 * np.ptp(xy, axis=0).max() + 1
            ]
            top = max(near[:, 1].min() - BADGE - 5, BADGE + 1)
            paint_badge(painter, QPointF(np.median(near[:, 0]), top), each.text, colour)


def paint_badge(painter: QPainter, centre: QPointF, text: str, colour: QColor) -> None:
    """A number in a disc, by which a place on the writing is found elsewhere."""
    disc = QRectF(centre.x() - BADGE, centre.y() - BADGE, 2 * BADGE, 2 * BADGE)
    font = QFont(painter.font())
    font.setPixelSize(BADGE + 2)
    font.setBold(True)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(disc)
    painter.setFont(font)
    painter.setPen(QColor("black" if colour.lightnessF() > 0.5 else "white"))
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def pace_ms(ink: Ink) -> Floats:
    """When each point is due in a replay. Long pauses are cut short."""
    gaps = UNTIMED_PERIOD_MS + UNTIMED_LIFT_MS * ink.start
    if ink.time_ms is not None and np.ptp(ink.time_ms) > 0:
        gaps = np.clip(np.diff(ink.time_ms, prepend=ink.time_ms[0]), 0, LONGEST_PAUSE_MS)
    return np.asarray(np.cumsum(gaps))


def _stroke_ends(ink: Ink) -> Iterator[tuple[int, int]]:
    lasts = ink.down.copy()
    lasts[:-1] &= ink.start[1:] | ~ink.down[1:]
    return zip(ink.start.nonzero()[0].tolist(), lasts.nonzero()[0].tolist(), strict=False)


def _curves(xy: list[list[float]], steps: list[float]) -> Iterator[tuple[float, QPainterPath]]:
    """A stroke in runs of one step of width. Each point bends it from one midpoint to the next."""
    (x, y), current, dx, dy = xy[0], steps[0], 0.0, 0.0
    path = QPainterPath(QPointF(x, y))
    for (next_x, next_y), step in zip(xy[1:], steps[1:], strict=True):
        if next_x != x or next_y != y:
            if dx * (next_y - y) == dy * (next_x - x):  # Qt cuts off a curve that doubles back
                path.lineTo(x, y)
            path.quadTo(x, y, (x + next_x) / 2, (y + next_y) / 2)
            x, y, dx, dy = next_x, next_y, next_x - x, next_y - y
        if step != current:
            yield current, path
            path, current = QPainterPath(path.currentPosition()), step
    path.lineTo(x, y)
    if path.isEmpty():  # a dot has no direction, and would not be drawn
        path.lineTo(x + 0.05, y)
    yield current, path


def _pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, *ROUND)


def _polyline(painter: QPainter, xy: Floats) -> None:
    rows = xy.tolist()
    if rows[0] == rows[-1]:  # a dot has no direction, and would not be drawn
        rows.append([rows[0][0] + 0.05, rows[0][1]])
    painter.drawPolyline(list(starmap(QPointF, rows)))
