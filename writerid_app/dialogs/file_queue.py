"""Works through files and folders, asking the user about any that is ambiguous."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.formats import Hints, Skipped
from core.formats.folders import summary_of
from core.gallery.entries import Provenance
from core.progress import Progress
from writerid_app.dialogs.hint import HintDialog, cause_of
from writerid_app.link import jobs
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.reading_ahead import FORESEEN, on_first_file
from writerid_app.link.task import Task

MOST_OF_ONE_WRITER = 200  # files at once; more is a whole corpus, picked by mistake
MOST_REASONS = 30  # for skipped files: what a tooltip can hold


@dataclass(eq=False)
class FileQueue:
    """Runs a job on one file after another, so that the pen and Cancel never wait long.

    The user is asked once about each kind of ambiguity, and the answer holds for the rest.
    """

    task: Task
    job: jobs.FileJob
    found: Callable[[Path, Any], object]
    failed: Callable[[Path, str], object]
    finished: Callable[[], object]
    most: int
    _paths: Sequence[Path] = ()
    _answers: Hints = field(default_factory=Hints)
    _declined: set[str] = field(default_factory=set)
    _series: UUID = field(default_factory=uuid4)

    def start(self, places: Sequence[Path], *, starting: Callable[[], object] = tuple) -> None:
        """`starting` is called once the places are known to hold a usable number of files."""

        def listed(listing: tuple[list[Path], list[Skipped]]) -> None:
            paths, skipped = listing
            if len(paths) > self.most:
                self.task.failed.emit(f"That is {len(paths):,} files. The most is {self.most:,}.")
            else:
                self._paths = paths
                starting()
                if skipped:
                    reasons = "\n".join(map(str, skipped[:MOST_REASONS]))
                    self.task.noticed.emit(summary_of(skipped), reasons)
                self._read(0)

        if places:
            self.task.run(jobs.list_files, places, on_result=listed)

    def _read(self, done: int) -> None:
        if done == len(self._paths):
            self.finished()
            return
        self.task.run(
            on_first_file,
            self.job,
            self._paths[done : done + FORESEEN],
            self._answers,
            self._series,
            on_result=partial(self._arrived, done),
            on_error=partial(self._skip, done),
            stage=Progress(f"Reading {done + 1:,} of {len(self._paths):,}", done, len(self._paths)),
        )

    def _arrived(self, done: int, result: Any) -> None:
        if not isinstance(result, jobs.Ambiguity):
            self.found(self._paths[done], result)
            self._read(done + 1)
        elif result.hint in self._declined:
            self._skip(done, cause_of(result.message))
        else:
            self._ask(done, result)

    def _skip(self, done: int, problem: str) -> None:
        self.failed(self._paths[done], problem)
        self._read(done + 1)

    def _ask(self, done: int, question: jobs.Ambiguity) -> None:
        def answered(accepted: int) -> None:
            if not self.task.widget.window().isVisible():
                return
            if accepted:
                self._answers = replace(self._answers, **{question.hint: asking.answer()})
            else:
                self._declined.add(question.hint)
            self._read(done)

        rest = " The answer also holds for later files with this doubt." * (len(self._paths) > 1)
        message = f"{self._paths[done].name}: {question.message}{rest}"
        asking = HintDialog(self.task.widget, message, question.hint)
        asking.finished.connect(answered)
        asking.open()


class FileIntake(QObject):
    read = Signal(object, Provenance)  # a Sample
    failed = Signal(str)
    noticed = Signal(str, str)  # as a Task's
    changed = Signal()  # `busy` did

    def __init__(self, link: EngineLink, parent: QWidget) -> None:
        super().__init__(parent)
        self.busy = False
        self._batches: deque[Sequence[Path]] = deque()
        self._task = Task(link, parent)
        self._task.failed.connect(self.failed)
        self._task.failed.connect(self._go_on)
        self._task.noticed.connect(self.noticed)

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
            FileQueue(
                self._task,
                jobs.read_file,
                found=lambda path, found: self.read.emit(found[0], Provenance(file=path.name)),
                failed=lambda path, problem: self.failed.emit(f"{path.name}: {problem}"),
                finished=self._go_on,
                most=MOST_OF_ONE_WRITER,
            ).start(self._batches.popleft())
        self.changed.emit()
