"""The last page of an enrolment: how it would turn out, and whether it is all one person's."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from core.identity.enrolment import Doubt, EnrolmentCheck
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
    "The end of the sample was tested after learning only from its beginning. ",
    "Each sample was tested after learning only from the others. ",
)
SITTING = "Writing from one sitting is the easy case: another day or another pen is harder."
FAIR_REASONS = "Another script, or another kind of pen, can look like another hand."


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


def _marks(doubts: Sequence[Doubt]) -> dict[int, str]:
    """What is doubted about each sample that may be somebody else's."""
    marks: dict[int, str] = {}
    unlike = any(doubt.kind == "unlike" for doubt in doubts)  # which settles whose hand is whose
    for doubt in doubts:
        if doubt.kind != "hands":
            said = "Several hands" if doubt.kind == "mixed" else "Unlike their earlier writing"
            marks |= dict.fromkeys(doubt.groups[0], said)
        elif not unlike:
            for number, group in enumerate(doubt.groups[1:], 2):
                marks |= dict.fromkeys(group, f"Hand {number}")
    return marks


def _cards(name: str, pieces: Sequence[Piece], check: EnrolmentCheck | None) -> list[PieceCard]:
    """Where there are doubts, the samples bear the numbers by which the warnings call them."""
    verdicts = enumerate(check.held_out if check else ())
    marks = _marks(check.doubts if check else ())
    cards = []
    for piece in pieces:
        if piece.problem:
            caption, wrong = f"Left out. {piece.problem}", True
        else:
            position, verdict = next(verdicts)
            caption = outcome(verdict, name)
            wrong = verdict.writer != name and verdict.decision != "undecided"
            if marks:  # being recognised from the other new samples would prove nothing
                wrong = position in marks
                caption = f"Sample {position + 1}" + (f": {marks[position]}" if wrong else "")
        cards.append(PieceCard(piece, caption, warning=wrong))
    return cards


def _input_note(name: str, pieces: Sequence[Piece], earlier: Collection[str]) -> str:
    """Says so where the writing is known to be of a kind of input that is new, or of several."""
    now = {piece.provenance.input_kind for piece in pieces} - {""}
    made = f"This was written by {' and by '.join(sorted(now))}"
    if earlier and "" not in earlier and not now.issubset(earlier):
        return f"{made}, and {isolated(name)} enrolled by {' and by '.join(sorted(earlier))}."
    return f"{made}, which cannot be compared." if len(now) > 1 else ""


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Learning this hand (the head's loss)")
        self.setFixedSize(300, 130)
        self.plotItem.getAxis("left").setStyle(maxTickLevel=0)
        self.plotItem.getAxis("bottom").setStyle(maxTickLevel=0)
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
    leaving_out = Signal(list)  # these pieces are somebody else's
    renaming = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._resembles = ""
        self._marked: list[Piece] = []
        self.summary = plain_label(role="title", wrap=True)
        self.method = plain_label(role="hint", wrap=True)
        self.warnings = plain_label(role="warning", wrap=True)
        self.vouch_box = QCheckBox("All of it is this person's own writing")
        self.vouch_box.toggled.connect(self._allow_enrolling)
        self.leave_button = pen_button(
            "Leave out the marked samples", lambda: self.leaving_out.emit(self._marked)
        )
        self.rename_button = pen_button("Change the name", self.renaming.emit)
        self._answers = self.leave_button, self.rename_button, self.vouch_box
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
        answers = row(self.leave_button, self.rename_button, None)
        result = self.summary, self.bar, self.warnings, answers, self.vouch_box, self.method
        report = column(*result, None, row(card, None))
        report.setSpacing(12)
        body = row((report, 1), self.pieces)
        body.setSpacing(18)
        footer = row(self.back_button, None, self.adopt_button, self.close_button, self.next_button)
        column((body, 1), footer, on=self).setSpacing(14)

    def begin(self, pieces: Sequence[Piece]) -> None:
        self.plot.losses = []
        self.plot.redraw()
        self.pieces.show_cards([PieceCard(p, p.title, warning=False) for p in pieces])
        for each in (self.adopt_button, *self._answers):
            each.hide()
        self.vouch_box.setChecked(False)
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

    def report(
        self,
        name: str,
        pieces: Sequence[Piece],
        check: EnrolmentCheck | None,
        earlier_inputs: Collection[str],
    ) -> None:
        """`check` covers the pieces that have no problem, and is None if there are none."""
        self.pieces.show_cards(_cards(name, pieces, check))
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
        method, usable = METHOD[tried > 1] + SITTING, [p for p in pieces if not p.problem]
        self._marked = [usable[position] for position in _marks(check.doubts)]
        if check.doubts:
            unlike = any(doubt.kind == "unlike" for doubt in check.doubts)
            summary = (
                f"Is this {isolated(name)}'s writing?"
                if unlike
                else "Did one person write all this?"
            )
            method = f"{_input_note(name, usable, earlier_inputs)} {FAIR_REASONS}".strip()
        self.vouch_box.setVisible(bool(check.doubts))
        self.leave_button.setVisible(0 < len(self._marked) < tried)
        self.rename_button.setVisible(len(self._marked) == tried)
        self._rest(summary, "\n".join(warnings), method=method)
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
        for each in (self.adopt_button, *self._answers):
            each.setEnabled(allowed)
        self._allow_enrolling()

    def _allow_enrolling(self) -> None:
        """Doubted writing is enrolled only on the user's word."""
        box = self.vouch_box
        for each in (self.close_button, self.next_button):
            each.setEnabled(box.isEnabled() and (box.isHidden() or box.isChecked()))

    def _adopt(self) -> None:
        self.adopting.emit(self._resembles)
