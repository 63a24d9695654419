"""The ranked candidates, as bars."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.identity.examination import GROWTH_WRITERS
from core.identity.verdict import Verdict
from core.wording import percent
from writerid_app import theme
from writerid_app.widgets.text import as_markup

SHOWN = 5


@dataclass(frozen=True)
class Bar:
    writer: str | None  # None is nobody enrolled
    probability: float


class CandidateBars(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self.nobody = ""  # the name on the last bar
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_verdict(self, verdict: Verdict | None, *, nobody: str) -> None:
        self.bars, self.nobody = [], nobody
        if verdict and verdict.candidates:
            self.bars = [Bar(c.writer, c.probability) for c in verdict.candidates[:SHOWN]]
            self.bars.append(Bar(None, verdict.unknown_probability))
        self.setFixedHeight(len(self.bars) * self._pitch())
        spoken = (f"{bar.writer or self.nobody} {percent(bar.probability)}" for bar in self.bars)
        self.setAccessibleName(", ".join(spoken))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, metrics = theme.colours(), self.fontMetrics()
        room = self.width() - metrics.horizontalAdvance(" >99% ")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank, bar in enumerate(self.bars):
                line = QRectF(0, rank * self._pitch(), self.width(), metrics.height())
                name = metrics.elidedText(
                    bar.writer or self.nobody, Qt.TextElideMode.ElideRight, room
                )
                painter.setPen(QColor(colours.text if bar.writer else colours.muted))
                left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
                painter.drawText(line, left, name)
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, percent(bar.probability))
                painter.setPen(Qt.PenStyle.NoPen)
                curved = colours.series[rank] if rank < GROWTH_WRITERS else colours.muted
                colour = curved if bar.writer else colours.stranger
                for fill, share in ((colours.line, 1.0), (colour, bar.probability)):
                    painter.setBrush(QColor(fill))
                    painter.drawRoundedRect(
                        QRectF(0, line.bottom() + 2, share * self.width(), 6), 3, 3
                    )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        writer = self._writer_at(event)
        self.setToolTip(as_markup(f"Click to see the evidence for {writer}") if writer else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if writer := self._writer_at(event):
            self.chosen.emit(writer)

    def _pitch(self) -> int:
        return self.fontMetrics().height() * 3 // 2 + 9

    def _writer_at(self, event: QMouseEvent) -> str | None:
        rank = int(event.position().y() // self._pitch())
        return self.bars[rank].writer if 0 <= rank < len(self.bars) else None
