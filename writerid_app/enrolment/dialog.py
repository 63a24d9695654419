"""Guided enrolment: a name, some writing, a check, and then the next person."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from core.engine import Engine
from core.errors import WriterIdError
from core.gallery.change import Added
from core.gallery.entries import Provenance, WriterEntry
from core.gallery.gallery import Gallery
from core.identity.enrolment import EnrolmentCheck
from core.sample import Sample
from core.wording import counted
from writerid_app.enrolment.check import CheckPage
from writerid_app.enrolment.draft import Draft, Piece
from writerid_app.enrolment.name import NamePage
from writerid_app.enrolment.writing import WritingPage
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.jobs import check_usable
from writerid_app.link.task import Task
from writerid_app.widgets import choose
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.controls import column, row
from writerid_app.widgets.messages import NoticeBar, confirm
from writerid_app.widgets.text import ElidedLabel, isolated, plain_label


class EnrolDialog(QDialog):
    """Enrols one person after another. Nobody is stored until an Enrol button is pressed."""

    enrolled = Signal(str)

    def __init__(
        self,
        link: EngineLink,
        parent: QWidget | None = None,
        *,
        name: str = "",
        samples: Sequence[tuple[Sample, Provenance]] = (),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Enrol a writer")
        self.setAcceptDrops(True)
        self._link, self._task = link, Task(link, self)
        self._storing = False
        self._sound: list[Piece] = []  # those that passed the check
        self._writers: dict[str, WriterEntry] = {}
        self.draft: Draft
        self.title, self.step = ElidedLabel(role="title"), plain_label(role="hint")
        self.notices = NoticeBar()
        self.naming, self.writing, self.checking = NamePage(), WritingPage(link), CheckPage()
        self.canvas = self.writing.canvas
        self.pages = QStackedWidget()
        for page in (self.naming, self.writing, self.checking):
            self.pages.addWidget(page)
        header = row((self.title, 1), self.step)
        column(header, self.notices, (self.pages, 1), on=self, margin=18).setSpacing(10)
        self.resize(self.screen().availableSize().boundedTo(QSize(1240, 660)))
        self._connect()

        interrupted = None if samples else Draft.interrupted(link.gallery, name)
        self._begin(interrupted, name)
        for sample, provenance in samples:
            self.writing.add(sample, provenance)
        if interrupted:
            whose = isolated(self.naming.name)
            notice = f"This is the unfinished enrolment of {whose}. Their writing was kept."
            self.notices.say(notice, offer=("Discard it", self._start_afresh))
        if name or (interrupted and interrupted.name):
            self._write()

    def add_files(self, paths: Sequence[Path]) -> None:
        """Ink files and scans, or folders of them. One that cannot be read is reported."""
        self._write()
        self.writing.files.add(paths)

    def follow_gallery(self) -> None:
        """Keeps up with a command or another window that renames, merges or removes this writer."""
        owner = self.draft.attachment.owner()
        if self._storing or owner == self.draft.name or not self.draft.folder.parent.exists():
            return
        if owner:
            self._ask_name(owner)
            self._write()
        else:
            self._discard()
            self._begin()
            self.notices.say("That writer has been removed, and their unfinished enrolment too.")

    def reject(self) -> None:
        if self._task.busy:
            self._write()
        elif not self._storing and self._may_discard():
            self._discard()
            super().reject()

    def done(self, result: int) -> None:
        self._stop()
        self.draft.release()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        open_to_files = self.pages.currentWidget() is not self.checking and bool(self.naming.name)
        event.setAccepted(open_to_files and bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_files(dropped_paths(event))

    def _connect(self) -> None:
        self._task.progressed.connect(self.checking.progress)
        self.naming.chosen.connect(self._write)
        for renaming in (self.writing.renaming, self.checking.renaming):
            renaming.connect(lambda: self._ask_name(self.naming.name))
        self.writing.failed.connect(self.notices.say)
        self.writing.files.noticed.connect(self.notices.say)
        self.writing.finished.connect(self.check)
        self.checking.going_back.connect(self._write)
        self.checking.enrolling.connect(self._store)
        self.checking.leaving_out.connect(self._leave_out)
        self.checking.adopting.connect(self._adopt)
        for page in (self.naming, self.writing):
            page.files_wanted.connect(self._choose_files)
            page.left.connect(self.reject)

    def _begin(self, draft: Draft | None = None, name: str = "") -> None:
        self.draft = draft or Draft.fresh(self._link.gallery)
        self.writing.take(self.draft)
        self._ask_name(name or self.draft.name)

    def _show(self, page: QWidget, title: str) -> None:
        self.pages.setCurrentWidget(page)
        self.title.setText(title)
        self.step.setText(f"Step {self.pages.currentIndex() + 1} of {self.pages.count()}")

    def _ask_name(self, name: str) -> None:
        try:
            writers = Gallery(self._link.gallery).snapshot().writers
        except (WriterIdError, OSError) as error:
            self.notices.say(str(error))
            writers = ()
        self._writers = {writer.name: writer for writer in writers}
        self._show(self.naming, "Who is writing?")
        self.naming.ask(name, self._writers)

    def _write(self) -> None:
        self._task.cancel()
        name = self.naming.name
        if self.draft.name != name:
            self.notices.dismiss()
        self.draft.give_to(name)
        samples = len(self._writers[name].samples) if name in self._writers else 0
        self.writing.write_as(name, samples=samples)
        self._show(self.writing, f"{'Adding to' if samples else 'Enrolling'} {isolated(name)}")

    def _choose_files(self) -> None:
        if paths := choose.samples_to_open(self, "Choose this person's writing"):
            self.add_files(paths)

    def check(self) -> None:
        """Goes on to the check, with the writing that there is."""
        name, pieces = self.naming.name, list(self.draft.pieces)
        self.notices.dismiss()
        self._show(self.checking, f"Checking {isolated(name)}")
        self._task.run(
            check_usable,
            name,
            [piece.sample for piece in pieces],
            on_result=partial(self._checked, pieces),
            on_error=partial(self.checking.fail, can_retry=False),
        )
        self.checking.begin(pieces)

    def _checked(self, pieces: list[Piece], found: tuple[list[str], EnrolmentCheck | None]) -> None:
        problems, check = found
        for piece, problem in zip(pieces, problems, strict=True):
            piece.problem = problem
        self._sound = [piece for piece in pieces if not piece.problem]
        writer = self._writers.get(self.naming.name)
        self.checking.report(self.naming.name, pieces, check, writer.input_kinds if writer else ())

    def _adopt(self, name: str) -> None:
        self._ask_name(name)
        self._write()
        self.check()

    def _leave_out(self, pieces: list[Piece]) -> None:
        self.writing.remove(*pieces)
        self.check()

    def _store(self, another: bool) -> None:
        self._storing = True
        self.checking.work("Saving to the gallery…", can_cancel=False)
        self._task.commit(
            Engine.enrol,
            self.naming.name,
            [(piece.sample, piece.provenance) for piece in self._sound],
            on_result=partial(self._stored, another),
            on_error=self._not_stored,
        )

    def _stored(self, another: bool, added: Added) -> None:
        self._storing = False
        self._discard()
        self.enrolled.emit(added.writer.name)
        if not another:
            self.accept()
            return
        self._begin()
        self.naming.close_button.setText("Close")
        samples = counted(len(added.writer.samples), "sample")
        self.notices.say(f"{isolated(added.writer.name)} is enrolled, with {samples}. Who is next?")

    def _not_stored(self, problem: str) -> None:
        self._storing = False
        self.checking.fail(problem, can_retry=True)

    def _may_discard(self) -> bool:
        if not self.draft.pieces and not len(self.canvas.page):
            return True
        return confirm(self, "This writing has not been enrolled. Discard it?", action="Discard")

    def _start_afresh(self) -> None:
        if self._may_discard():
            self._discard()
            self._begin()

    def _discard(self) -> None:
        self._stop()
        self.writing.copybook.wipe()
        self.draft.discard()

    def _stop(self) -> None:
        self._task.cancel()
        self.writing.stop()
