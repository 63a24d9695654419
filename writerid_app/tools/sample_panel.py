"""Holds and shows the samples on one side of an analysis, with stretches of them in colour."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDropEvent,
    QImage,
    QPainter,
    QPaintEvent,
    QPolygonF,
)
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from core.analysis.inputs import Input
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan
from core.windows import Windows
from writerid_app import theme
from writerid_app.dialogs.file_queue import FileQueue
from writerid_app.link import jobs
from writerid_app.theme import rank_colour
from writerid_app.tools.base import ToolDialog
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets import choose
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.controls import Card, button, column, empty_state, row
from writerid_app.widgets.painting import View, paint_highlights, paint_real
from writerid_app.widgets.text import plain_label

MOST_KNOWN = 50
Mark = tuple[Windows, int]  # stretches, and the rank of their colour
TINT_PIXELS = 900  # along the longer side of the layer that tints a page


class InkView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.ink = Ink.from_strokes([])
        self.marks: Sequence[Mark] = ()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = View.fitting(self.ink.xy[self.ink.down], self.rect().adjusted(14, 14, -14, -14))
        spans = [(a, b, rank_colour(rank)) for w, rank in self.marks for a, b in w.spans.tolist()]
        with QPainter(self) as painter:
            paint_real(painter, self.ink, view, QColor(theme.colours().text), width=1.4)
            paint_highlights(painter, self.ink, view, spans)


class SampleView(QStackedWidget):
    boxed = Signal(Scan)  # the user changed the regions or masks

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.empty, self.ink_view, self.scan_view = empty_state(placeholder), InkView(), ScanView()
        for view in (self.empty, self.ink_view, self.scan_view):
            self.addWidget(view)
        self.scan_view.changed.connect(lambda: self.boxed.emit(self.scan_view.scan()))
        self.scan_view.number.valueChanged.connect(self._mark_page)

    def show_sample(self, sample: Sample | None) -> None:
        self.mark(())
        self.scan_view.set_scan(sample if isinstance(sample, Scan) else Scan(()))
        if isinstance(sample, Ink):
            self.ink_view.ink = sample
        views = {Ink: self.ink_view, Scan: self.scan_view, type(None): self.empty}
        self.setCurrentWidget(views[type(sample)])

    def mark(self, marks: Sequence[Mark]) -> None:
        self.marks = self.ink_view.marks = marks
        self.ink_view.update()
        self._mark_page()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and vars(self).get("marks"):
            self._mark_page()
        super().changeEvent(event)

    def _mark_page(self) -> None:
        page, number = self.scan_view.page, self.scan_view.page_index
        page.heat, page.outlines = QImage(), []
        if self.marks and (pages := self.scan_view.scan().pages):
            page.outlines = [
                (corners, rank_colour(rank))
                for windows, rank in self.marks
                for corners in windows.corners[windows.pages == number]
            ]
            height, width = pages[number].shape[:2]
            scale = TINT_PIXELS / max(height, width)
            size = QRectF(0, 0, width * scale, height * scale).toAlignedRect().size()
            page.heat = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            page.heat.fill(Qt.GlobalColor.transparent)
            with QPainter(page.heat) as painter:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setOpacity(0.22)
                for corners, colour in page.outlines:
                    painter.setBrush(colour)
                    painter.drawPolygon(QPolygonF(list(starmap(QPointF, corners * scale))))
        page.update()


class SamplePanel(Card):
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

        FileQueue(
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
