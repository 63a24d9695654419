"""Opening, saving and exporting the writing on the desk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.formats import Hints, write_ink
from core.formats.spreadsheet import write_table
from core.sample import Sample
from writerid_app import jobs
from writerid_app.dialogs.hint import HintDialog
from writerid_app.state.table import posterior_table
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import attempt, tell

if TYPE_CHECKING:
    from writerid_app.window import MainWindow


class FileActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._last: tuple[Path, Hints] | None = None

    @property
    def opened(self) -> tuple[Path, Hints] | None:
        """The file whose writing is on the desk, and how it was read."""
        return self._last if self._window.desk.file else None

    def choose_and_open(self) -> None:
        if path := choose.file_to_open(self._window, "Open", choose.SAMPLES):
            self.open(path)

    def open(self, path: Path, answers: Hints | None = None) -> None:
        """The engine's process reads it, so that a large or broken file cannot stop the pen."""
        answers = answers or Hints()
        self._window.status.showMessage(f"Opening {path.name}…")
        self._window.link.request(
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
        ink = self._window.canvas.ink()
        if path := choose.file_to_save(self._window, "Save the ink", "writing", *kinds):
            self._save(path, partial(write_ink, ink, path))

    def export_posteriors(self) -> None:
        examination = self._window.session.inquiry.examination
        title = "Export the posteriors"
        if examination and (
            path := choose.file_to_save(self._window, title, "posteriors", "CSV (*.csv)")
        ):
            self._save(path, partial(write_table, path, *posterior_table(examination)))

    def _save(self, path: Path, write: Callable[[], None]) -> None:
        if attempt(self._window, write):
            self._window.status.report(f"Saved {path.name}.")

    def _opened(
        self, path: Path, answers: Hints, found: tuple[Sample, Hints] | jobs.Question
    ) -> None:
        self._window.status.clearMessage()
        if isinstance(found, jobs.Question):
            dialog = HintDialog(self._window, f"{path.name}: {found.message}", found.hint)
            dialog.accepted.connect(
                lambda: self.open(path, replace(answers, **{found.hint: dialog.answer()}))
            )
            dialog.open()
        else:
            sample, hints = found
            self._last = path, hints
            self._window.desk.open(sample, file=path.name)

    def _not_opened(self, path: Path, message: str) -> None:
        self._window.status.clearMessage()
        tell(self._window, f"{path.name}: {message}")
