"""The RHS paper's figure 4: random windows, each one's posterior, and their average."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QSpinBox, QWidget

from core.ink.ink import Ink
from core.windows import Windows
from writerid_app.session import Session
from writerid_app.state.inquiry import alike
from writerid_app.views.histograms import ConfidencePlot, PosteriorPlot
from writerid_app.widgets.parts import button, column, row, yielding
from writerid_app.widgets.text import plain_label
from writerid_app.widgets.tiles import Tile, Tiles

MOST_SAMPLED = 120


class SamplingPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._runner = ""
        self.caption = yielding(plain_label(role="hint"))
        self.count = QSpinBox(prefix="Show ", minimum=1, maximum=MOST_SAMPLED)
        self.count.setKeyboardTracking(False)
        self.count.setValue(session.inquiry.count)
        self.count.setAccessibleName("How many to sample")
        self.count.valueChanged.connect(lambda count: session.look(count=count))
        self.resample_button = button(
            "Resample", session.resample, tip="Draw others. The verdict does not depend on them."
        )
        self.strip, self.posterior, self.confidence = Tiles(), PosteriorPlot(), ConfidencePlot()
        for view in (self.strip, self.confidence):
            view.pointed.connect(session.point)
            view.clicked.connect(session.select)
        column(
            row((self.caption, 1), self.count, self.resample_button),
            (self.strip, 2),
            (row((self.posterior, 4), (self.confidence, 3)), 3),
            on=self,
        )

    def arrange(self) -> None:
        inquiry = self._session.inquiry
        if not (exhibit := inquiry.exhibit):
            return
        windows = exhibit.evidence.windows
        tiles = [
            Tile(exhibit.sample, windows[position : position + 1], confidence)
            for position, confidence in enumerate(exhibit.confidence.tolist())
        ]
        if not self._session.resting and self._runner == exhibit.runner:
            tiles = _keeping_pictures(tiles, self.strip.tiles)
        self._runner = exhibit.runner
        self.strip.show_tiles(tiles, slots=inquiry.count, imaginary=inquiry.imaginary)
        self.caption.setText(
            "Random hybrid strokes (RHSs): short stretches of the pen's path. Point at one."
            if exhibit.runner == "bilstm"
            else "Random patches from along each line of the writing. Point at one."
        )
        self.mark()

    def mark(self) -> None:
        inquiry = self._session.inquiry
        if inquiry.exhibit and inquiry.whole and (current := inquiry.current) is not None:
            self.strip.mark({current, *inquiry.lit, *inquiry.singled_out}, awaited=inquiry.arriving)
            self.posterior.show_window(inquiry.exhibit, current)
            self.confidence.show_window(inquiry.whole, inquiry.exhibit, current)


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
