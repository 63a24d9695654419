"""The verdict: large, calm, and with its reasons beneath."""

from collections.abc import Hashable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy, QStackedLayout, QWidget

from core.identity.evidence import GROWTH_WRITERS, Growth
from core.identity.verdict import Opinion, Verdict
from core.sample import medium_of
from core.scan.scan import Scan
from core.windows import RunnerName
from core.wording import percent
from writerid_app import theme
from writerid_app.controller import Controller
from writerid_app.state.view_state import in_their_places
from writerid_app.state.wording import (
    NEWCOMER,
    Announcement,
    announce,
    announce_claim,
    announce_nothing,
    stranger_among,
)
from writerid_app.views.feedback import FeedbackView
from writerid_app.widgets.controls import (
    Card,
    button,
    column,
    empty_state,
    row,
    shrinkable,
    with_tip,
)
from writerid_app.widgets.plots import PERCENT_TICKS, Plot, pg
from writerid_app.widgets.text import as_markup, isolated, plain_label

LARGEST_PT, SMALLEST_PT = 56, 12
SHOWN, SHOWN_PROJECTED = 5, 3  # candidates
WIDTH, WIDTH_PROJECTED = 280, 440  # pixels at least
LARGEST_SCALE = 1.6  # of the type, and what a projector gets
RUNNERS: dict[RunnerName, tuple[str, str]] = {
    "bilstm": ("Movement", "How the pen moved. A BiLSTM reads it one RHS at a time."),
    "cnn": ("Shape", "How the writing looks. A CNN reads it one patch at a time."),
}


