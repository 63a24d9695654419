"""Ink or a scan, with stretches of it in colour."""

from collections.abc import Sequence
from itertools import starmap

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan
from core.windows import Windows
from writerid_app import theme
from writerid_app.theme import rank_colour
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets.painting import View, paint_highlights, paint_real
from writerid_app.widgets.parts import empty_state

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
