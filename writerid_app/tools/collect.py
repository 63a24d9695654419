"""Takes down participants' writing for a study. No model sees it, so no verdict can show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from core.analysis.study import Sitting, read_prompts
from core.errors import WriterIdError
from core.gallery.entries import Provenance
from core.sample import Sample
from core.wording import counted
from writerid_app.capture.copybook import Copybook, PromptSet, shipped_prompts
from writerid_app.capture.mapping import pen_checked
from writerid_app.dialogs.file_queue import MOST_OF_ONE_WRITER, FileQueue
from writerid_app.dialogs.pen_check import PenCheckDialog
from writerid_app.link import jobs
from writerid_app.places import default_gallery
from writerid_app.settings import settings
from writerid_app.tools import ToolContext
from writerid_app.tools.base import PathField, ToolDialog, form
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button, column, pen_button, row
from writerid_app.widgets.messages import confirm
from writerid_app.widgets.text import isolated, plain_label

TITLE = "Collect for a study"
ABOUT = (
    "Samples are saved under the participant's code and the session, in the study's own folder. "
    "Nobody is enrolled, and no verdict is shown."
)
INSTRUCTION = "Write in your everyday handwriting, at your usual speed."


class SetupPage(QWidget):
    starting = Signal()
    files_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.study = PathField(
            "A new or empty folder, or an earlier study",
            lambda: choose.folder(self, "The study's folder"),
        )
        self.prompts = PathField(
            "A text file, one prompt a line. Without one, English sentences.",
            lambda: choose.file_to_open(self, "Prompts", "Text (*.txt)"),
        )
        self.session, self.participant = QLineEdit(), QLineEdit(placeholderText="Such as P07")
        self.participant.returnPressed.connect(self.starting)
        self.start_button = pen_button("Start writing", self.starting.emit, primary=True)
        self.files_button = pen_button("Add scans or files…", self.files_wanted.emit)
        self.check_button = pen_button("Check the pen…", self._check_pen)
        self.remark = plain_label(role="warning", wrap=True)
        fields = {
            "Study folder": self.study,
            "Prompts": self.prompts,
            "Session": self.session,
            "Participant code": self.participant,
        }
        buttons = row(self.check_button, None, self.files_button, self.start_button)
        middle = QWidget()
        middle.setFixedWidth(660)
        about = plain_label(ABOUT, role="hint", wrap=True)
        column(None, about, form(fields), buttons, self.remark, None, on=middle).setSpacing(16)
        row(None, middle, None, on=self)
        self.check_button.setVisible(not pen_checked())
        for name, field in (("study", self.study), ("prompts", self.prompts)):
            field.text.setText(str(settings().value(name, "")))
        self.session.setText(date.today().isoformat())

    def fill(self, *, study: Path, participant: str, session: str, prompts: Path | None) -> None:
        self.study.set_path(study)
        self.prompts.set_path(prompts)
        self.participant.setText(participant)
        self.session.setText(session or self.session.text())

    def sitting(self, gallery: Path) -> Sitting:
        """`gallery` is the one in use, in which a sample would enrol its writer."""
        folder = self.study.path()
        if folder is None:
            raise WriterIdError("Choose a folder for the study.")
        if folder.resolve() in (gallery.resolve(), default_gallery().resolve()):
            raise WriterIdError("That is your gallery. A study needs a folder of its own.")
        sitting = Sitting.begin(folder, self.participant.text(), self.session.text())
        settings().setValue("study", str(folder))
        settings().setValue("prompts", str(self.prompts.path() or ""))
        return sitting

    def prompt_set(self) -> PromptSet:
        path = self.prompts.path()
        return (
            PromptSet(path.name, INSTRUCTION, read_prompts(path)) if path else shipped_prompts()[0]
        )

    def _check_pen(self) -> None:
        dialog = PenCheckDialog(self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class StudyCopybook(Copybook):
    """Saves each line before wiping it, so that a full disk costs no writing."""

    def __init__(self, prompts: PromptSet, dialog: "CollectDialog") -> None:
        super().__init__([prompts])
        self._dialog = dialog

    def submit(self) -> None:
        ink, source = self.canvas.ink(), replace(self.canvas.provenance(), prompt=self.prompt)
        if ink.stroke_count and self._dialog.keep(ink, source):
            super().submit()


class CollectDialog(ToolDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, TITLE, size=(1600, 940))
        self.sitting: Sitting | None = None
        self.copybook: Copybook | None = None
        self._left = 0  # prompts
        self.setup, self.pages = SetupPage(), QStackedWidget()
        self.pages.addWidget(self.setup)
        self.finish_button = button("Finish this sitting", self.finish)
        self.lay_out((self.pages, 1), acts=[self.finish_button])
        self.setup.starting.connect(self.start)
        self.setup.files_wanted.connect(lambda: self.take(choose.samples_to_open(self, "Add")))
        self.setup.participant.setFocus()

    def start(self) -> None:
        """A sitting that was cut short goes on with the prompts that it lacks."""
        try:
            self.sitting = self.setup.sitting(self.context.link.gallery)
            prompts = self.setup.prompt_set()
        except WriterIdError as error:
            self.setup.remark.setText(str(error))
            return
        done, left = Counter(self.sitting.prompts_done()), []
        for prompt in prompts.prompts:
            done[prompt] -= 1
            if done[prompt] < 0:
                left.append(prompt)
        if not left:
            self.setup.remark.setText(f"{self._who()} is complete. Is this another session?")
            return
        self.setup.remark.clear()
        self.copybook = StudyCopybook(replace(prompts, prompts=tuple(left)), self)
        self.copybook.written.connect(self._written)
        self.pages.setCurrentIndex(self.pages.addWidget(self.copybook))
        self.heading.setText(self._who())
        self._left = len(left)
        self.status.setText(f"{counted(self._left, 'line')} to go.")
        self.enable()

    def keep(self, sample: Sample, source: Provenance) -> bool:
        assert self.sitting
        try:
            self.sitting.save([(sample, source)])
        except WriterIdError as error:
            self.fail(f"That was not saved. {error}")
            return False
        return True

    def finish(self) -> bool:
        """Save what is on the canvas, and hand back to the researcher. False if it is unsaved."""
        if self.copybook is None:
            return True
        self.copybook.submit()
        if self.copybook.canvas.ink().stroke_count:
            return False
        self.copybook.deleteLater()
        self.copybook = None
        self.pages.setCurrentWidget(self.setup)
        self.heading.setText(TITLE)
        self._sum_up()
        return True

    def take(self, paths: Sequence[Path]) -> None:
        problems: list[str] = []

        def finished() -> None:
            self._sum_up()
            self.setup.remark.setText("\n".join(problems[:8]))

        try:
            self.sitting = self.setup.sitting(self.context.link.gallery)
        except WriterIdError as error:
            self.setup.remark.setText(str(error))
            return
        FileQueue(
            self.task,
            jobs.open_input,
            found=lambda _, each: self.keep(each.sample, Provenance(file=each.name)),
            failed=lambda path, problem: problems.append(f"{path.name}: {problem}"),
            finished=finished,
            most=MOST_OF_ONE_WRITER,
        ).start(paths)

    def enable(self) -> None:
        self.finish_button.setVisible(self.copybook is not None)
        self.close_button.setVisible(self.copybook is None)
        self.setup.setEnabled(not self.task.busy)

    def reject(self) -> None:
        if self.finish() or confirm(self, "The last line is not saved.", action="Discard it"):
            self.copybook = None
            super().reject()

    def done(self, result: int) -> None:
        self.finish()
        super().done(result)

    def _written(self) -> None:
        self._left -= 1
        self.status.setText(f"Saved. {counted(self._left, 'line')} to go.")
        if not self._left:
            QTimer.singleShot(0, self, self.finish)

    def _who(self) -> str:
        assert self.sitting
        return f"{isolated(self.sitting.participant)}, {isolated(self.sitting.session)}"

    def _sum_up(self) -> None:
        assert self.sitting
        saved = counted(len(self.sitting.prompts_done()), "sample")
        self.status.setText(f"{self._who()}: {saved} saved. Thank you.")
        self.setup.participant.clear()  # or the next person would be saved under this code
        self.enable()
        self.setup.participant.setFocus()
