"""Takes in the samples of an analysis, and shows one with stretches of it in colour."""

from collections import deque
from collections.abc import Callable, Sequence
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
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.analysis.case_file import SUFFIX
from core.analysis.inputs import Input
from core.ink.ink import Ink
from core.ink.reader import layout_of
from core.sample import Sample
from core.scan.scan import Scan
from core.windows import Windows
from writerid_app import theme
from writerid_app.dialogs.file_queue import FileQueue
from writerid_app.link import jobs
from writerid_app.link.engine_link import EngineLink
from writerid_app.theme import rank_colour
from writerid_app.tools.base import ToolDialog
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets import choose
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.controls import Card, button, column, empty_state, row
from writerid_app.widgets.painting import View, paint_as_read, paint_highlights
from writerid_app.widgets.text import ElidedLabel, as_markup, plain_label

MOST_FILES = 50  # at once
Receiver = Callable[[list[Input]], object]
Mark = tuple[Windows, int]  # stretches, and the rank of their colour
TINT_PIXELS = 900  # along the longer side of the layer that tints a page


class InkView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.show_ink(Ink.from_strokes([]))

    def show_ink(self, ink: Ink) -> None:
        self._layout = layout_of(ink)
        self._upright = self._layout.upright(ink)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, layout = self._upright, self._layout
        view = View.fitting(ink.xy[ink.down], self.rect().adjusted(14, 14, -14, -14))
        spans = [(a, b, rank_colour(rank)) for w, rank in self.marks for a, b in w.spans.tolist()]
        with QPainter(self) as painter:
            paint_as_read(painter, ink, layout, view, QColor(theme.colours().text), width=1.4)
            paint_highlights(painter, ink, view, spans)


class SampleView(QStackedWidget):
    boxed = Signal(Scan)  # the user changed the regions, masks or turns

    def __init__(self, link: EngineLink, placeholder: str) -> None:
        super().__init__()
        self.sample: Sample | None = None
        self.marks: Sequence[Mark] = ()
        self.empty, self.ink_view = empty_state(placeholder), InkView()
        self.scan_view = ScanView(link)
        for view in (self.empty, self.ink_view, self.scan_view):
            self.addWidget(view)
        self.scan_view.changed.connect(self._boxed)
        self.scan_view.number.valueChanged.connect(self._mark_page)

    def show_sample(self, sample: Sample | None) -> None:
        """The one that is shown already keeps its page and its zoom."""
        if sample is self.sample:
            return
        self.sample = sample
        self.mark(())
        self.scan_view.set_scan(sample if isinstance(sample, Scan) else Scan(()))
        if isinstance(sample, Ink):
            self.ink_view.show_ink(sample)
        views = {Ink: self.ink_view, Scan: self.scan_view, type(None): self.empty}
        self.setCurrentWidget(views[type(sample)])

    def mark(self, marks: Sequence[Mark]) -> None:
        self.marks = self.ink_view.marks = marks
        self.ink_view.update()
        self._mark_page()

    def turn_to(self, window: Windows) -> None:
        """Turns a scan to the page of a one-row window, and zooms in on it."""
        if isinstance(self.sample, Scan):
            self.scan_view.number.setValue(int(window.pages[0]) + 1)
            place = QPolygonF(list(starmap(QPointF, window.corners[0].tolist()))).boundingRect()
            room = place.height()
            self.scan_view.page.frame(place.adjusted(-room, -room, room, room))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and vars(self).get("marks"):
            self._mark_page()
        super().changeEvent(event)

    def _boxed(self) -> None:
        self.sample = self.scan_view.scan()
        self.boxed.emit(self.sample)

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


class Intake:
    """Reads files, or the main window's writing, for a dialog. One lot waits for the last."""

    def __init__(self, dialog: ToolDialog) -> None:
        self._dialog, self.link = dialog, dialog.context.link
        self._lots: deque[Callable[[], object]] = deque()  # the first is under way
        dialog.task.failed.connect(self._go_on)
        dialog.cancel_button.clicked.connect(self.stop)

    def read(self, paths: Sequence[Path], then: Receiver, *, most: int = MOST_FILES) -> None:
        """`then` is given those that could be read, if any could."""
        found: list[Input] = []
        problems: list[str] = []

        def finished() -> None:
            self._deliver(then, found)
            if problems:
                self._dialog.fail("\n".join(problems[:8]))

        queue = FileQueue(
            self._dialog.task,
            jobs.open_input,
            found=lambda _, each: found.append(each),
            failed=lambda path, problem: problems.append(f"{path.name}: {problem}"),
            finished=finished,
            most=most,
        )
        if paths:
            self._add(lambda: queue.start(paths))

    def read_window(self, then: Receiver) -> None:
        def start() -> None:
            self._dialog.take_writing(lambda each: self._deliver(then, [each]))
            if not self._dialog.task.busy:  # there was none
                self._go_on()

        self._add(start)

    def stop(self) -> None:
        self._lots.clear()
        self._dialog.task.cancel()

    def _add(self, start: Callable[[], object]) -> None:
        self._lots.append(start)
        if len(self._lots) == 1:
            start()

    def _deliver(self, then: Receiver, found: list[Input]) -> None:
        if found:
            then(found)
        self._go_on()

    def _go_on(self) -> None:
        if self._lots:
            self._lots.popleft()
        if self._lots:
            self._lots[0]()


class SamplePanel(Card):
    """Shows one sample, and takes in others from a drop, a file dialog or the main window."""

    def __init__(
        self, intake: Intake, title: str, hint: str, then: Callable[[], Receiver], *, several: bool
    ) -> None:
        """`then` is asked, at the moment of a drop or a click, where the samples are to go."""
        super().__init__()
        self._intake, self._then, self._most = intake, then, MOST_FILES if several else 1
        self.view, self.caption = SampleView(intake.link, hint), ElidedLabel()
        self.open_button = button("Add…" if several else "Open…", self._choose)
        self.window_button = button(
            "From the window", self.take_window, tip="Use the writing that the main window shows"
        )
        heading = plain_label(title, role="heading")
        header = row(heading, (self.caption, 1), self.open_button, self.window_button)
        column(header, (self.view, 1), on=self, margin=8)
        self.setAcceptDrops(True)

    def show_sample(self, sample: Sample | None, caption: str = "") -> None:
        self.view.show_sample(sample)
        self.caption.setText(caption)
        self.caption.setToolTip(as_markup(caption))

    def take(self, paths: Sequence[Path]) -> None:
        self._intake.read(paths, self._then(), most=self._most)

    def take_window(self) -> None:
        self._intake.read_window(self._then())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        paths = dropped_paths(event)  # a case is left for the dialog to open
        event.setAccepted(any(path.suffix.lower() != SUFFIX for path in paths))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(dropped_paths(event))

    def _choose(self) -> None:
        self.take(choose.samples_to_open(self, "Open"))
