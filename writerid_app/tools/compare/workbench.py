"""Shows a case and lets the user change it: its outline, two samples side by side, the findings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton, QSplitter, QTabWidget, QWidget

from core.analysis.case import Case, Finding, Item, Suspect, weigh
from core.analysis.inputs import Input
from core.analysis.likeness import Likeness, likeness_of
from core.errors import WriterIdError
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name
from core.progress import Progress
from core.scan.scan import Scan
from writerid_app.dialogs.pick import NameDialog
from writerid_app.link.task import Task
from writerid_app.tools.base import ToolDialog
from writerid_app.tools.compare.findings import FindingView, LikenessViews, RatioTable
from writerid_app.tools.compare.outline import Outline, Part
from writerid_app.tools.sample_panel import Intake, Receiver, SamplePanel
from writerid_app.widgets import choose
from writerid_app.widgets.controls import Card, button, column, row
from writerid_app.widgets.messages import attempt, confirm
from writerid_app.widgets.text import ElidedLabel, isolated, plain_label

WAITING = "Give a questioned item, and a suspect's known writing from files or the gallery."
OUTLINE_WIDTH = 236  # pixels
HEIGHTS = (360, 240)  # of the samples, and of the findings


class Workbench(QSplitter):
    edited = Signal()  # the case was changed
    weighed = Signal()  # `findings` came or went
    renamed = Signal(object, str)  # a suspect, and the name to give them

    def __init__(self, dialog: ToolDialog) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._context, self.intake = dialog.context, Intake(dialog)
        self.case, self.findings = Case(), list[list[Finding]]()  # none while they are awaited
        self.item: Item | None = None  # the questioned one on show
        self.suspect: Suspect | None = None
        self.sample: Item | None = None  # the known one on show
        self.part: Part | None = None  # what is renamed, removed or noted on
        self._likeness: Likeness | None = None
        self._explained: Finding | None = None  # the finding that the likeness is for
        self._weighing = Task(dialog.context.link, self)  # apart from the reading of files
        self._weighing.progressed.connect(self._show_progress)
        self._weighing.failed.connect(dialog.status.setText)
        self.addWidget(self._make_samples())
        self.addWidget(self._make_findings())
        self.setSizes(HEIGHTS)

    @property
    def finding(self) -> Finding | None:
        """That of the item and the suspect on show."""
        if not (self.findings and self.item and self.suspect):
            return None
        return self.findings[self.case.questioned.index(self.item)][self._column]

    @property
    def _column(self) -> int:
        return self.case.suspects.index(self.suspect) if self.suspect else -1

    def open(self, case: Case) -> None:
        self.intake.stop()
        self.case = case
        _fill(self.case_notes, case.notes)
        self.refresh()

    def refresh(self) -> None:
        """Shows the case as it now is, and weighs it anew."""
        self.stop()
        self.findings = []
        self.outline.show_case(self.case)
        self.table.show_case(self.case, ())
        self._show()
        if self.case.questioned and any(suspect.known for suspect in self.case.suspects):
            self._weighing.run(weigh, self.case, on_result=self._take, on_error=self.summary.say)
        else:
            self.summary.say(WAITING)
        self.weighed.emit()

    def stop(self) -> None:
        self._weighing.cancel()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and vars(self).get("_likeness"):
            self.likeness.show(self._likeness)  # in the new theme's colours
        super().changeEvent(event)

    def add_questioned(self, inputs: Sequence[Input]) -> None:
        self.case.add_questioned(inputs)
        self.item = self.part = self.case.questioned[-1]
        self._changed()

    def add_suspect(self, paths: Sequence[Path]) -> None:
        """From files. One who comes from a folder is named after it."""
        name = paths[0].name if len(paths) == 1 and paths[0].is_dir() else ""
        self.intake.read(paths, lambda inputs: self._add_known(self.case.add_suspect(name), inputs))

    def _make_samples(self) -> QWidget:
        self.outline = Outline()
        self.outline.chosen.connect(self._choose)
        self.outline.renaming.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        menu = QMenu(self)
        menu.addAction(
            "From files…", lambda: self.add_suspect(choose.samples_to_open(self, "Open"))
        )
        menu.addAction("From a folder…", self._add_folder)
        self.enrolled_action = menu.addAction("From the gallery…", self._add_enrolled)
        menu.aboutToShow.connect(
            lambda: self.enrolled_action.setEnabled(bool(self._context.gallery.writers))
        )
        self.suspect_button = QPushButton("Add a suspect", autoDefault=False)
        self.suspect_button.setMenu(menu)
        self.rename_button = button("Rename…", self._rename)
        self.remove_button = button("Remove", self._remove, tip="Take it out of this case")
        buttons = self.suspect_button, row(self.rename_button, self.remove_button)
        column((self.outline, 1), *buttons, on=(card := Card()), margin=8)
        card.setFixedWidth(OUTLINE_WIDTH)
        hints = "Drop the writing in doubt here.", "Drop a suspect's known writing here."
        self.questioned = SamplePanel(
            self.intake, "Questioned", hints[0], lambda: self.add_questioned, several=True
        )
        self.known = SamplePanel(self.intake, "Known", hints[1], self._to_suspect, several=True)
        self.questioned.view.boxed.connect(lambda scan: self._boxed(self.item, scan))
        self.known.view.boxed.connect(lambda scan: self._boxed(self.sample, scan))
        row(card, (self.questioned, 1), (self.known, 1), on=(samples := QWidget()))
        return samples

    def _make_findings(self) -> QWidget:
        self.table, self.summary = RatioTable(), FindingView()
        self.likeness = LikenessViews()
        self.table.chosen.connect(self._choose_cell)
        self.likeness.letters.pointed.connect(self._mark)
        self.likeness.letters.clicked.connect(self._turn_to)
        self.case_notes, self.note = QPlainTextEdit(), QPlainTextEdit()
        self.note_title = ElidedLabel(role="hint")
        for box, name in ((self.case_notes, "Notes on the case"), (self.note, "Note")):
            box.setAccessibleName(name)
            box.setTabChangesFocus(True)
            box.textChanged.connect(self._noted)
        on_case = column(plain_label("On the case: the question, and what is assumed", role="hint"))
        on_case.addWidget(self.case_notes)
        row(
            (on_case, 1), (column(self.note_title, self.note), 1), on=(notes := QWidget()), margin=4
        )
        self.tabs = QTabWidget()
        self.tabs.addTab(self.summary, "Finding")
        self.tabs.addTab(self.likeness.shapes, "Same shapes")
        self.tabs.addTab(self.likeness.traits, "Traits")
        self.tabs.addTab(notes, "Notes")
        ratios = column(plain_label("Likelihood ratios", role="heading"), self.table)
        row((ratios, 3), (self.tabs, 5), on=(card := Card()), margin=8).setSpacing(14)
        return card

    # Changing the case

    def _changed(self) -> None:
        self.refresh()
        self.edited.emit()

    def _to_suspect(self) -> Receiver:
        """Files go to the suspect who was on show when they were given, not when they are read."""
        return partial(self._add_known, self.suspect)

    def _add_known(self, suspect: Suspect | None, inputs: Sequence[Input]) -> None:
        if suspect is None or suspect not in self.case.suspects:
            suspect = (self.suspect if suspect is None else None) or self.case.add_suspect()
        self.case.add_known(suspect, inputs)
        self.suspect, self.sample = suspect, suspect.known[-1]
        self.part = self.sample
        self._changed()

    def _add_folder(self) -> None:
        if folder := choose.folder(self, "One person's known writing"):
            self.add_suspect([folder])

    def _add_enrolled(self) -> None:
        present = {suspect.name for suspect in self.case.suspects if suspect.writer_id}
        names = [name for name in self._context.gallery.names if name not in present]
        name = NameDialog(self, "Which enrolled writer?", action="Add", names=names).ask()
        gallery = Gallery(self._context.link.gallery)
        if name and attempt(self, lambda: self.case.add_enrolled(gallery, name)):
            self.suspect = self.part = self.case.suspects[-1]
            self._changed()

    def _boxed(self, item: Item | None, scan: Scan) -> None:
        if item:
            item.input = replace(item.input, sample=scan)
            self._changed()

    def _rename(self) -> None:
        if (part := self.part) is None or not self.rename_button.isEnabled():
            return
        question = "The item's id:" if isinstance(part, Item) else "The suspect's name:"
        typed = NameDialog(self, question, action="Rename", suggested=_title_of(part)).ask()

        def rename() -> None:
            others = self.case.items if isinstance(part, Item) else self.case.suspects
            name = clean_name(typed)
            if any(_title_of(other) == name and other is not part for other in others):
                raise WriterIdError(f"This case already has {name}.")
            if isinstance(part, Item):
                part.label = name
            else:
                self.renamed.emit(part, name)

        if typed and attempt(self, rename):
            self._changed()

    def _remove(self) -> None:
        if (part := self.part) is None:
            return
        items = [part] if isinstance(part, Item) else part.known
        # Ask only where adding the file again would not bring it all back.
        lost = any(i.note or any(i.choices) or not (i.input.sha256 or i.enrolled) for i in items)
        question = f"Remove {isolated(_title_of(part))} from the case, with any notes and boxes?"
        if (lost or part.note or len(items) > 1) and not confirm(self, question, action="Remove"):
            return
        case = self.case
        case.questioned = [item for item in case.questioned if item is not part]
        case.suspects = [suspect for suspect in case.suspects if suspect is not part]
        for suspect in case.suspects:
            suspect.known = [item for item in suspect.known if item is not part]
        self._changed()

    def _noted(self) -> None:
        self.case.notes = self.case_notes.toPlainText()
        if self.part:
            self.part.note = self.note.toPlainText()
        self.edited.emit()

    # Showing it

    def _choose(self, part: Part) -> None:
        self.part = part
        if isinstance(part, Suspect):
            self.suspect = part
        elif part in self.case.questioned:
            self.item = part
        else:
            self.sample = part
            self.suspect = next(each for each in self.case.suspects if part in each.known)
        self._show()

    def _choose_cell(self, item: int, suspect: int) -> None:
        self.item = self.case.questioned[item]
        self._choose(self.case.suspects[suspect])

    def _take(self, findings: list[list[Finding]]) -> None:
        self.findings = findings
        self.table.show_case(self.case, findings)
        self._show()
        self.weighed.emit()

    def _show(self) -> None:
        """Brings every pane in line with what is chosen, after choosing anew for what has gone."""
        case = self.case
        if self.item not in case.questioned:
            self.item = next(iter(case.questioned), None)
        if self.suspect not in case.suspects:
            self.suspect = next(iter(case.suspects), None)
        known = self.suspect.known if self.suspect else []
        if self.sample not in known:
            self.sample = next(iter(self._compared() or known), None)
        if self.part not in (*case.items, *case.suspects):
            self.part = self.item or self.suspect
        whose = f"{isolated(self.suspect.title)}, " if self.suspect else ""
        for panel, item, lead in (
            (self.questioned, self.item, ""),
            (self.known, self.sample, whose),
        ):
            caption = (
                f"{lead}{isolated(item.label)}: {isolated(item.input.name)}" if item else lead[:-2]
            )
            panel.show_sample(item.input.sample if item and not item.missing else None, caption)
        self.outline.choose(self.part)
        self.table.choose(case.questioned.index(self.item) if self.item else -1, self._column)
        enrolled = isinstance(self.part, Suspect) and bool(self.part.writer_id)
        self.rename_button.setEnabled(self.part is not None and not enrolled)
        for widget in (self.remove_button, self.note):
            widget.setEnabled(self.part is not None)
        self.note_title.setText(f"On {isolated(_title_of(self.part))}" if self.part else "")
        _fill(self.note, self.part.note if self.part else "")
        self._show_finding()

    def _show_finding(self) -> None:
        if (finding := self.finding) is not self._explained:
            self._weighing.cancel_query("likeness")
            self._explained, self._likeness = finding, None
            self.likeness.show(None)
            if finding and finding.comparison and self.item and self.suspect:
                title = f"{isolated(self.item.label)} against {isolated(self.suspect.title)}"
                self.summary.show_comparison(title, finding.comparison)
                sides = self.item.input.sample, [item.input.sample for item in self._compared()]
                self._weighing.query("likeness", likeness_of, *sides, on_result=self._show_likeness)
            elif finding:
                self.summary.say(finding.problem)
        self._mark(None)

    def _compared(self) -> list[Item]:
        """The known samples that went into the finding on show."""
        finding, suspect = self.finding, self.suspect
        return (
            [suspect.known[position] for position in finding.known] if finding and suspect else []
        )

    def _show_progress(self, progress: Progress | None) -> None:
        if progress:
            count = f", {progress.done + 1} of {progress.total}" * (progress.total > 1)
            self.summary.say(f"{progress.stage}{count}…")

    def _show_likeness(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self.likeness.show(likeness)
        self._mark(None)

    def _mark(self, pointed: int | None) -> None:
        """Colours the matched shapes in both samples, or only the pair that is pointed at."""
        shapes, known = self._likeness.shapes if self._likeness else [], self._compared()
        pairs = [(same, rank) for rank, same in enumerate(shapes) if pointed in (None, rank)]
        self.likeness.letters.mark(() if pointed is None else (pointed,))
        self.questioned.view.mark([(same.questioned.window, rank) for same, rank in pairs])
        self.known.view.mark(
            [
                (match.window, rank)
                for same, rank in pairs
                if (match := same.known[0]) and known[match.source] is self.sample
            ]
        )

    def _turn_to(self, rank: int | None) -> None:
        if rank is None or self._likeness is None:
            return
        same = self._likeness.shapes[rank]
        if match := same.known[0]:
            self._choose(self._compared()[match.source])
            self.questioned.view.turn_to(same.questioned.around)
            self.known.view.turn_to(match.around)


def _title_of(part: Part) -> str:
    return part.label if isinstance(part, Item) else part.title


def _fill(box: QPlainTextEdit, text: str) -> None:
    """Without its counting as an edit, and without moving the cursor if nothing differs."""
    if box.toPlainText() != text:
        box.blockSignals(True)
        box.setPlainText(text)
        box.blockSignals(False)
