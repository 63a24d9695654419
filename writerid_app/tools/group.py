"""Sorts a folder of unlabelled samples by hand, and enrols the groups that the user names."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core.analysis.group import groups_of
from core.formats import Hints
from core.formats.spreadsheet import write_table
from core.gallery.entries import Provenance
from core.identity.embedding import Reading
from core.sample import Sample
from core.wording import counted
from writerid_app.dialogs.file_queue import FileQueue
from writerid_app.link import jobs
from writerid_app.tools import ToolContext
from writerid_app.tools.base import FolderDialog, on_paper
from writerid_app.widgets.controls import button, column, row
from writerid_app.widgets.text import as_markup, isolated, plain_label

CHECK = "Untick any sample that does not belong before you enrol the group."


@dataclass(frozen=True, eq=False)
class Member:
    path: Path
    reading: Reading
    thumbnail: bytes
    hints: Hints


class GroupDialog(FolderDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Group by hand", "Drop a folder of unlabelled samples here.")
        self.groups: list[list[Member]] = []
        self.problems: dict[Path, str] = {}
        self.list, self.samples = QListWidget(), QListWidget()
        self.list.setFixedWidth(250)
        self.list.setStyleSheet("QListWidget::item { padding: 6px }")
        self.list.currentRowChanged.connect(self._show_group)
        self.samples.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.samples.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.samples.setIconSize(QSize(*jobs.THUMBNAIL))
        self.samples.setSpacing(6)
        self.samples.itemChanged.connect(self.enable)
        self.enrol_button = button("Name and enrol this group…", self._enrol, role="primary")
        members = column((self.samples, 1), plain_label(CHECK, role="hint"))
        row(self.list, (members, 1), on=(results := QWidget()))
        self.lay_out_results(results, self.enrol_button)

    def take(self, paths: Sequence[Path]) -> None:
        members: list[Member] = []

        def starting() -> None:
            self.groups, self.problems = [], {}
            self.list.clear()
            self.begin(paths)

        def finished() -> None:
            readings = [member.reading for member in members]
            self.task.run(groups_of, readings, on_result=partial(self._show, members))

        FileQueue(
            self.task,
            jobs.read_for_grouping,
            found=lambda path, found: members.append(Member(path, *found)),
            failed=lambda path, problem: self.problems.update({path: problem}),
            finished=finished,
            most=sys.maxsize,
        ).start(paths, starting=starting)

    def chosen(self) -> list[Member]:
        """The ticked samples of the group on show."""
        shown = self.list.currentRow()
        members = self.groups[shown] if 0 <= shown < len(self.groups) else []
        ticks = (self.samples.item(n).checkState() for n in range(self.samples.count()))
        return [m for m, tick in zip(members, ticks, strict=False) if tick == Qt.CheckState.Checked]

    def enable(self) -> None:
        self.csv_button.setEnabled(bool(self.groups))
        self.enrol_button.setEnabled(bool(self.chosen()) and not self.task.busy)

    def write_csv(self, path: Path) -> None:
        rows = [[str(m.path), n, ""] for n, group in enumerate(self.groups, 1) for m in group]
        rows += [[str(file), "", problem] for file, problem in self.problems.items()]
        write_table(path, ["file", "group", "error"], rows)

    def _show(self, members: Sequence[Member], groups: list[list[int]]) -> None:
        self.groups = [[members[row] for row in rows] for rows in groups]
        for number, rows in enumerate(groups, 1):
            self.list.addItem(f"Group {number}: {counted(len(rows), 'sample')}")
        if self.problems:
            self.list.addItem(f"Unusable: {counted(len(self.problems), 'file')}")
        self.list.setCurrentRow(0)
        self.status.setText(
            f"{counted(len(members), 'sample')} in {counted(len(groups), 'group')}."
        )

    def _show_group(self, shown: int) -> None:
        self.samples.clear()
        unusable = shown >= len(self.groups)
        modes = QListWidget.ViewMode
        self.samples.setViewMode(modes.ListMode if unusable else modes.IconMode)
        self.samples.setMovement(QListWidget.Movement.Static)
        if unusable:
            self.samples.addItems([f"{self.name_of(p)}: {why}" for p, why in self.problems.items()])
        elif shown >= 0:
            for member in self.groups[shown]:
                name = self.name_of(member.path)
                short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, 240)
                item = QListWidgetItem(on_paper(member.thumbnail, jobs.THUMBNAIL), short)
                item.setToolTip(as_markup(name))
                item.setCheckState(Qt.CheckState.Checked)
                self.samples.addItem(item)
        self.enable()

    def _enrol(self) -> None:
        members, shown = self.chosen(), self.list.currentRow()
        group = self.groups[shown]

        def enrolled(name: str) -> None:
            if self.groups[shown : shown + 1] == [group]:
                self.list.item(shown).setText(f"Group {shown + 1}: enrolled as {isolated(name)}")

        def read(samples: list[Sample]) -> None:
            sources = [Provenance(file=member.path.name) for member in members]
            dialog = self.context.enrol(samples=list(zip(samples, sources, strict=True)))
            dialog.enrolled.connect(enrolled)

        self.task.run(
            jobs.read_again, [(member.path, member.hints) for member in members], on_result=read
        )
