"""The same letters in several hands, set out as an examiner's chart, and replayed side by side."""

from collections.abc import Collection, Iterator, Sequence
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.ink.ink import Ink
from writerid_app import theme
from writerid_app.widgets.painting import BADGE, pace_ms, paint_badge
from writerid_app.widgets.pictures import paint_excerpt

if TYPE_CHECKING:
    from core.analysis.shapes import Excerpt, SameShapes

GAP = 4  # pixels
WIDEST_NAME = 96  # pixels
WIDEST_CELL = 2.2  # heights
FRAME_MS = 30
SLOWED = 3  # times; two letters take well under a second, which is too quick to follow
HOLD_MS = 1200  # for which a finished replay stands before it begins again
NO_MATCH = "nothing alike"
Align = Qt.AlignmentFlag


class Head(NamedTuple):
    """What stands over a column."""

    badge: str
    colour: QColor
    words: str = ""


class LetterTable(QWidget):
    """A column for each piece of the questioned writing, and a row for each hand."""

    pointed = Signal(object)  # a column, or None
    clicked = Signal(object)
    opened = Signal(int)  # by a double click

    def __init__(self) -> None:
        super().__init__()
        self.found: Sequence[SameShapes] = ()
        self.names: Sequence[str] = ()
        self.heads: Sequence[Head] = ()
        self.marked: Collection[int] = ()
        self.setMouseTracking(True)
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("The same letters in each hand")

    def show_letters(
        self, found: Sequence["SameShapes"], names: Sequence[str], heads: Sequence[Head]
    ) -> None:
        """`names` begins with the questioned writing's. Until `found` is known, cells are empty."""
        if (found, names, heads) != (self.found, self.names, self.heads):
            self.found, self.names, self.heads = found, names, heads
            self.update()

    def mark(self, marked: Collection[int]) -> None:
        if marked != self.marked:
            self.marked = marked
            self.update()

    def columns(self) -> list[QRectF]:
        """Where each is, with its head."""
        widths = map(self.fontMetrics().horizontalAdvance, self.names)
        left = min(max(widths, default=0), WIDEST_NAME) + 2 * GAP
        pitch = (self.width() - left + GAP) / max(len(self.heads), 1)
        pitch = min(pitch, WIDEST_CELL * self.height() / max(len(self.names), 1))
        return [
            QRectF(left + at * pitch, 0, pitch - GAP, self.height())
            for at in range(len(self.heads))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, columns = theme.colours(), self.columns()
        if not columns:
            return
        top = max(2 * BADGE, self.fontMetrics().height()) + GAP
        pitch = (self.height() - top + GAP) / len(self.names)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, name in enumerate(self.names):
                room = QRectF(0, top + row * pitch, columns[0].left() - 2 * GAP + 1, pitch - GAP)
                _write(painter, room, name, colours.text, Align.AlignLeft)
            for at, (box, head) in enumerate(zip(columns, self.heads, strict=True)):
                paint_badge(painter, QPointF(box.left() + BADGE + 1, BADGE + 1), *head[:2])
                room = QRectF(box.left() + 2 * BADGE + GAP, 0, box.width() - 2 * BADGE, top - 2)
                _write(painter, room, head.words, colours.text, Align.AlignLeft)
                for row in range(len(self.names)):
                    cell = QRectF(box.left(), top + row * pitch, box.width(), pitch - GAP)
                    _paint_cell(painter, cell, marked=at in self.marked)
                    if at < len(self.found):
                        colour = QColor(colours.text) if row else head.colour
                        _paint_letters(painter, cell, _hands(self.found[at])[row], colour)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._column(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(self._column(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (column := self._column(event)) is not None:
            self.opened.emit(column)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _column(self, event: QMouseEvent) -> int | None:
        boxes = (box.adjusted(-GAP / 2, 0, GAP / 2, 0) for box in self.columns())
        return next((at for at, box in enumerate(boxes) if box.contains(event.position())), None)


class CloseUp(QWidget):
    """One piece in each hand, large. Ink is written again and again, all hands starting at once."""

    def __init__(self) -> None:
        super().__init__()
        self.found: SameShapes | None = None
        self._names: Sequence[str] = ()
        self._colour = QColor()
        self._due_ms: list[NDArray[np.float64]] = []  # for each hand, when each point is written
        self._began_s = 0.0
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._frame.timeout.connect(self.update)
        self.setAccessibleName("The same letters, enlarged")

    def show_letters(
        self, found: "SameShapes | None", names: Sequence[str], colour: QColor
    ) -> None:
        if found is not self.found:
            self._began_s = monotonic()
            inks = map(_ink_of, _hands(found) if found else ())
            self._due_ms = [np.empty(0) if ink is None else pace_ms(ink) for ink in inks]
        self.found, self._names, self._colour = found, names, colour
        self.update()

    def written(self) -> list[int]:
        """How many points each hand has written by now."""
        longest = max((due[-1] for due in self._due_ms if len(due)), default=0)
        elapsed_ms = 1000 * (monotonic() - self._began_s) % (SLOWED * longest + HOLD_MS)
        return [int(np.searchsorted(due, elapsed_ms / SLOWED, "right")) for due in self._due_ms]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.found is None:
            return
        colours, line = theme.colours(), self.fontMetrics().height() + GAP
        pitch = (self.width() + GAP) / len(self._names)
        hands = zip(self._names, _hands(self.found), self.written(), strict=True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, excerpt, written) in enumerate(hands):
                left, width = at * pitch, pitch - GAP
                _write(painter, QRectF(left, 0, width, line), name, colours.text)
                _paint_cell(painter, cell := QRectF(left, line, width, self.height() - line))
                colour = QColor(colours.text) if at else self._colour
                _paint_letters(painter, cell.adjusted(0, 0, 0, -line), excerpt, colour, written)
                words = ", ".join(_movement(_ink_of(excerpt)))
                _write(
                    painter, QRectF(left, self.height() - line, width, line), words, colours.muted
                )
        if any(map(len, self._due_ms)):
            self._frame.start()  # from here, so that it stops while the widget is hidden


def _hands(found: "SameShapes") -> tuple["Excerpt | None", ...]:
    return found.questioned, *found.known


def _ink_of(excerpt: "Excerpt | None") -> Ink | None:
    if excerpt is None or not isinstance(excerpt.sample, Ink):
        return None
    first, last = excerpt.window.spans[0]
    return excerpt.sample[first : last + 1]


def _movement(ink: Ink | None) -> Iterator[str]:
    if ink is not None:
        yield f"{ink.stroke_count} stroke" + "s" * (ink.stroke_count != 1)
        if ink.time_ms is not None and np.ptp(ink.time_ms) > 0:
            yield f"{np.ptp(ink.time_ms) / 1000:.1f} s"


def _paint_cell(painter: QPainter, cell: QRectF, *, marked: bool = False) -> None:
    colours = theme.colours()
    painter.setPen(QPen(QColor(colours.lit), 2) if marked else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.window))
    painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 5, 5)


def _paint_letters(
    painter: QPainter,
    cell: QRectF,
    excerpt: "Excerpt | None",
    colour: QColor,
    written: int | None = None,
) -> None:
    if excerpt is None:
        painter.setPen(QColor(theme.colours().muted))
        painter.drawText(
            cell.adjusted(GAP, 0, -GAP, 0), Align.AlignCenter | Qt.TextFlag.TextWordWrap, NO_MATCH
        )
    else:
        room = cell.adjusted(2, 2, -2, -2)
        paint_excerpt(
            painter, excerpt.sample, excerpt.window, excerpt.around, room, colour, written
        )


def _write(
    painter: QPainter, room: QRectF, text: str, colour: str, side: Align = Align.AlignHCenter
) -> None:
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    painter.setPen(QColor(colour))
    painter.drawText(room, side | Align.AlignAbsolute | Align.AlignVCenter, text)
