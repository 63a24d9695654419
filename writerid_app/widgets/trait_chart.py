"""Some writing's traits, each on its own scale beside the ranges of other hands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from writerid_app import theme
from writerid_app.widgets.text import as_markup, isolated

if TYPE_CHECKING:
    from core.analysis.traits import Range, Ranges, Trait

GAP = 8  # pixels
TALLEST_ROW = 36  # pixels
Align = Qt.AlignmentFlag
Hand = tuple[str, str, "Ranges"]  # name, colour, ranges


class TraitChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.writing: Ranges = {}
        self.hands: Sequence[Hand] = ()
        self.everyone: Ranges = {}
        self.setMinimumHeight(9 * self.fontMetrics().height())
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Traits of the writing")

    def show_traits(self, writing: "Ranges", hands: Sequence[Hand], everyone: "Ranges") -> None:
        if (writing, hands, everyone) != (self.writing, self.hands, self.everyone):
            self.writing, self.hands, self.everyone = writing, hands, everyone
            self.setAccessibleDescription("\n".join(map(self.in_words, writing)))
            self.update()

    def in_words(self, trait: "Trait") -> str:
        """One row's figures."""
        lines = [f"{trait.name}: {trait.text(self.writing[trait].middle)}", trait.meaning]
        for name, _, ranges in (*self.hands, ("Everyone", "", self.everyone)):
            if found := ranges.get(trait):
                ends = dict.fromkeys(map(trait.text, (found.low, found.high)))
                lines.append(f"{isolated(name)}: {' to '.join(ends)}")
        return "\n".join(lines)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = int(event.pos().y() // self._pitch())
            words = "".join(map(self.in_words, list(self.writing)[row : row + 1]))
            QToolTip.showText(event.globalPos(), words and as_markup(words), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pitch = theme.colours(), self._pitch()
        rows = [(t.name, t.text(found.middle), *t.ends) for t, found in self.writing.items()]
        if not rows:
            return
        advance = self.fontMetrics().horizontalAdvance
        name, value, low, high = (max(map(advance, each)) + GAP for each in zip(*rows, strict=True))
        left = name + value + 2 * GAP + low
        cells = (
            (0, name, Align.AlignLeft, colours.text),
            (name, value, Align.AlignRight, colours.text),
            (left - low - GAP, low, Align.AlignRight, colours.muted),
            (self.width() - high + GAP, high, Align.AlignLeft, colours.muted),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, (trait, words) in enumerate(zip(self.writing, rows, strict=True)):
                for text, (x, width, side, colour) in zip(words, cells, strict=True):
                    painter.setPen(QColor(colour))
                    room = QRectF(x, row * pitch, width, pitch)
                    painter.drawText(room, side | Align.AlignVCenter, text)
                track = QRectF(left, row * pitch, self.width() - high - left, pitch)
                self._paint_track(painter, trait, track.adjusted(0, pitch / 6, 0, -pitch / 6))

    def _pitch(self) -> float:
        return min(self.height() / max(len(self.writing), 1), TALLEST_ROW)

    def _paint_track(self, painter: QPainter, trait: "Trait", track: QRectF) -> None:
        colours, here = theme.colours(), self.writing[trait].middle
        shown = self.writing, self.everyone, *(ranges for _, _, ranges in self.hands)
        low, high = trait.scale(ranges.get(trait) for ranges in shown)
        middle, reach = (low + high) / 2, 1.08 * (high - low)

        def across(value: float) -> float:
            return track.center().x() + track.width() * (value - middle) / reach

        def bar(found: "Range | None", top: float, height: float, colour: str) -> None:
            if found:
                left, right = across(found.low) - 2, across(found.high) + 2
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(left, top, right - left, height), 2, 2)

        painter.setPen(QColor(colours.line))
        painter.drawLine(
            QLineF(track.left(), track.center().y(), track.right(), track.center().y())
        )
        painter.setPen(Qt.PenStyle.NoPen)
        bar(self.everyone.get(trait), track.top(), track.height(), colours.line)
        lane = (track.height() - 3) / max(len(self.hands), 2)
        top = track.center().y() - lane * len(self.hands) / 2
        for at, (_, colour, ranges) in enumerate(self.hands):
            bar(ranges.get(trait), top + at * lane + 0.5, lane - 1, colour)
        line = QLineF(across(here), track.top() - 1, across(here), track.bottom() + 1)
        for colour, width in ((colours.paper, 5), (colours.text, 3)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(line)
