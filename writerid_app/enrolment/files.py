"""Reads many files in the engine's process, in turn, asking about any that is ambiguous."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.formats import Hints
from core.gallery.entries import Provenance
from core.sample import Sample
from writerid_app import jobs
from writerid_app.dialogs.hint import HintDialog
from writerid_app.enrolment.jobs import list_samples
from writerid_app.link import EngineLink, Ticket

MOST_FILES = 200  # at once; more is a whole corpus picked by mistake, not one person's writing


class FileIntake(QObject):
    read = Signal(object, Provenance)  # a Sample
    failed = Signal(str)
    changed = Signal()  # `busy` did

    def __init__(self, link: EngineLink, parent: QWidget) -> None:
        super().__init__(parent)
        self._link, self._widget = link, parent
        self._batches: deque[Sequence[Path]] = deque()
        self._paths: deque[Path] = deque()
        self._ticket: Ticket | None = None

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def add(self, paths: Sequence[Path]) -> None:
        """Files, or folders of them."""
        self._batches.append(paths)
        if not self.busy:
            self._go_on()

    def stop(self) -> None:
        self._batches.clear()
        self._paths.clear()
        if self._ticket:
            self._ticket.cancel()
        self._ticket = None

    def _go_on(self) -> None:
        if self._paths:
            self._read(self._paths.popleft(), Hints())
        elif self._batches:
            paths = self._batches.popleft()
            self._ticket = self._link.request(
                list_samples, paths, key="enrol files", on_result=self._listed, on_error=self._fail
            )
        else:
            self._ticket = None
        self.changed.emit()

    def _listed(self, paths: Sequence[Path]) -> None:
        if len(paths) > MOST_FILES:
            self._fail(f"That is {len(paths):,} files. Add at most {MOST_FILES} at once.")
        else:
            self._paths.extend(paths)
            self._go_on()

    def _fail(self, problem: str) -> None:
        self.failed.emit(problem)
        self._go_on()

    def _read(self, path: Path, hints: Hints) -> None:
        def arrived(found: Sample | tuple[str, str]) -> None:
            if isinstance(found, tuple):
                self._ask(path, hints, *found)
            else:
                self.read.emit(found, Provenance(file=path.name))
                self._go_on()

        self._ticket = self._link.request(
            jobs.read_file,
            path,
            hints,
            key="enrol files",
            on_result=arrived,
            on_error=lambda problem: self._fail(f"{path.name}: {problem}"),
        )

    def _ask(self, path: Path, hints: Hints, message: str, hint: str) -> None:
        dialog = HintDialog(self._widget, f"{path.name}: {message}", hint)
        dialog.accepted.connect(lambda: self._read(path, replace(hints, **{hint: dialog.answer()})))
        dialog.rejected.connect(self._go_on)
        dialog.open()
