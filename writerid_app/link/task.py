"""Runs a dialog's jobs in the engine's process.

A job is a module-level function, `job(engine, *args)`, in a module that imports neither Qt nor
torch. One that has a `listener` parameter reports its progress there, and can be stopped midway.
"""

from collections.abc import Callable, Iterable
from functools import partial
from inspect import signature
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.progress import Progress
from writerid_app.link.engine_link import EngineLink, PendingCall

Job = Callable[..., Any]
Slot = Callable[[Any], object]


class Task(QObject):
    """A dialog's work: one job in the foreground, and any number of queries behind it."""

    progressed = Signal(object)  # a Progress, or None once the job is over
    changed = Signal()  # a job has begun, or has ended and its answer has been dealt with
    failed = Signal(str)  # the error of a job that has no `on_error`
    noticed = Signal(str, str)  # something to tell that is no failure, and its details

    def __init__(self, link: EngineLink, widget: QWidget) -> None:
        super().__init__(widget)
        self._link, self.widget = link, widget
        self._call: PendingCall | None = None
        self._asked: WeakSet[PendingCall] = WeakSet()
        self.destroyed.connect(partial(_cancel, self._asked))  # a deleted dialog takes no answer

    @property
    def busy(self) -> bool:
        return self._call is not None

    def run(
        self,
        job: Job,
        *args: Any,
        on_result: Slot,
        on_error: Slot | None = None,
        stage: Progress | None = None,
    ) -> None:
        """Runs a job in place of the last one. `stage` is shown instead of its own progress."""
        if self._call:
            self._call.cancel()
        reports = "listener" in signature(job).parameters
        self._call = self._link.request(
            job,
            *args,
            on_result=partial(self._end, on_result),
            on_error=partial(self._end, on_error or self.failed.emit),
            on_progress=(lambda now: self.progressed.emit(stage or now)) if reports else None,
        )
        self._asked.add(self._call)
        self.progressed.emit(stage or Progress("Reading the writing", 0, 0))
        self.changed.emit()

    def query(self, key: str, job: Job, *args: Any, on_result: Slot) -> None:
        """Runs a quick job that changes nothing, in place of a waiting one with the same key."""
        self._asked.add(
            self._link.request(job, *args, key=key, on_result=on_result, on_error=self.failed.emit)
        )

    def commit(self, job: Job, *args: Any, on_result: Slot, on_error: Slot) -> None:
        """Runs a job that must finish, such as a change to the gallery. Nothing cancels it."""
        self._link.request(job, *args, on_result=on_result, on_error=on_error)

    def cancel_query(self, key: str) -> None:
        self._link.cancel_all(key)

    def cancel(self) -> None:
        """Cancels the foreground job and every query."""
        _cancel(self._asked)
        self._end(lambda _: None, None)

    def _end(self, slot: Slot, answer: Any) -> None:
        self._call = None
        self.progressed.emit(None)
        slot(answer)
        self.changed.emit()


def _cancel(calls: Iterable[PendingCall], *_: object) -> None:
    for call in list(calls):
        call.cancel()
