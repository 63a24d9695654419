"""Opening, saving and exporting the writing on show."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.engine import Engine
from core.formats import Hints, write_ink
from core.formats.spreadsheet import write_table
from core.sample import Sample
from writerid_app.controller import Controller
from writerid_app.dialogs.hint import HintDialog
from writerid_app.link import jobs
from writerid_app.state.view_state import posterior_table
from writerid_app.views.editor import SampleEditor
from writerid_app.views.status import StatusBar
from writerid_app.widgets import choose
from writerid_app.widgets.messages import attempt, warn


@dataclass
class FileActions:
    parent: QWidget
    controller: Controller
    editor: SampleEditor
    status: StatusBar
    _last: tuple[Path, Hints] | None = None

    def writing(self) -> tuple[Sample, str, tuple[Path, Hints] | None]:
        """The writing on show, its file's name, and how that file was read."""
        return self.editor.sample(), self.editor.file, self._last if self.editor.file else None

    def choose_and_open(self) -> None:
        if path := choose.file_to_open(self.parent, "Open", choose.SAMPLES):
            self.open(path)

    def open(self, path: Path, answers: Hints | None = None) -> None:
        """Opens a file in the engine's process, so that a large one cannot stop the pen."""
        answers = answers or Hints()
        self.status.showMessage(f"Opening {path.name}…")
        self.controller.link.request(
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
        ink = self.editor.canvas.ink()
        if path := choose.file_to_save(self.parent, "Save the ink", "writing", *kinds):
            self._save(path, partial(write_ink, ink, path))

    def export_posteriors(self) -> None:
        """Of both runners, though the window holds only those of the one on show."""
        state, sample = self.controller.state, self.editor.sample()
        title = "Export the evidence"
        if path := choose.file_to_save(self.parent, title, "posteriors", "CSV (*.csv)"):
            self.controller.link.request(
                Engine.examine,
                sample,
                count=state.count,
                seed=state.seed,
                focus=state.focus,
                input_kind=self.controller.input_kind,
                on_result=lambda found: self._save(
                    path, partial(write_table, path, *posterior_table(found))
                ),
            )

    def _save(self, path: Path, write: Callable[[], None]) -> None:
        if attempt(self.parent, write):
            self.status.report(f"Saved {path.name}.")

    def _opened(
        self, path: Path, answers: Hints, found: tuple[Sample, Hints] | jobs.Ambiguity
    ) -> None:
        self.status.clearMessage()
        if isinstance(found, jobs.Ambiguity):
            dialog = HintDialog(self.parent, f"{path.name}: {found.message}", found.hint)
            dialog.accepted.connect(
                lambda: self.open(path, replace(answers, **{found.hint: dialog.answer()}))
            )
            dialog.open()
        else:
            sample, hints = found
            self._last = path, hints
            self.editor.open(sample, file=path.name)

    def _not_opened(self, path: Path, message: str) -> None:
        self.status.clearMessage()
        warn(self.parent, f"{path.name}: {message}")
