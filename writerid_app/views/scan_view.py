"""A scan as it is read, with the means to choose which parts of it are, and which way up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QSpinBox, QToolButton, QWidget

from core.engine import Engine
from core.orientation import Orientation
from core.scan.overlay import Overlay, swatch
from core.scan.scan import Box, Scan
from writerid_app import theme
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.task import Task
from writerid_app.state.view_state import WindowSet, heat_map
from writerid_app.views.marks import Mark
from writerid_app.widgets.controls import column, row, shrinkable, with_tip
from writerid_app.widgets.page_view import PageView
from writerid_app.widgets.pictures import image_of
from writerid_app.widgets.text import as_markup, plain_label

HEAT_OPACITY = 0.36
SHOW_OVERLAY = "Mark what is read and what is left out"


class ScanView(QWidget):
    changed = Signal()  # the user changed the regions, masks or turns

    def __init__(self, link: EngineLink, *, editable: bool = True) -> None:
        super().__init__()
        self._task = Task(link, self)
        self._history = [Scan(())]
        self._overlays: WeakKeyDictionary[Scan, list[Overlay]] = WeakKeyDictionary()
        self._orientations: dict[int, Orientation] = {}  # by page, as each was last read
        self._heat: WindowSet | None = None
        self.page = PageView()
        self.page.boxed.connect(self._add_box)
        self.region_button = _tool("Select", "Drag a box around writing to read only that")
        self.mask_button = _tool("Mask", "Drag a box over anything to leave it out")
        for tool in (self.region_button, self.mask_button):
            tool.setCheckable(True)
            tool.clicked.connect(lambda *_, t=tool: self._take_up(t if t.isChecked() else None))
        self.rotate_button = _tool("Rotate", "Turn this page clockwise, and read it that way up")
        self.rotate_button.clicked.connect(self._rotate)
        self.reset_button = _tool("Reset", "Remove every selection, mask and rotation")
        self.reset_button.clicked.connect(lambda: self._change(Scan(self.scan().pages)))
        self.fit_button = _tool("Fit", "Show the whole page. Scroll to zoom and drag to move.")
        self.fit_button.clicked.connect(lambda: self.page.frame())
        self.number = QSpinBox(prefix="Page ", minimum=1)
        self.number.valueChanged.connect(self._show_page)
        self.overlay_box = with_tip(QCheckBox(), SHOW_OVERLAY)
        self.overlay_box.setChecked(True)
        self.overlay_box.setAccessibleName(SHOW_OVERLAY)
        self.overlay_box.toggled.connect(self._show_choices)
        self.reading = plain_label(role="hint", wrap=True)
        self._task.failed.connect(lambda problem: self.reading.setText(as_markup(problem)))
        self.legend = shrinkable(plain_label(role="hint"))
        self.legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for label in (self.reading, self.legend):
            label.setTextFormat(Qt.TextFormat.RichText)
        editing = self.region_button, self.mask_button, self.rotate_button, self.reset_button
        tools = row(*(editing if editable else ()), self.fit_button, (self.legend, 1))
        told = row(self.overlay_box, (shrinkable(self.reading), 1), self.number)
        column((self.page, 1), told, tools, on=self)

    @property
    def page_index(self) -> int:
        return self.number.value() - 1

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    def set_scan(self, scan: Scan) -> None:
        self._history, self._heat, self._orientations = [scan], None, {}
        self.number.setValue(1)
        self.number.setMaximum(max(len(scan.pages), 1))
        self.number.setSuffix(f" of {len(scan.pages)}")
        self.number.setVisible(len(scan.pages) > 1)
        self._take_up(None)
        self._show_page()
        self._ask()
        if scan.regions:
            self.number.setValue(scan.chosen_pages[0] + 1)
            self.page.frame(reduce(QRectF.united, self.page.regions))

    def scan(self) -> Scan:
        return self._history[-1]

    def undo(self) -> None:
        """Take back the last change to the boxes or turns."""
        self._history.pop()
        self._changed()

    def set_heat(self, whole: WindowSet | None) -> None:
        """Tint the page by how its patches weigh for or against the set's writer."""
        self._heat, self.page.heat = whole, QImage()
        scale = [theme.weight_colour(side, theme.LIGHT) for side in (-1, 0, 1)]  # on light paper
        sides = [(scale[2].name(), "for"), (scale[0].name(), "against")]
        self.legend.setText(_legend(sides if whole else []))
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

    def _ask(self) -> None:
        """Asks the engine how the scan is read, unless it has said so before."""

        def answered(overlays: list[Overlay]) -> None:
            self._overlays[scan] = overlays
            for each in overlays:
                if each.lines or each.page not in self._orientations:
                    self._orientations[each.page] = each.orientation
            self._show_choices()

        self._task.cancel()
        if known := self._overlays.get(scan := self.scan()):
            answered(known)
        elif scan.pages:
            self._task.query(f"overlays {id(self)}", Engine.overlays, scan, on_result=answered)

    def _orientation(self) -> Orientation:
        """The user's turn shows at once. A page of which nothing is read stays as it was."""
        last = self._orientations.get(self.page_index, Orientation())
        stated = self.scan().turn_of(self.page_index)
        return last if stated is None else replace(last, turns=stated)

    def _show_page(self) -> None:
        pages = self.scan().pages
        image = image_of(pages[self.page_index]) if pages else QImage()
        self.page.set_image(image, self._orientation())
        self.page.outlines = ()
        self.set_heat(self._heat)
        self._show_choices()

    def _take_up(self, chosen: QToolButton | None) -> None:
        for tool in (self.region_button, self.mask_button):
            tool.setChecked(tool is chosen)
        self.page.boxing = chosen is not None
        self.page.setCursor(Qt.CursorShape.CrossCursor if chosen else Qt.CursorShape.ArrowCursor)

    def _add_box(self, rect: QRect) -> None:
        box = Box(self.page_index, rect.left(), rect.top(), rect.right() + 1, rect.bottom() + 1)
        kind = "regions" if self.region_button.isChecked() else "masks"
        choices = self.scan().choices
        added = choices._replace(**{kind: (*getattr(choices, kind), box)})
        self._change(Scan(self.scan().pages, *added))

    def _rotate(self) -> None:
        shown = self.page.orientation
        clockwise = 1 if shown.mirrored else -1  # the flip comes after the turn, and reverses it
        self._change(self.scan().turned(self.page_index, shown.turns + clockwise))

    def _change(self, scan: Scan) -> None:
        self._history.append(scan)
        self._changed()

    def _changed(self) -> None:
        self._ask()
        self._show_choices()
        self.changed.emit()

    def _show_choices(self) -> None:
        """Shows the user's boxes and turn, and once it is known, what is read with them."""
        scan = self.scan()
        if (orientation := self._orientation()) != self.page.orientation:
            self.page.turn(orientation)
        overlays = self._overlays.get(scan, [])
        overlay = next((each for each in overlays if each.page == self.page_index), None)
        self.page.set_overlay(overlay if self.overlay_box.isChecked() else None)
        unread = "Not read: the selection is on another page" if overlays else "Reading…"
        self.reading.setText(_legend(overlay.legend) if overlay else unread)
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
        self.reset_button.setEnabled(any(scan.choices))
        self.page.update()


def _legend(entries: Sequence[tuple[str, str]]) -> str:
    """Markup for texts, each after a square of its colour if it has one, and never broken."""
    return " &nbsp; ".join(
        f'<span style="color: {colour}">{swatch(colour)}</span>&nbsp;' * bool(colour)
        + text.replace(" ", "&nbsp;")
        for colour, text in entries
    )


def _tool(text: str, tip: str) -> QToolButton:
    tool = with_tip(QToolButton(), tip)
    tool.setText(text)
    return tool
