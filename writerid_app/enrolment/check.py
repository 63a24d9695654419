"""The last page of an enrolment: the fine-tuning as it runs, and how well it did."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from core.identity.enrolment import EnrolmentCheck
from core.identity.verdict import Verdict
from core.progress import Progress
from core.wording import counted, percent
from writerid_app.enrolment.draft import Piece
from writerid_app.enrolment.pieces import PieceCard, PieceList
from writerid_app.theme import colours
from writerid_app.widgets.controls import Card, ThinBar, column, pen_button, row, set_primary
from writerid_app.widgets.plots import Plot, pg
from writerid_app.widgets.text import as_caption, isolated, plain_label

METHOD = (
    "The end of the sample was identified by a head fitted to its beginning. ",
    "Each sample was identified by a head fitted without it. ",
)
SITTING = "Writing from one sitting is the easy case: another day or another pen is harder."


def outcome(verdict: Verdict, name: str) -> str:
    """What became of a sample that was left out of the fit."""
    own = percent(next((c.probability for c in verdict.candidates if c.writer == name), 0.0))
    if verdict.writer == name:
        return f"Recognised ({own})"
    if verdict.writer is not None:
        return f"Taken for {isolated(verdict.writer)}"
    if verdict.decision == "unknown":
        return "Taken for a stranger"
    return f"Undecided ({own})"


def _card(piece: Piece, verdict: Verdict | None, name: str) -> PieceCard:
    if verdict is None:
        return PieceCard(piece.sample, f"Left out. {piece.problem}", warning=True)
    wrong = verdict.writer != name and verdict.decision != "undecided"
    return PieceCard(piece.sample, outcome(verdict, name), warning=wrong)


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Fine-tuning the head", bottom="Step", left="Loss")
        self.losses: list[float] = []
        self.curve = pg.PlotCurveItem()
        self.addItem(self.curve)

    def redraw(self) -> None:
        self.curve.setData(self.losses, pen=pg.mkPen(colours().accent, width=self.thickness(2)))
        self.setRange(
            xRange=(0, max(len(self.losses) - 1, 5)), yRange=(0, max([*self.losses, 0]) or 1)
        )


class CheckPage(QWidget):
    going_back = Signal()
    enrolling = Signal(bool)  # whether another person follows
    adopting = Signal(str)  # the writing is to go to this enrolled writer instead

    def __init__(self) -> None:
        super().__init__()
        self._resembles = ""
        self.summary = plain_label(role="heading", wrap=True)
        self.method = plain_label(role="hint", wrap=True)
        self.warnings = plain_label(role="warning", wrap=True)
        self.bar = ThinBar()
        self.plot = LossPlot()
        self.pieces = PieceList()
        self.pieces.setFixedWidth(400)
        self.back_button = pen_button("", self.going_back.emit)
        self.adopt_button = pen_button("", self._adopt)
        self.close_button = pen_button("Enrol and close", lambda: self.enrolling.emit(False))
        self.next_button = pen_button("Enrol, then next person", lambda: self.enrolling.emit(True))
        card = Card()
        column(self.plot, on=card, margin=8)
        report = column(self.summary, self.bar, self.method, self.warnings, (card, 1))
        body = row((report, 1), self.pieces)
        body.setSpacing(18)
        footer = row(self.back_button, None, self.adopt_button, self.close_button, self.next_button)
        column((body, 1), footer, on=self).setSpacing(14)

    def begin(self, pieces: Sequence[Piece]) -> None:
        self.plot.losses = []
        self.plot.redraw()
        self.pieces.show_cards([PieceCard(p.sample, p.title, warning=False) for p in pieces])
        self.adopt_button.hide()
        self._say("", method="")
        self.work("Waiting for the engine…", can_cancel=True)

    def work(self, stage: str, *, can_cancel: bool) -> None:
        self.summary.setText(stage)
        self.bar.setRange(0, 0)
        self.bar.show()
        self.back_button.setText("Cancel")
        self.back_button.setEnabled(can_cancel)
        self._allow(False)

    def progress(self, progress: Progress | None) -> None:
        if progress is None:
            return
        self.summary.setText(progress.stage)
        self.bar.follow(progress)
        if progress.loss is not None:
            self.plot.losses.append(progress.loss)
            self.plot.redraw()

    def report(self, name: str, pieces: Sequence[Piece], check: EnrolmentCheck | None) -> None:
        """`check` covers the pieces that have no problem, and is None if there are none."""
        verdicts = iter(check.held_out if check else ())
        self.pieces.show_cards(
            [_card(piece, None if piece.problem else next(verdicts), name) for piece in pieces]
        )
        if check is None:
            self.fail("None of this is handwriting that can be enrolled.", can_retry=False)
            return
        self.plot.losses = list(check.losses)
        self.plot.redraw()
        tried, warnings = len(check.held_out), list(check.warnings)
        if left_out := len(pieces) - tried:
            warnings.append(f"{counted(left_out, 'sample')} cannot be used and will be left out.")
        recognised = sum(verdict.writer == name for verdict in check.held_out)
        summary = f"{recognised} of {counted(tried, 'sample')} recognised as {isolated(name)}"
        self._rest(summary, "\n".join(warnings), method=METHOD[tried > 1] + SITTING)
        self._resembles = check.resembles.writer if check.resembles else ""
        short = self.fontMetrics().elidedText(self._resembles, Qt.TextElideMode.ElideRight, 160)
        self.adopt_button.setText(as_caption(f"Add to {isolated(short)} instead"))
        self.adopt_button.setVisible(bool(self._resembles))
        self._allow(True)
        set_primary(self.next_button, not check.warnings)

    def fail(self, problem: str, *, can_retry: bool) -> None:
        self._rest("Nothing was enrolled. The writing is kept.", problem, method="")
        self._allow(can_retry)

    def _rest(self, summary: str, warnings: str, *, method: str) -> None:
        self.summary.setText(summary)
        self.bar.hide()
        self._say(warnings, method=method)
        self.back_button.setText("Back to the writing")
        self.back_button.setEnabled(True)

    def _say(self, warnings: str, *, method: str) -> None:
        for label, text in ((self.warnings, warnings), (self.method, method)):
            label.setText(text)
            label.setVisible(bool(text))

    def _allow(self, allowed: bool) -> None:
        for each in (self.adopt_button, self.close_button, self.next_button):
            each.setEnabled(allowed)

    def _adopt(self) -> None:
        self.adopting.emit(self._resembles)
