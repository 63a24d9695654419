"""Changes to the writers of the gallery in use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.engine import Engine
from core.gallery.change import Added
from core.gallery.entries import Provenance
from core.sample import Sample
from core.wording import counted
from writerid_app.controller import Controller
from writerid_app.dialogs.pick import NameDialog
from writerid_app.dialogs.samples import SamplesDialog
from writerid_app.link import jobs
from writerid_app.link.task import Task
from writerid_app.views.editor import SampleEditor
from writerid_app.views.status import StatusBar
from writerid_app.views.writers import WritersView
from writerid_app.widgets import choose
from writerid_app.widgets.messages import confirm, warn
from writerid_app.widgets.text import isolated

if TYPE_CHECKING:
    from writerid_app.enrolment.dialog import EnrolDialog

ARCHIVES = "WriterID gallery (*.writerid)"


class WriterActions(QObject):
    """Enrols and changes writers. An action on one writer takes the first who is selected."""

    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        editor: SampleEditor,
        view: WritersView,
        status: StatusBar,
    ) -> None:
        super().__init__(parent)
        self._parent, self._controller, self._editor = parent, controller, editor
        self._gallery, self._chosen, self._status = controller.gallery, view.chosen, status
        self._task = Task(controller.link, parent)

    def enrol(
        self, name: str = "", *, samples: Sequence[tuple[Sample, Provenance]] = ()
    ) -> "EnrolDialog":
        from writerid_app.enrolment.dialog import EnrolDialog

        dialog = EnrolDialog(self._controller.link, self._parent, name=name, samples=samples)
        dialog.enrolled.connect(self._gallery.refresh)
        self._gallery.changed.connect(dialog.follow_gallery)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def browse(self) -> None:
        for writer in self._gallery.writers:
            if [writer.name] == self._chosen()[:1]:
                dialog = SamplesDialog(self._parent, self._controller.link, self._gallery, writer)
                dialog.open_requested.connect(self._editor.open)
                dialog.writing_requested.connect(self.enrol)
                dialog.change_requested.connect(self.change)
                dialog.open()

    def enrol_sample(self, *, new: bool) -> None:
        """Takes the writing on show to the enrolment dialog, which checks it first."""
        parent, name = self._parent, ""
        samples = [(self._editor.sample(), self._editor.provenance())]
        if not new:
            verdict = self._controller.verdict
            named = (verdict and verdict.writer) or ""
            question = "Whose writing is this?"
            names = self._gallery.names
            name = NameDialog(parent, question, action="Add", names=names, suggested=named).ask()
        if new or name:
            self.enrol(name, samples=samples)

    def rename(self) -> None:
        old = self._chosen()[0]
        question = f"A new name for {isolated(old)}:"
        new = NameDialog(self._parent, question, action="Rename", suggested=old).ask()
        if new and new != old:
            self.change(Engine.rename, (old, new), f"Renamed to {isolated(new)}.")

    def merge(self) -> None:
        source = self._chosen()[0]
        question = (
            f"Who is the same person as {isolated(source)}? They get all of "
            f"{isolated(source)}'s samples and keep their own name. This cannot be undone."
        )
        others = [name for name in self._gallery.names if name != source]
        if target := NameDialog(self._parent, question, action="Merge", names=others).ask():
            self.change(Engine.merge, (source, target), f"Merged into {isolated(target)}.")

    def remove(self) -> None:
        names = self._chosen()
        who = isolated(names[0]) if len(names) == 1 else counted(len(names), "writer")
        question = f"Remove {who} and all their handwriting? This cannot be undone."
        if confirm(self._parent, question, action="Remove"):
            for name in names:
                self.change(Engine.remove, (name,), f"Removed {isolated(name)}.")

    def export(self, *, everyone: bool) -> None:
        names = None if everyone else self._chosen()
        who = counted(len(names or self._gallery.writers), "writer")

        def summary(notes: Sequence[str]) -> str:
            if notes:
                self._controller.notice.emit(
                    f"Left out: {counted(len(notes), 'sample')}. {notes[0]}"
                )
            return f"Exported {who}."

        if path := choose.file_to_save(self._parent, f"Export {who}", "writers", ARCHIVES):
            self._status.showMessage(f"Exporting {who}…")
            self.change(jobs.export_writers, (path, names), summary)

    def import_(self) -> None:
        def summary(added: Sequence[Added]) -> str:
            samples = counted(sum(each.new for each in added), "new sample")
            return f"Imported {samples} of {counted(len(added), 'writer')}."

        if path := choose.file_to_open(self._parent, "Import writers", ARCHIVES):
            self._status.showMessage(f"Importing {path.name}…")
            self.change(jobs.import_writers, (path,), summary)

    def change(
        self, job: Callable[..., Any], arguments: Sequence[Any], done: str | Callable[[Any], str]
    ) -> None:
        """Run a job that changes the gallery, and report `done`, or what it makes of the result."""

        def finished(result: Any) -> None:
            self._gallery.refresh()
            self._status.report(done if isinstance(done, str) else done(result))

        self._task.commit(job, *arguments, on_result=finished, on_error=self._failed)

    def _failed(self, message: str) -> None:
        self._status.clearMessage()
        warn(self._parent, message)
