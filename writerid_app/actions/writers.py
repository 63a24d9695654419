"""Changes to the writers of the gallery in use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from core.engine import Engine
from core.gallery.change import Added
from core.wording import counted
from writerid_app import jobs
from writerid_app.dialogs.pick import NameDialog
from writerid_app.dialogs.samples import SamplesDialog
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import confirm, tell
from writerid_app.widgets.text import isolated

if TYPE_CHECKING:
    from writerid_app.window import MainWindow

ARCHIVES = "WriterID gallery (*.writerid)"


class WriterActions(QObject):
    """Those on one writer act on the first who is chosen in the list."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._gallery = window, window.session.gallery
        self._chosen = window.writers_view.chosen

    def browse(self) -> None:
        for writer in self._gallery.writers:
            if [writer.name] == self._chosen()[:1]:
                SamplesDialog(self._window, writer).open()

    def add_writing(self) -> None:
        self._window.enrol(name=self._chosen()[0])

    def enrol_sample(self, *, new: bool) -> None:
        """Take the writing on the desk to the enrolment dialog, which checks it first."""
        window, name = self._window, ""
        samples = [(window.sample(), window.desk.provenance())]
        if not new:
            verdict = window.session.verdict
            named = (verdict and verdict.writer) or ""
            question = "Whose writing is this?"
            names = self._gallery.names
            name = NameDialog(window, question, action="Add", names=names, suggested=named).ask()
        if new or name:
            window.enrol(name=name, samples=samples)

    def rename(self) -> None:
        old = self._chosen()[0]
        question = f"A new name for {isolated(old)}:"
        new = NameDialog(self._window, question, action="Rename", suggested=old).ask()
        if new and new != old:
            self.change(Engine.rename, old, new, done=f"Renamed to {isolated(new)}.")

    def merge(self) -> None:
        source = self._chosen()[0]
        question = (
            f"Who is the same person as {isolated(source)}? They get all of "
            f"{isolated(source)}'s samples and keep their own name. This cannot be undone."
        )
        others = [name for name in self._gallery.names if name != source]
        if target := NameDialog(self._window, question, action="Merge", names=others).ask():
            self.change(Engine.merge, source, target, done=f"Merged into {isolated(target)}.")

    def remove(self) -> None:
        names = self._chosen()
        who = isolated(names[0]) if len(names) == 1 else counted(len(names), "writer")
        question = f"Remove {who} and all their handwriting? This cannot be undone."
        if confirm(self._window, question, action="Remove"):
            for name in names:
                self.change(Engine.remove, name, done=f"Removed {isolated(name)}.")

    def export(self, *, everyone: bool) -> None:
        names = None if everyone else self._chosen()
        who = counted(len(names or self._gallery.writers), "writer")

        def summary(notes: Sequence[str]) -> str:
            if notes:
                self._window.notices.say(f"Left out: {counted(len(notes), 'sample')}. {notes[0]}")
            return f"Exported {who}."

        if path := choose.file_to_save(self._window, f"Export {who}", "writers", ARCHIVES):
            self._window.status.showMessage(f"Exporting {who}…")
            self.change(jobs.export_writers, path, names, done=summary)

    def import_(self) -> None:
        def summary(added: Sequence[Added]) -> str:
            samples = counted(sum(each.new for each in added), "new sample")
            return f"Imported {samples} of {counted(len(added), 'writer')}."

        if path := choose.file_to_open(self._window, "Import writers", ARCHIVES):
            self._window.status.showMessage(f"Importing {path.name}…")
            self.change(jobs.import_writers, path, done=summary)

    def change(
        self, job: Callable[..., Any], *arguments: Any, done: str | Callable[[Any], str]
    ) -> None:
        """Run a job that changes the gallery, and report `done`, or what it makes of the result."""

        def finished(result: Any) -> None:
            self._gallery.refresh()
            self._window.status.report(done if isinstance(done, str) else done(result))

        self._window.link.request(job, *arguments, on_result=finished, on_error=self._failed)

    def _failed(self, message: str) -> None:
        self._window.status.clearMessage()
        tell(self._window, message)