class Opinions(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.boxes = {r: with_tip(QCheckBox(text), tip) for r, (text, tip) in RUNNERS.items()}
        self.labels = {runner: shrinkable(plain_label(role="hint")) for runner in RUNNERS}
        for runner, box in self.boxes.items():
            box.clicked.connect(lambda *_, runner=runner: self._choose(runner))
            self.labels[runner].setAlignment(
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
        column(*(row(self.boxes[r], (self.labels[r], 1)) for r in RUNNERS), on=self).setSpacing(2)
        controller.judged.connect(self._show)
        controller.configured.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _choose(self, runner: RunnerName) -> None:
        """Unticking the only runner in use hands over to the other."""
        other = next(each for each in RUNNERS if each != runner)
        self._controller.configure(runners="both" if self.boxes[runner].isChecked() else other)

    def _show(self) -> None:
        controller = self._controller
        scanned = isinstance(controller.state.sample, Scan)
        in_use = "cnn" if scanned else controller.link.options.runners
        verdict = controller.verdict
        opinions = verdict.opinions if verdict and controller.one_hand else {}
        for runner, box in self.boxes.items():
            box.setChecked(in_use in (runner, "both"))
            box.setEnabled(not scanned)
            unasked = "not needed" if opinions else ""
            silent = unasked if box.isChecked() else "needs a pen" if scanned else "not used"
            opinion = opinions.get(runner)
            self.labels[runner].setText(self._wording(runner, opinion) if opinion else silent)

    def _wording(self, runner: RunnerName, opinion: Opinion) -> str:
        best = opinion.candidates[0] if opinion.candidates else None
        if best is None or best.probability < opinion.unknown_probability:
            return f"not enrolled, {percent(opinion.unknown_probability)}"
        metrics = self.fontMetrics()
        room = self.labels[runner].width() - metrics.horizontalAdvance(", >99% ")
        name = metrics.elidedText(best.writer, Qt.TextElideMode.ElideRight, room)
        return f"{isolated(name)}, {percent(best.probability)}"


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

    def show_verdict(self, verdict: Verdict | None, *, nobody: str, count: int) -> None:
        self.bars, self.nobody = [], nobody
        if verdict and verdict.candidates:
            self.bars = [Bar(c.writer, c.probability) for c in verdict.candidates[:count]]
            self.bars.append(Bar(None, verdict.unknown_probability))
        self.setFixedHeight(len(self.bars) * self._pitch())
        spoken = (f"{bar.writer or self.nobody} {percent(bar.probability)}" for bar in self.bars)
        self.setAccessibleName(", ".join(spoken))
        self.update()

    def follow(self, verdict: Verdict) -> None:
        """Moves the bars on show to a newer verdict's figures, repainting only those that move."""
        listed = in_their_places(
            [bar.writer for bar in self.bars if bar.writer], verdict.candidates
        )
        bars = [
            *(Bar(c.writer, c.probability) for c in listed),
            Bar(None, verdict.unknown_probability),
        ]
        for rank, (old, new) in enumerate(zip(self.bars, bars, strict=False)):
            if self._appearance(old) != self._appearance(new):
                self.update(self._row(rank))
        self.bars = bars

    def sizeHint(self) -> QSize:
        return QSize(200, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, metrics = theme.colours(), self.fontMetrics()
        room = self.width() - metrics.horizontalAdvance(" >99% ")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank, bar in enumerate(self.bars):
                if not event.region().intersects(self._row(rank)):
                    continue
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
                    length = round(share * self.width())
                    painter.drawRoundedRect(QRectF(0, line.bottom() + 2, length, 6), 3, 3)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        writer = self._writer_at(event)
        self.setToolTip(as_markup(f"Click to see the evidence for {writer}") if writer else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if writer := self._writer_at(event):
            self.chosen.emit(writer)

    def _pitch(self) -> int:
        return self.fontMetrics().height() * 3 // 2 + 9

    def _row(self, rank: int) -> QRect:
        return QRect(0, rank * self._pitch(), self.width(), self._pitch())

    def _appearance(self, bar: Bar) -> Hashable:
        return bar.writer, percent(bar.probability), round(bar.probability * self.width())

    def _writer_at(self, event: QMouseEvent) -> str | None:
        rank = int(event.position().y() // self._pitch())
        return self.bars[rank].writer if 0 <= rank < len(self.bars) else None


class GrowthPlot(Plot):
    """Plots the evidence against the amount written, in the colours of the candidates' bars."""

    def __init__(self) -> None:
        super().__init__("Evidence as the writing grows", bottom="words written")
        self.plotItem.getAxis("left").setTicks(PERCENT_TICKS)
        self.plotItem.getAxis("bottom").setStyle(maxTickLevel=0)
        self.setYRange(0, 1, padding=0.06)
        self.unknown = pg.PlotCurveItem()
        self._shown: tuple[Growth, list[str]] | None = None
        self.curves = [pg.PlotCurveItem() for _ in range(GROWTH_WRITERS)]
        for curve in (self.unknown, *reversed(self.curves)):
            self.addItem(curve)
        self.redraw()

    @property
    def has_curve(self) -> bool:
        """One amount of writing is a point, which draws nothing."""
        return len(self.unknown.getData()[0]) > 1

    def show_growth(self, growth: Growth, writers: list[str]) -> None:
        if self._shown == (growth, writers):
            return
        self._shown = growth, writers
        for rank, curve in enumerate(self.curves):
            if rank < len(writers) and writers[rank] in growth.writers:
                column = growth.writers.index(writers[rank])
                curve.setData(growth.words, growth.probabilities[:, column])
            else:
                curve.setData([], [])
        self.unknown.setData(growth.words, growth.unknown)
        self.setXRange(0, growth.words.max(initial=4), padding=0.03)

    def redraw(self) -> None:
        colours = theme.colours()
        for rank, curve in enumerate(self.curves):
            curve.setPen(colours.series[rank], width=self.thickness(1.5 if rank else 2.5))
        self.unknown.setPen(colours.stranger, width=self.thickness(1.5), style=Qt.PenStyle.DashLine)


class Headline(QLabel):
    """Shows the verdict as large as its text allows, in a box that keeps its size."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.tone = "muted"
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setFixedHeight(min(max(self.width() // 4, 64), 110))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, box = QFont(self.font()), self.rect()
        font.setWeight(QFont.Weight.Normal if self.tone == "muted" else QFont.Weight.DemiBold)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        largest = min(LARGEST_PT, self.width() // (15 if self.tone == "muted" else 9))
        for size in range(max(largest, SMALLEST_PT), SMALLEST_PT - 1, -1):
            font.setPointSize(size)
            needed: QRect = QFontMetrics(font).boundingRect(box, flags, self.text())
            if needed.width() <= box.width() and needed.height() <= box.height():
                break
        else:
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWrapAnywhere
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(getattr(theme.colours(), self.tone)))
            painter.drawText(box, flags, self.text())


class VerdictView(Card):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._projected = False
        self._nobody: tuple[Hashable, str] = None, ""
        self.setMinimumWidth(WIDTH)
        self.stop_button = button("Stop verifying", lambda: controller.claim(""))
        self.headline = Headline()
        self.detail = shrinkable(plain_label(role="hint", wrap=True))
        self.detail.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.candidates = CandidateBars()
        self.candidates.chosen.connect(lambda writer: controller.look(focus=writer))
        self.opinions = Opinions(controller)
        self.growth = GrowthPlot()
        self.growth.setMaximumHeight(440)
        self._curve = QStackedLayout()
        self._curve.addWidget(empty_state())
        self._curve.addWidget(self.growth)
        self.feedback = FeedbackView(controller)
        column(
            self.stop_button,
            self.headline,
            self.detail,
            self.candidates,
            (self._curve, 100),
            None,
            self.opinions,
            self.feedback,
            on=self,
            margin=14,
        ).setSpacing(8)
        controller.judged.connect(self._show)
        controller.ranked.connect(self._follow)
        self._show()

    def project(self, projected: bool) -> None:
        """For a projector: large type, and only what a class needs."""
        self._projected = projected
        self.setMinimumWidth(WIDTH_PROJECTED if projected else WIDTH)
        self.opinions.setVisible(not projected)
        self._size_type()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_type()

    def _size_type(self) -> None:
        font, feedback = QFont(self.font()), self.feedback
        scale = min(self.width() / 330, self.height() / 700, LARGEST_SCALE)
        scale = LARGEST_SCALE if self._projected else max(round(scale, 1), 1)
        font.setPointSizeF(font.pointSizeF() * scale)
        for widget in (self.detail, self.candidates, feedback.caption, *feedback.buttons):
            widget.setFont(font)
        line = self.detail.fontMetrics().lineSpacing()
        self.detail.setMinimumHeight(3 * line + 4)
        # Its room is kept, or the pane would jump at every answer.
        feedback.setMinimumHeight(line + feedback.yes_button.sizeHint().height() + 8)
        self._show()

    def _announcement(self) -> Announcement:
        controller = self._controller
        verdict, enrolled = controller.verdict, len(controller.gallery.writers)
        if controller.newcomer is not None:
            return NEWCOMER
        if not verdict or not enrolled:
            return announce_nothing(
                enrolled=enrolled,
                problem=controller.problem,
                waiting=controller.waiting,
                claimed=controller.claimed,
            )
        if controller.claimed:
            return announce_claim(verdict, controller.claimed, growing=controller.growing)
        return announce(verdict, growing=controller.growing)

    def _stranger(self) -> str:
        """The name on the last bar. It takes a look at every writer, so it is remembered."""
        controller, gallery = self._controller, self._controller.gallery.snapshot
        medium = "ink" if (sample := controller.state.sample) is None else medium_of(sample)
        if self._nobody[0] != (asked := (gallery.revision, medium, controller.input_kind)):
            self._nobody = asked, stranger_among(gallery, medium, controller.input_kind)
        return self._nobody[1]

    def _follow(self) -> None:
        if self.candidates.bars and (verdict := self._controller.verdict):
            self.candidates.follow(verdict)

    def _show(self) -> None:
        controller, said = self._controller, self._announcement()
        verdict = controller.verdict
        self.stop_button.setVisible(bool(controller.claimed))
        self.headline.tone = said.tone
        self.headline.setText(said.headline)
        self.headline.setToolTip(as_markup(said.headline))
        self.detail.setText(said.detail)
        self.candidates.show_verdict(
            verdict if controller.one_hand else None,
            nobody=self._stranger(),
            count=SHOWN_PROJECTED if self._projected else SHOWN,
        )
        writers = [bar.writer for bar in self.candidates.bars if bar.writer]
        if examination := controller.state.examination if writers else None:
            self.growth.show_growth(examination.growth, writers[:GROWTH_WRITERS])
        self._curve.setCurrentIndex(bool(examination) and self.growth.has_curve)
