"""Compare's dialog: opens and saves a case, and sees that nothing unsaved is lost."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QMessageBox

from core.analysis.case import Case
from core.analysis.case_file import SUFFIX, manifest_of, read_case, save_case
from core.analysis.inputs import Input
from core.errors import WriterIdError
from writerid_app.tools import REPORT, ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.tools.compare.draft import Draft
from writerid_app.tools.compare.workbench import Workbench
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button
from writerid_app.widgets.messages import attempt
from writerid_app.widgets.text import plain_label

KIND = f"WriterID cases (*{SUFFIX})"
KEEPING_MS = 700  # from a change until the draft has it, so that typing is not held up
RESTORED = "This is the case that you left unsaved. New starts another."
REMOVED = "A suspect was removed from the gallery, and so has left this case."
NOT_AT_HAND = "Some of this case's enrolled writing is not in this gallery, and is left out."


class CompareDialog(ToolDialog):
    def __init__(self, context: ToolContext, case: Case | None = None) -> None:
        """Given a `case`, it leaves any unsaved one for the next time."""
        super().__init__(context, "Compare", size=(1280, 720))
        self.file: Path | None = None
        self.bench = Workbench(self)
        self.reference = QLineEdit()
        self.examiner = QLineEdit()
        self.new_button = button("New", self.new)
        self.open_button = button("Open…", self._choose)
        self.save_button = button("Save", self.save_case)
        self.save_as_button = button("Save as…", lambda: self.save_case(anew=True))
        self.report_button = button("Report…", self.report, role="primary")
        self.open_button.setShortcut(QKeySequence.StandardKey.Open)
        self.save_button.setShortcut(QKeySequence.StandardKey.Save)
        files = self.new_button, self.open_button, self.save_button, self.save_as_button
        tools = (
            plain_label("Case id"),
            self.reference,
            plain_label(" Examiner"),
            self.examiner,
            *files,
        )
        self.lay_out((self.bench, 1), tools=tools, acts=[self.report_button])
        self.setAcceptDrops(True)
        self._draft = Draft(context.link.gallery)
        self._keeping = QTimer(self, singleShot=True, interval=KEEPING_MS)
        self._keeping.timeout.connect(self._keep)
        for field, name in ((self.reference, "Case id"), (self.examiner, "Examiner")):
            field.setAccessibleName(name)
            field.setFixedWidth(170)
            field.textEdited.connect(self._edited)
        self.bench.edited.connect(self._edited)
        self.bench.weighed.connect(self.enable)
        self.bench.renamed.connect(lambda suspect, name: self._draft.rename(suspect, name))
        context.gallery.changed.connect(self._gallery_changed)
        if case:
            self._show(case, None)
        else:
            self._begin()
        self.bench.outline.setFocus()

    @property
    def case(self) -> Case:
        return self.bench.case

    def enable(self) -> None:
        findings = self.bench.findings
        self.report_button.setEnabled(any(each.comparison for row in findings for each in row))

    def take(self, paths: Sequence[Path]) -> None:
        """What is dropped beside the two samples is a case to open, or a new suspect's writing."""
        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            self.open_case(paths[0])
        else:
            self.bench.add_suspect(paths)

    def new(self) -> None:
        if self._may_leave():
            self._draft.discard()
            self._show(Case(), None)

    def open_case(self, path: Path) -> None:
        try:
            (case := read_case(path)).link(self._draft.gallery)
        except WriterIdError as error:
            self.fail(str(error))
            return
        if self._may_leave():
            self._draft.discard()
            self._show(case, path.absolute())

    def save_case(self, *, anew: bool = False) -> bool:
        """Whether it was saved."""
        stem = self.file.stem if self.file else "case"
        path = (not anew and self.file) or choose.file_to_save(self, "Save the case", stem, KIND)
        if not path or not attempt(self, lambda: save_case(self.case, path)):
            return False
        self._draft.discard()
        self._belong_to(path, modified=False)
        self.status.setText(f"Saved {path.name}. It holds handwriting: keep it private.")
        return True

    def report(self) -> None:
        self.context.open(REPORT, self.case)

    def reject(self) -> None:
        """Closing asks nothing, unless the unsaved changes cannot be kept."""
        if self._keep() or self._may_leave():
            super().reject()

    def done(self, result: int) -> None:
        if self.isVisible():
            self._keep()
        self._keeping.stop()
        self._draft.release()
        self.bench.stop()
        super().done(result)

    def _begin(self) -> None:
        """With the case that was left unsaved, or else with the main window's writing."""
        self._show(Case(), None)
        if left := Draft.left(self.context.link.gallery):
            try:
                case, file, removed = left.restore()
            except WriterIdError as error:
                problem = f"The case that you left unsaved cannot be opened. {error}"
                self.notices.say(problem, offer=("Discard it", left.discard))
            else:
                self._draft = left
                self._show(case, file, modified=True)
                self.notices.say(f"{RESTORED} {REMOVED}" if removed > 0 else RESTORED)
                return
        if self.has_writing():
            self.bench.intake.read_window(self._start_with)

    def _start_with(self, inputs: list[Input]) -> None:
        """The user did not ask for this, so it is not yet a change that is worth keeping."""
        modified = self.isWindowModified()
        self.bench.add_questioned(inputs)
        self.setWindowModified(modified)

    def _show(self, case: Case, file: Path | None, *, modified: bool = False) -> None:
        self.notices.dismiss()
        self.status.clear()
        self.reference.setText(case.reference)
        self.examiner.setText(case.examiner)
        self.bench.open(case)
        self._belong_to(file, modified=modified)
        if any(item.missing for item in case.items):
            self.notices.say(NOT_AT_HAND)

    def _belong_to(self, file: Path | None, *, modified: bool) -> None:
        self.file = file
        self.setWindowTitle(f"{file.name}[*] – Compare" if file else "Compare[*]")
        self.setWindowModified(modified)

    def _choose(self) -> None:
        if path := choose.file_to_open(self, "Open a case", KIND):
            self.open_case(path)

    def _edited(self) -> None:
        self.case.reference, self.case.examiner = self.reference.text(), self.examiner.text()
        self.setWindowModified(True)
        self.status.clear()
        if not self._keeping.isActive():
            self._keeping.start()

    def _keep(self) -> bool:
        """Whether all is safe, in the case's file or in the draft."""
        if not self.isWindowModified():
            return True
        self._follow_gallery()  # or a writer who has just been removed would be written back
        try:
            if self.file or manifest_of(self.case) != manifest_of(Case()):
                self._draft.keep(self.case, self.file)
            else:
                self._draft.discard()
        except (OSError, WriterIdError) as error:
            self.notices.say(f"Unsaved changes cannot be kept here, so save the case. {error}")
            return False
        return True

    def _gallery_changed(self) -> None:
        if not self.isVisible():
            return
        if self.context.link.gallery == self._draft.gallery.folder:
            self._follow_gallery()
        else:  # its draft and its enrolled suspects belong to the gallery that was open
            self.reject()

    def _follow_gallery(self) -> None:
        def state() -> list[object]:
            return [
                *(each.name for each in self.case.suspects),
                *(i.input for i in self.case.items),
            ]

        before = state()
        with suppress(OSError, WriterIdError):  # the main window tells of a gallery's faults
            if self._draft.follow(self.case):
                self.notices.say(REMOVED)
                self._edited()
        if state() != before:
            self.bench.refresh()

    def _may_leave(self) -> bool:
        """Offers to save any changes. False if the user would rather stay."""
        if not self.isWindowModified():
            return True
        choices = QMessageBox.StandardButton
        offered = choices.Save | choices.Discard | choices.Cancel
        answer = QMessageBox.question(
            self, "WriterID", "Save this case first?", offered, choices.Save
        )
        return self.save_case() if answer == choices.Save else answer == choices.Discard
