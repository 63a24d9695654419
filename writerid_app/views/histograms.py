"""The papers' posterior histograms, and the spread of confidence over a sample."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal

from writerid_app import theme
from writerid_app.state.view_state import WindowSet
from writerid_app.widgets.plots import PERCENT_TICKS, Plot, pg
from writerid_app.widgets.text import isolated

BAR_WIDTH = 0.36
NAME_ROOM = 84  # pixels under each pair of bars
BINS = 20
OTHERS = "Anyone else"
WHOSE = "Whose hand?"


class PosteriorPlot(Plot):
    """One window's posterior over the writers, beside the average over the windows on show."""

    def __init__(self) -> None:
        super().__init__(WHOSE)
        self.setToolTip("The posterior of one RHS or patch, beside the average of those above")
        self.names: list[str] = []
        self.single, self.average = (
            pg.BarGraphItem(x=[0], height=[0], width=BAR_WIDTH, pen=pg.mkPen(None)) for _ in "12"
        )
        self._shown: tuple[WindowSet, int] | None = None
        self.addItem(self.single)
        self.addItem(self.average)
        self.plotItem.getAxis("left").setTicks(PERCENT_TICKS)
        self.setYRange(0, 1.03, padding=0)
        self.plotItem.vb.sigResized.connect(self.redraw)

    def show_window(self, on_show: WindowSet, position: int) -> None:
        if self._shown != (on_show, position):
            self._shown = on_show, position
            self.redraw()

    def redraw(self) -> None:
        if self._shown is None:
            return
        on_show, position = self._shown
        evidence, colours = on_show.evidence, theme.colours()
        room = int(self.plotItem.vb.width())
        columns = list(range(len(evidence.writers)))[: max(room // NAME_ROOM - 1, 1)]
        if (focus := evidence.writers.index(on_show.writer)) not in columns:
            columns[-1] = focus
        self.names = [*(evidence.writers[column] for column in columns), OTHERS]
        places = np.arange(len(self.names))
        for bars, posterior, side, colour in (
            (self.single, evidence.posteriors[position], -1, colours.lit),
            (self.average, evidence.average(), 1, colours.accent),
        ):
            heights = np.r_[posterior[columns], max(1 - posterior[columns].sum(), 0)]
            bars.setOpts(x=places + side * BAR_WIDTH / 2, height=heights, brush=colour)
        metrics, width = self.fontMetrics(), room // len(places) - 4
        names = (metrics.elidedText(n, Qt.TextElideMode.ElideRight, width) for n in self.names)
        self.plotItem.getAxis("bottom").setTicks([list(enumerate(names))])
        self.setXRange(-0.5, len(places) - 0.5, padding=0)
        key = (
            (f"{on_show.noun} {position + 1}", colours.lit),
            (f"all {len(on_show)}", colours.accent),
        )
        self.set_title(WHOSE, key)


class ConfidencePlot(Plot):
    """How confident every window is of one writer. The dots are the windows on show."""

    pointed = Signal(object)  # a position in the set on show, or None
    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Confidence")
        self.setToolTip("Every RHS or patch behind the verdict, counted by its posterior")
        self.edges = np.linspace(0, 1, BINS + 1)
        self.bars = pg.BarGraphItem(
            x0=self.edges[:-1], width=0.9 / BINS, height=np.zeros(BINS), pen=pg.mkPen(None)
        )
        self.dots = pg.ScatterPlotItem(size=6, pen=None)
        self.marker = pg.InfiniteLine()
        self._shown: tuple[WindowSet, WindowSet] | None = None
        for item in (self.bars, self.dots, self.marker):
            self.addItem(item)
        self.plotItem.getAxis("bottom").setTicks(PERCENT_TICKS)
        self.setXRange(0, 1, padding=0.06)
        self.pointed_at.connect(lambda place: self.pointed.emit(self._nearest(place)))
        self.clicked_at.connect(lambda place: self.clicked.emit(self._nearest(place)))

    def show_window(self, whole: WindowSet, on_show: WindowSet, position: int) -> None:
        self.marker.setValue(float(on_show.confidence[position]))
        if self._shown != (whole, on_show):
            self._shown = whole, on_show
            self.redraw()

    def redraw(self) -> None:
        if self._shown is None:
            return
        (whole, on_show), colours = self._shown, theme.colours()
        counts = np.histogram(np.clip(whole.confidence, 0, 1), self.edges)[0]
        tallest = max(int(counts.max()), 1)
        self.bars.setOpts(height=counts, brush=colours.accent)
        level = np.full(len(on_show), -0.08 * tallest)
        self.dots.setData(x=on_show.confidence, y=level, brush=pg.mkBrush(colours.muted + "a0"))
        self.marker.setPen(colours.lit, width=self.thickness(2))
        self.plotItem.getAxis("left").setTicks([[(0, "0"), (tallest, str(tallest))]])
        self.setYRange(-0.16 * tallest, 1.08 * tallest, padding=0)
        name = self.fontMetrics().elidedText(whole.writer, Qt.TextElideMode.ElideRight, 80)
        self.set_title(f"How many look like {isolated(name)}")

    def _nearest(self, place: QPointF | None) -> int | None:
        if place is None or self._shown is None:
            return None
        distances = np.abs(self._shown[1].confidence - place.x())
        return int(distances.argmin()) if distances.min() <= 1 / BINS else None
