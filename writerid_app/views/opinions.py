"""What each runner makes of the writing by itself, and the choice of which to listen to."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from core.identity.verdict import Opinion
from core.scan.scan import Scan
from core.windows import RunnerName
from core.wording import percent
from writerid_app.session import Session
from writerid_app.widgets.parts import column, row, tipped, yielding
from writerid_app.widgets.text import isolated, plain_label

RUNNERS: dict[RunnerName, tuple[str, str]] = {
    "bilstm": ("Movement (BiLSTM)", "The BiLSTM reads how the pen moved, one RHS at a time."),
    "cnn": ("Shape (CNN)", "The CNN reads how the writing looks, one patch at a time."),
}


class Opinions(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.boxes = {r: tipped(QCheckBox(text), tip) for r, (text, tip) in RUNNERS.items()}
        self.labels = {runner: yielding(plain_label(role="hint")) for runner in RUNNERS}
        for runner, box in self.boxes.items():
            box.clicked.connect(lambda *_, runner=runner: self._choose(runner))
            self.labels[runner].setAlignment(
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
        column(*(row(self.boxes[r], (self.labels[r], 1)) for r in RUNNERS), on=self).setSpacing(2)
        session.judged.connect(self._show)
        session.configured.connect(self._show)
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _choose(self, runner: RunnerName) -> None:
        """Unticking the only runner in use hands over to the other."""
        other = next(each for each in RUNNERS if each != runner)
        self._session.configure(runners="both" if self.boxes[runner].isChecked() else other)

    def _show(self) -> None:
        session = self._session
        scanned = isinstance(session.inquiry.sample, Scan)
        in_use = "cnn" if scanned else session.link.options.runners
        verdict = session.verdict
        opinions = verdict.opinions if verdict and not verdict.several_hands else {}
        for runner, box in self.boxes.items():
            box.setChecked(in_use in (runner, "both"))
            box.setEnabled(not scanned)
            silent = "" if box.isChecked() else "needs a pen" if scanned else "not used"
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
