"""The RHS paper's figure 4: random windows, each one's posterior, and their average."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from core.ink.ink import Ink
from core.windows import Windows
from writerid_app.controller import Controller
from writerid_app.state.view_state import alike
from writerid_app.views.histograms import ConfidencePlot, PosteriorPlot
from writerid_app.widgets.caption import Caption
from writerid_app.widgets.controls import button, column, row
from writerid_app.widgets.tiles import Tile, Tiles

MOST_SAMPLED = 120
CAPTIONS = {
    "bilstm": ("Short stretches, each judged alone", "Random hybrid strokes (RHSs). Point at one."),
    "cnn": ("Small pieces, each judged alone", "Random patches of each line. Point at one."),
}


class SamplingPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._runner = ""
        self.caption = Caption()
        self.count = QSpinBox(prefix="Show ", minimum=1, maximum=MOST_SAMPLED)
        self.count.setKeyboardTracking(False)
        self.count.setValue(controller.state.count)
        self.count.setAccessibleName("How many to sample")
        self.count.valueChanged.connect(lambda count: controller.look(count=count))
        self.resample_button = button(
            "Resample", controller.resample, tip="Draw others. The verdict does not depend on them."
        )
        self.strip, self.posterior, self.confidence = Tiles(), PosteriorPlot(), ConfidencePlot()
        for view in (self.strip, self.confidence):
            view.pointed.connect(controller.point)
            view.clicked.connect(controller.select)
        column(
            row((self.caption, 1), self.count, self.resample_button),
            (self.strip, 2),
            (row((self.posterior, 4), (self.confidence, 3)), 3),
            on=self,
        )

    def arrange(self) -> None:
        state = self._controller.state
        if not (on_show := state.on_show):
            return
        windows = on_show.evidence.windows
        tiles = [
            Tile(on_show.sample, windows[position : position + 1], confidence)
            for position, confidence in enumerate(on_show.confidence.tolist())
        ]
        if not self._controller.resting and self._runner == on_show.runner:
            tiles = _keeping_pictures(tiles, self.strip.tiles)
        self._runner = on_show.runner
        self.strip.show_tiles(tiles, slots=state.count, imaginary=state.imaginary)
        self.caption.say(*CAPTIONS[on_show.runner])
        self.mark()

    def mark(self) -> None:
        state = self._controller.state
        if state.on_show and state.whole and (current := state.current) is not None:
            self.strip.mark({current, *state.lit, *state.singled_out}, awaited=state.arriving)
            self.posterior.show_window(state.on_show, current)
            self.confidence.show_window(state.whole, state.on_show, current)


def _keeping_pictures(tiles: list[Tile], before: Sequence[Tile]) -> list[Tile]:
    """Windows shift by a few points as ink grows, and drawing them all anew holds up the pen."""
    ink = tiles[0].sample
    if not isinstance(ink, Ink):
        return tiles
    before = [
        tile
        for tile in before
        if isinstance(tile.sample, Ink) and np.array_equal(tile.sample.xy[:2], ink.xy[:2])
    ]
    if not before:
        return tiles
    same = alike(*(Windows.join([tile.window for tile in each]) for each in (tiles, before)))
    return [
        replace(before[row.argmax()], confidence=tile.confidence) if row.any() else tile
        for tile, row in zip(tiles, same, strict=True)
    ]
