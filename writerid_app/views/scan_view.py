"""A scan, with the means to choose which parts of it are read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSpinBox, QToolButton, QWidget

from core.scan.scan import Box, Scan
from writerid_app import theme
from writerid_app.state.view_state import WindowSet, heat_map
from writerid_app.views.marks import Mark
from writerid_app.widgets.controls import column, row, shrinkable, with_tip
from writerid_app.widgets.page_view import PageView
from writerid_app.widgets.pictures import image_of
from writerid_app.widgets.text import plain_label

HEAT_OPACITY = 0.36


class ScanView(QWidget):
    changed = Signal()  # the user changed the regions or masks

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._history = [Scan(())]
        self._heat: WindowSet | None = None
        self.page = PageView()
        self.page.boxed.connect(self._add_box)
        self.region_button = _tool("Select", "Drag a box around writing to read only that")
        self.mask_button = _tool("Mask", "Drag a box over print or crossings-out to leave them out")
        for tool in (self.region_button, self.mask_button):
            tool.setCheckable(True)
            tool.clicked.connect(lambda *_, t=tool: self._take_up(t if t.isChecked() else None))
        self.reset_button = _tool("Reset", "Remove every selection and mask")
        self.reset_button.clicked.connect(lambda: self._change(regions=(), masks=()))
        self.fit_button = _tool("Fit", "Show the whole page. Scroll to zoom and drag to move.")
        self.fit_button.clicked.connect(lambda: self.page.frame())
        self.number = QSpinBox(prefix="Page ", minimum=1)
        self.number.valueChanged.connect(self._turn)
        self.legend = shrinkable(plain_label(role="hint"))
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        tools = self.region_button, self.mask_button, self.reset_button, self.fit_button
        column((self.page, 1), row(*tools, self.number, (self.legend, 1)), on=self)

    @property
    def page_index(self) -> int:
        return self.number.value() - 1

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    def set_scan(self, scan: Scan) -> None:
        self._history, self._heat = [scan], None
        self.number.setValue(1)
        self.number.setMaximum(max(len(scan.pages), 1))
        self.number.setSuffix(f" of {len(scan.pages)}")
        self.number.setVisible(len(scan.pages) > 1)
        self._take_up(None)
        self._turn()

    def scan(self) -> Scan:
        return self._history[-1]

    def undo(self) -> None:
        """Take back the last change to the boxes."""
        self._history.pop()
        self._show_boxes()
        self.changed.emit()

    def set_heat(self, whole: WindowSet | None) -> None:
        """Tint the page by how its patches weigh for or against the set's writer."""
        self._heat, self.page.heat = whole, QImage()
        scale = [theme.weight_colour(side, theme.LIGHT) for side in (-1, 0, 1)]  # on light paper
        self.legend.setText(
            f'<span style="color: {scale[2].name()}">■</span> for &nbsp;'
            f'<span style="color: {scale[0].name()}">■</span> against' * bool(whole)
        )
        if whole:
            heat = heat_map(whole, self.page_index)
            channels = np.array([each.getRgb() for each in scale]).T
            pixels = np.dstack([np.interp(heat, (-1, 0, 1), each) for each in channels])
            pixels *= (1, 1, 1, HEAT_OPACITY)
            self.page.heat = image_of(np.nan_to_num(pixels).astype(np.uint8))
        self.page.update()

    def set_outlines(self, on_show: WindowSet | None, marks: Sequence[Mark]) -> None:
        """Outlines patches. `marks` are of positions in `on_show`."""
        self.page.outlines = []
        if on_show:
            windows = on_show.evidence.windows
            self.page.outlines = [
                (windows.corners[position], colour, number)
                for position, colour, number in marks
                if windows.pages[position] == self.page_index
            ]
        self.page.update()

    def _turn(self) -> None:
        pages = self.scan().pages
        self.page.set_image(image_of(pages[self.page_index]) if pages else QImage())
        self.page.outlines = ()
        self.set_heat(self._heat)
        self._show_boxes()

    def _take_up(self, chosen: QToolButton | None) -> None:
        for tool in (self.region_button, self.mask_button):
            tool.setChecked(tool is chosen)
        self.page.boxing = chosen is not None
        self.page.setCursor(Qt.CursorShape.CrossCursor if chosen else Qt.CursorShape.ArrowCursor)

    def _add_box(self, rect: QRect) -> None:
        box = Box(self.page_index, rect.left(), rect.top(), rect.right() + 1, rect.bottom() + 1)
        kind = "regions" if self.region_button.isChecked() else "masks"
        self._change(**{kind: (*getattr(self.scan(), kind), box)})

    def _change(self, **boxes: tuple[Box, ...]) -> None:
        self._history.append(replace(self.scan(), **boxes))  # type: ignore[arg-type]
        self._show_boxes()
        self.changed.emit()

    def _show_boxes(self) -> None:
        scan = self.scan()
        self.page.regions, self.page.masks = (
            [
                QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom))
                for box in boxes
                if box.page == self.page_index
            ]
            for boxes in (scan.regions, scan.masks)
        )
        if scan.regions and not self.page.regions:  # so that a page left out is dimmed whole
            self.page.regions = [QRectF()]
        self.reset_button.setEnabled(bool(scan.regions or scan.masks))
        self.page.update()


def _tool(text: str, tip: str) -> QToolButton:
    tool = with_tip(QToolButton(), tip)
    tool.setText(text)
    return tool
