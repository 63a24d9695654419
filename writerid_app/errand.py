"""A dialog's work in the engine: one job at a time, which it can cancel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.progress import Progress
from writerid_app.link import EngineLink, Ticket


class Errand(QObject):
    """Asking for more cancels what was being done."""

    progressed = Signal(object)  # a Progress, or None once the job is over
    changed = Signal()  # a job has begun, or has ended and its answer has been dealt with
    failed = Signal(str)  # a problem that the asker had no `otherwise` for

    def __init__(self, link: EngineLink, widget: QWidget) -> None:
        super().__init__(widget)
        self._link, self.widget = link, widget
        self._ticket: Ticket | None = None

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def ask(
        self,
        job: Callable[..., Any],
        *args: Any,
        then: Callable[[Any], object],
        otherwise: Callable[[str], object] | None = None,
        stage: Progress | None = None,
    ) -> None:
        """Run a job that takes a listener. `stage` is shown in place of its own progress."""
        if self._ticket:
            self._ticket.cancel()
        self._ticket = self._link.request(
            job,
            *args,
            on_result=partial(self._end, then),
            on_error=partial(self._end, otherwise or self.failed.emit),
            on_progress=lambda progress: self.progressed.emit(stage or progress),
        )
        self.progressed.emit(stage or Progress("Reading the writing", 0, 0))
        self.changed.emit()

    def stop(self) -> None:
        if self._ticket:
            self._ticket.cancel()
        self._ticket = None
        self.progressed.emit(None)
        self.changed.emit()

    def _end(self, act: Callable[[Any], object], answer: Any) -> None:
        self._ticket = None
        self.progressed.emit(None)
        act(answer)
        self.changed.emit()
