"""Opening, saving and exporting the writing on the desk."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.formats import Hints, write_ink
from core.formats.spreadsheet import write_table
from core.sample import Sample
from writerid_app.backend import jobs
from writerid_app.dialogs.hint import HintDialog
from writerid_app.session import Session
from writerid_app.state.table import posterior_table
from writerid_app.views.desk import Desk
from writerid_app.views.status import StatusBar
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import attempt, tell


@dataclass
class FileActions:
    parent: QWidget
    session: Session
    desk: Desk
    status: StatusBar
    _last: tuple[Path, Hints] | None = None

    def writing(self) -> tuple[Sample, str, tuple[Path, Hints] | None]:
        """The writing on show, its file's name, and how that file was read."""
        return self.desk.sample(), self.desk.file, self._last if self.desk.file else None

    def choose_and_open(self) -> None:
        if path := choose.file_to_open(self.parent, "Open", choose.SAMPLES):
            self.open(path)

    def open(self, path: Path, answers: Hints | None = None) -> None:
        """The engine's process reads it, so that a large or broken file cannot stop the pen."""
        answers = answers or Hints()
        self.status.showMessage(f"Opening {path.name}…")
        self.session.link.request(
            jobs.on_file,
            jobs.read_file,
            path,
            answers,
            key="open",
            on_result=partial(self._opened, path, answers),
            on_error=partial(self._not_opened, path),
        )

    def save_ink(self) -> None:
        kinds = "InkML (*.inkml)", "Table (*.csv)"
        ink = self.desk.canvas.ink()
        if path := choose.file_to_save(self.parent, "Save the ink", "writing", *kinds):
            self._save(path, partial(write_ink, ink, path))

    def export_posteriors(self) -> None:
        examination = self.session.inquiry.examination
        title = "Export the posteriors"
        if examination and (
            path := choose.file_to_save(self.parent, title, "posteriors", "CSV (*.csv)")
        ):
            self._save(path, partial(write_table, path, *posterior_table(examination)))

    def _save(self, path: Path, write: Callable[[], None]) -> None:
        if attempt(self.parent, write):
            self.status.report(f"Saved {path.name}.")

    def _opened(
        self, path: Path, answers: Hints, found: tuple[Sample, Hints] | jobs.Question
    ) -> None:
        self.status.clearMessage()
        if isinstance(found, jobs.Question):
            dialog = HintDialog(self.parent, f"{path.name}: {found.message}", found.hint)
            dialog.accepted.connect(
                lambda: self.open(path, replace(answers, **{found.hint: dialog.answer()}))
            )
            dialog.open()
        else:
            sample, hints = found
            self._last = path, hints
            self.desk.open(sample, file=path.name)

    def _not_opened(self, path: Path, message: str) -> None:
        self.status.clearMessage()
        tell(self.parent, f"{path.name}: {message}")
