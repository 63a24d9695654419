"""The researcher's page of a collection: which study, who, when, and what to write."""

from datetime import date
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from core.analysis.study import Sitting, read_prompts
from core.errors import WriterIdError
from writerid_app.capture.mapping import pen_checked
from writerid_app.capture.prompts import PromptSet, shipped_prompts
from writerid_app.dialogs.pen_check import PenCheckDialog
from writerid_app.places import default_gallery
from writerid_app.settings import settings
from writerid_app.tools.fields import PathField, form
from writerid_app.widgets import choose
from writerid_app.widgets.parts import column, row
from writerid_app.widgets.pen_buttons import pen_button
from writerid_app.widgets.text import plain_label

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
