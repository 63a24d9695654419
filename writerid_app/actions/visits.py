"""What is learnt from each visit: attempts for the scoreboard, and writing to keep."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.gallery.change import Added
from core.gallery.entries import Provenance
from core.sample import Sample
from writerid_app.actions.writers import WriterActions
from writerid_app.controller import Controller
from writerid_app.dialogs.pick import NameDialog
from writerid_app.link import jobs
from writerid_app.link.task import Task
from writerid_app.views.editor import SampleEditor
from writerid_app.views.feedback import FeedbackView
from writerid_app.views.status import StatusBar
from writerid_app.widgets.messages import warn
from writerid_app.widgets.text import isolated


class VisitActions(QObject):
    recorded = Signal()  # the scoreboard has changed

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        editor: SampleEditor,
        feedback: FeedbackView,
        writers: WriterActions,
        status: StatusBar,
    ) -> None:
        super().__init__(parent)
        self._parent, self._controller, self._editor = parent, controller, editor
        self._feedback, self._writers, self._status = feedback, writers, status
        self._task = Task(controller.link, parent)
        feedback.answered.connect(self._record)
        feedback.other_wanted.connect(self._ask_writer)
        feedback.withdrawn.connect(self._withdraw)
        feedback.keep_requested.connect(self._keep)
        feedback.enrol_requested.connect(partial(writers.enrol_sample, new=True))
        feedback.alone_requested.connect(editor.start_from)

    def verify_as(self) -> None:
        question = "Who do they claim to be? Everyone is tested against this name until you stop."
        names, claimed = self._controller.gallery.names, self._controller.claimed
        dialog = NameDialog(self._parent, question, action="Verify", names=names, suggested=claimed)
        if name := dialog.ask():
            self._controller.claim(name)

    def show_scoreboard(self) -> None:
        from writerid_app.dialogs.scoreboard import ScoreboardDialog

        dialog = self._parent.findChild(ScoreboardDialog)
        if dialog is None or dialog.isHidden():
            dialog = ScoreboardDialog(self._parent, self._controller.link)
            self.recorded.connect(dialog.refresh)
            self._controller.gallery.changed.connect(dialog.refresh)
        dialog.show()
        dialog.raise_()

    def _ask_writer(self) -> None:
        names = self._controller.gallery.names
        if name := NameDialog(
            self._parent, "Who really wrote this?", action="Count", names=names
        ).ask():
            self._feedback.answer(name)

    def _record(self, writer: str) -> None:
        controller = self._controller
        attempt = controller.sample(), writer, controller.claimed, controller.input_kind
        self._task.commit(
            jobs.record,
            *attempt,
            on_result=lambda _: self.recorded.emit(),
            on_error=partial(self._not_recorded, self._feedback.digest),
        )

    def _not_recorded(self, digest: str, problem: str) -> None:
        if digest == self._feedback.digest:
            self._feedback.ask_again()
        self._controller.notice.emit(problem)

    def _withdraw(self) -> None:
        self._task.commit(
            jobs.withdraw,
            self._feedback.digest,
            self._controller.claimed,
            on_result=lambda _: self.recorded.emit(),
            on_error=self._controller.notice.emit,
        )

    def _keep(self, name: str) -> None:
        writing = self._editor.sample(), self._editor.provenance()
        self._feedback.keep_button.setEnabled(False)
        self._task.commit(
            jobs.enrol_unless_doubted,
            name,
            *writing,
            on_result=partial(self._kept, name, writing),
            on_error=self._not_kept,
        )

    def _kept(self, name: str, writing: tuple[Sample, Provenance], added: Added | None) -> None:
        self._feedback.keep_button.setEnabled(True)
        if added is None:
            self._writers.enrol(name, samples=[writing]).check()
            return
        self._controller.gallery.refresh()
        days = len(added.writer.days)
        more = f", who has now written on {days} days" * (days > 1)
        self._status.report(f"Kept for {isolated(name)}{more}.")

    def _not_kept(self, problem: str) -> None:
        self._feedback.keep_button.setEnabled(True)
        warn(self._parent, problem)
