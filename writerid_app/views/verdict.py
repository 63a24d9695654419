"""The verdict: large, calm, and with its reasons beneath."""

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStackedLayout

from writerid_app import theme
from writerid_app.session import Session
from writerid_app.state.wording import announce, announce_nothing, stranger_among
from writerid_app.views.candidates import CandidateBars
from writerid_app.views.growth import GrowthPlot
from writerid_app.views.opinions import Opinions
from writerid_app.widgets.parts import Card, button, column, empty_state, row, yielding
from writerid_app.widgets.text import as_markup, plain_label

LARGEST_PT, SMALLEST_PT = 56, 12


class Headline(QLabel):
    """As large as its text allows, in a box that keeps its size."""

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
    add_requested = Signal()  # the writing, to a writer who is enrolled
    new_requested = Signal()  # the writing, as the start of a new writer

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setMinimumWidth(270)
        self.headline = Headline()
        self.detail = yielding(plain_label(role="hint", wrap=True))
        self.detail.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.candidates = CandidateBars()
        self.candidates.chosen.connect(lambda writer: session.look(focus=writer))
        self.opinions = Opinions(session)
        self.growth = GrowthPlot()
        self.growth.setMaximumHeight(440)
        self._curve = QStackedLayout()
        self._curve.addWidget(empty_state())
        self._curve.addWidget(self.growth)
        self.add_button = button(
            "Add to a writer…", self.add_requested.emit, tip="Enrol this as more of their writing"
        )
        self.new_button = button(
            "New writer…", self.new_requested.emit, tip="Start a new writer from this writing"
        )
        column(
            self.headline,
            self.detail,
            self.candidates,
            (self._curve, 100),
            None,
            self.opinions,
            row(self.add_button, self.new_button),
            on=self,
            margin=14,
        ).setSpacing(8)
        session.judged.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A large pane is probably on a projector, so its words grow with it."""
        font = QFont(self.font())
        scale = min(self.width() / 330, self.height() / 700, 1.6)
        font.setPointSizeF(font.pointSizeF() * max(round(scale, 1), 1))
        for widget in (self.detail, self.candidates):
            widget.setFont(font)
        self.detail.setMinimumHeight(3 * self.detail.fontMetrics().lineSpacing() + 4)
        self._show()

    def _show(self) -> None:
        session = self._session
        verdict, enrolled = session.verdict, len(session.gallery.writers)
        if verdict and enrolled:
            said = announce(verdict, growing=session.growing)
        else:
            said = announce_nothing(
                enrolled=enrolled, problem=session.problem, waiting=session.waiting
            )
        self.headline.tone = said.tone
        self.headline.setText(said.headline)
        self.headline.setToolTip(as_markup(said.headline))
        self.detail.setText(said.detail)
        # The probabilities assume one writer, so they would mislead about several.
        one_hand = verdict is not None and not verdict.several_hands
        nobody = stranger_among(session.gallery.writers, session.inquiry.sample)
        self.candidates.show_verdict(verdict if one_hand else None, nobody=nobody)
        writers = [bar.writer for bar in self.candidates.bars if bar.writer]
        if writers and session.inquiry.examination:
            self.growth.show_growth(session.inquiry.examination.growth, writers)
        self._curve.setCurrentIndex(bool(writers) and self.growth.has_curve)
        enrollable = one_hand and verdict is not None and verdict.words > 0
        self.add_button.setEnabled(enrollable and enrolled > 0)
        self.new_button.setEnabled(enrollable)
