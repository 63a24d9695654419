"""A card that holds the samples on one side of an analysis."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox

from core.analysis.inputs import Input
from core.scan.scan import Scan
from writerid_app.dialogs.walk import Walk
from writerid_app.tools import jobs
from writerid_app.tools.base import ToolDialog
from writerid_app.tools.sample_view import Mark, SampleView
from writerid_app.widgets import choose
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.parts import Card, button, column, row
from writerid_app.widgets.text import plain_label

MOST_KNOWN = 50


class Side(Card):
    changed = Signal()

    def __init__(self, dialog: ToolDialog, title: str, hint: str, *, several: bool) -> None:
        super().__init__()
        self._dialog, self._several = dialog, several
        self.inputs: list[Input] = []
        self._marks: list[list[Mark]] = []
        self.view, self.names = SampleView(hint), QComboBox()
        self.names.setAccessibleName(f"{title} samples")
        self.names.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.names.currentIndexChanged.connect(self._show)
        self.view.boxed.connect(self._boxed)
        self.open_button = button("Add…" if several else "Open…", self._choose)
        self.window_button = button(
            "From the window", self.take_window, tip="Use the writing that the main window shows"
        )
        self.remove_button = button("Remove", self._remove)
        buttons = self.open_button, self.window_button, self.remove_button
        header = row(plain_label(title, role="heading"), (self.names, 1), *buttons)
        column(header, (self.view, 1), on=self, margin=8)
        self.remove_button.setVisible(several)
        self.setAcceptDrops(True)
        self._show()

    def take(self, paths: Sequence[Path]) -> None:
        found: list[Input] = []
        problems: list[str] = []

        def finished() -> None:
            self.add(*found)
            if problems:
                self._dialog.fail("\n".join(problems[:8]))

        Walk(
            self._dialog.task,
            jobs.open_input,
            found=lambda _, each: found.append(each),
            failed=lambda path, problem: problems.append(f"{path.name}: {problem}"),
            finished=finished,
            most=MOST_KNOWN if self._several else 1,
        ).start(paths)

    def take_window(self) -> None:
        self._dialog.take_writing(self.add)

    def add(self, *inputs: Input) -> None:
        if inputs and not self._several:
            self.inputs.clear()
            self.names.clear()
        self.inputs += inputs
        self.names.addItems([each.name for each in inputs])
        self.names.setCurrentIndex(len(self.inputs) - 1)
        self.changed.emit()

    def mark(self, marks: list[list[Mark]]) -> None:
        """For each sample in turn."""
        self._marks, shown = marks, self.names.currentIndex()
        self.view.mark(marks[shown] if 0 <= shown < len(marks) else ())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(dropped_paths(event))

    def _choose(self) -> None:
        self.take(choose.samples_to_open(self, "Open"))

    def _remove(self) -> None:
        self._marks, shown = [], self.names.currentIndex()
        del self.inputs[shown]
        self.names.removeItem(shown)
        self._show()
        self.changed.emit()

    def _boxed(self, scan: Scan) -> None:
        shown = self.names.currentIndex()
        self.inputs[shown] = replace(self.inputs[shown], sample=scan)
        self.changed.emit()

    def _show(self) -> None:
        shown = self.names.currentIndex()
        self.view.show_sample(self.inputs[shown].sample if 0 <= shown < len(self.inputs) else None)
        self.mark(self._marks)
        self.names.setEnabled(bool(self.inputs))
        self.remove_button.setEnabled(bool(self.inputs))
