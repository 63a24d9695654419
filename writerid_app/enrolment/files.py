"""The files that are added to an enrolment. More can be dropped while some are being read."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.gallery.entries import Provenance
from writerid_app.backend import jobs
from writerid_app.backend.link import EngineLink
from writerid_app.backend.task import Task
from writerid_app.dialogs.walk import MOST_OF_ONE_WRITER, Walk


class FileIntake(QObject):
    read = Signal(object, Provenance)  # a Sample
    failed = Signal(str)
    changed = Signal()  # `busy` did

    def __init__(self, link: EngineLink, parent: QWidget) -> None:
        super().__init__(parent)
        self.busy = False
        self._batches: deque[Sequence[Path]] = deque()
        self._task = Task(link, parent)
        self._task.failed.connect(self.failed)
        self._task.failed.connect(self._go_on)

    def add(self, paths: Sequence[Path]) -> None:
        """Files, or folders of them."""
        if paths:
            self._batches.append(paths)
        if not self.busy:
            self._go_on()

    def stop(self) -> None:
        self._batches.clear()
        self._task.cancel()
        self.busy = False

    def _go_on(self) -> None:
        self.busy = bool(self._batches)
        if self.busy:
            Walk(
                self._task,
                jobs.read_file,
                found=lambda path, found: self.read.emit(found[0], Provenance(file=path.name)),
                failed=lambda path, problem: self.failed.emit(f"{path.name}: {problem}"),
                finished=self._go_on,
                most=MOST_OF_ONE_WRITER,
            ).start(self._batches.popleft())
        self.changed.emit()
