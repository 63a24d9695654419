"""Shows the writing: the canvas or an open scan, marked with the windows on show."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStackedWidget

from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan
from writerid_app import theme
from writerid_app.capture.canvas import Canvas
from writerid_app.controller import Controller
from writerid_app.views.marks import highlights, marks
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets.choose import ask_to_export


class SampleEditor(QStackedWidget):
    swapped = Signal()  # another piece of writing has taken the place of the last

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.canvas, self.scan_view = Canvas(), ScanView(controller.link)
        self.addWidget(self.canvas)
        self.addWidget(self.scan_view)
        self.file = ""  # the name of the file that is open
        self._replayed = Provenance()  # of the ink that is being replayed
        self._mid_swap = False
        self._edition, self._opened = self.canvas.page.edition, self.canvas.page.opened
        self.canvas.changed.connect(self._ink_changed)
        self.canvas.pointed.connect(self._point_at_ink)
        self.scan_view.changed.connect(controller.start_afresh)
        self.scan_view.page.pointed.connect(lambda place: controller.point(self._patch_at(place)))
        self.scan_view.page.clicked.connect(lambda place: controller.select(self._patch_at(place)))
        self.scan_view.number.valueChanged.connect(self.mark)
        controller.arranged.connect(self.arrange)
        controller.marked.connect(self.mark)

    @property
    def scanning(self) -> bool:
        return self.currentWidget() is self.scan_view

    @property
    def can_undo(self) -> bool:
        return self.scan_view.can_undo or self.canvas.page.can_undo

    def sample(self) -> Sample:
        return self.scan_view.scan() if self.scanning else self.canvas.ink()

    def provenance(self) -> Provenance:
        written = not self.scanning and self.canvas.page.opened is None
        return replace(self.canvas.provenance() if written else self._replayed, file=self.file)

    def open(self, sample: Sample, *, file: str = "") -> None:
        """Shows `sample`. What was on the canvas comes back with Undo."""
        with self._swapping(file, sample if isinstance(sample, Scan) else None):
            self.canvas.set_ink(sample if isinstance(sample, Ink) else Ink.from_strokes([]))

    def next_person(self) -> None:
        self.open(Ink.from_strokes([]))
        self._controller.look(focus=None, threshold=None)
        self.canvas.setFocus()

    def start_from(self, point: int) -> None:
        """Judges the ink from this point on by itself."""
        with self._swapping(self.file, replayed=self._replayed):
            self.canvas.start_from(point)

    def undo(self) -> None:
        (self.scan_view if self.scan_view.can_undo else self.canvas).undo()

    def replay(self) -> None:
        if self.canvas.replaying:
            self.canvas.stop_replay()
        elif len(ink := self.canvas.ink()):
            with self._swapping(self.file, replayed=self.provenance()):
                self.canvas.replay(ink)

    def export(self) -> None:
        view = self.scan_view.page if self.scanning else self.canvas

        def paint(painter: QPainter) -> None:
            (self.scan_view.page.paint_page if self.scanning else self.canvas.paint_ink)(painter)

        ask_to_export(self, "writing", view.size(), paint)

    def arrange(self) -> None:
        state = self._controller.state
        self.canvas.set_show_imaginary(state.imaginary)
        if self.scanning:
            self.scan_view.set_heat(None if state.projected else state.weighed)
        self.mark()

    def mark(self) -> None:
        state = self._controller.state
        shown = self._controller.aligned and not state.projected
        if self.scanning:  # paper is light in either theme
            self.scan_view.set_outlines(state.on_show, marks(state, theme.LIGHT) if shown else [])
        else:
            self.canvas.set_highlights(highlights(state) if shown else [])

    @contextmanager
    def _swapping(
        self, file: str, scan: Scan | None = None, replayed: Provenance | None = None
    ) -> Iterator[None]:
        """Around the change to the canvas by which other writing takes its place."""
        self._mid_swap = True
        yield
        self._mid_swap = False
        self._swap(file, scan, replayed)

    def _swap(self, file: str, scan: Scan | None, replayed: Provenance | None = None) -> None:
        self.file, self._replayed = file, replayed or Provenance()
        self.setCurrentWidget(self.scan_view if scan else self.canvas)
        self._controller.aligned = False
        self._controller.input_kind = self.provenance().input_kind
        self._controller.growing = not scan and (not file or self.canvas.replaying)
        self.scan_view.set_scan(scan or Scan(()))
        self._controller.start_afresh()
        self.swapped.emit()

    def _ink_changed(self) -> None:
        page = self.canvas.page
        edited, replaced = page.edition != self._edition, page.opened is not self._opened
        self._edition, self._opened = page.edition, page.opened
        if self._mid_swap:
            return
        if replaced or self.scanning or not len(page):
            self._swap("", None)
        else:
            self._controller.input_kind = self.provenance().input_kind
            self._controller.writing_changed(edited=edited)

    def _point_at_ink(self, point: int) -> None:
        """A pen that hovers between strokes is writing, not pointing."""
        controller = self._controller
        on_show = controller.state.on_show if controller.aligned and controller.resting else None
        controller.point(on_show.at_point(point) if on_show else None)

    def _patch_at(self, place: QPointF | None) -> int | None:
        on_show = self._controller.state.on_show
        if place is None or not on_show:
            return None
        return on_show.at_place(self.scan_view.page_index, place.x(), place.y())
