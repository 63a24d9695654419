"""Costly questions about a verdict, which must never hold up the next one."""

from collections.abc import Callable
from typing import Any

from core.progress import Progress
from writerid_app.controller import Controller


class IdleQuestion:
    """Runs one kind of job only while the pen rests, and stops it when the pen moves again."""

    def __init__(self, controller: Controller, job: Callable[..., Any]) -> None:
        self._controller, self._job, self._key = controller, job, job.__name__
        self._subject: object = None

    def ask(
        self, subject: object, *args: Any, on_result: Callable[[Any], object], **how: Any
    ) -> None:
        """Asks, unless it already has about this `subject`."""
        controller = self._controller
        if controller.settled and subject != self._subject:
            self.withdraw()
            self._subject = subject
            controller.link.request(
                self._job,
                *args,
                input_kind=controller.input_kind,
                key=self._key,
                on_result=on_result,
                on_progress=self._give_way,
                **how,
            )

    def withdraw(self) -> None:
        self._controller.link.cancel_all(self._key)
        self._subject = None

    def _give_way(self, progress: Progress) -> None:
        if not self._controller.settled:
            self.withdraw()
