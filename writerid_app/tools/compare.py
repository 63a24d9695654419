"""A questioned sample beside known ones, with the weight of the evidence."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.analysis.compare import LIKENESSES, Comparison, compare
from core.analysis.histogram import AXIS, KINDS, histogram_of
from writerid_app import theme
from writerid_app.tools import REPORT, ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.tools.sample_panel import Mark, SamplePanel
from writerid_app.widgets.controls import Card, button, column, empty_state, row
from writerid_app.widgets.plots import Plot, pg
from writerid_app.widgets.text import plain_label
from writerid_app.widgets.tiles import Tile, Tiles

RESULT_HEIGHT = 216  # pixels
WAITING = "Give a questioned sample and at least one known sample. No gallery is used."


class RatioPlot(Plot):
    def __init__(self) -> None:
        super().__init__(AXIS)
        self._comparison: Comparison | None = None
        self.marker = pg.InfiniteLine()
        self.plotItem.hideAxis("left")

    def show_comparison(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.redraw()

    def redraw(self) -> None:
        if self._comparison is None:
            return
        chart, colours = histogram_of(self._comparison), theme.colours()
        tints, width = (colours.accent, colours.stranger), chart.edges[1] - chart.edges[0]
        self.plotItem.clear()
        for shares, tint in zip(chart.shares, map(QColor, tints), strict=True):
            tint.setAlpha(170)
            look = {"width": 0.92 * width, "brush": tint, "pen": pg.mkPen(None)}
            self.addItem(pg.BarGraphItem(x0=chart.edges[:-1], height=shares, **look))
        self.marker.setValue(self._comparison.log10_ratio)
        self.marker.setPen(colours.text, width=self.thickness(3))
        self.addItem(self.marker)
        self.plotItem.getAxis("bottom").setTicks([chart.ticks])
        self.setXRange(chart.edges[0], chart.edges[-1], padding=0.05)
        self.setYRange(0, 1.05 * max(chart.shares.max(), 0.01), padding=0)
        key = [(KINDS[1], tints[1]), (KINDS[0], tints[0]), ("This", colours.text)]
        self.set_title(AXIS, key)


class CompareDialog(ToolDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Compare", size=(1280, 720))
        self.comparison: Comparison | None = None
        self.questioned = SamplePanel(
            self, "Questioned", "Drop the writing in doubt here.", several=False
        )
        self.known = SamplePanel(
            self, "Known", "Drop one person's known writing here.", several=True
        )
        self.headline, self.meaning = plain_label(role="title", wrap=True), plain_label(wrap=True)
        self.figures = plain_label(role="hint", wrap=True)
        self.cautions = plain_label(role="warning", wrap=True)
        self.plot, self.tiles = RatioPlot(), (Tiles(), Tiles())
        self.report_button = button("Report…", self.report, role="primary")
        self.problem, findings, self.result_view = empty_state(), QWidget(), QStackedWidget()
        words = column(self.headline, self.meaning, self.figures, self.cautions, None)
        alike = plain_label("Most similar stretches: questioned above, known below", role="hint")
        row((words, 5), (self.plot, 4), (column(alike, *self.tiles), 4), on=findings).setSpacing(14)
        self.result_view.addWidget(self.problem)
        self.result_view.addWidget(findings)
        column(self.result_view, on=(card := Card()), margin=10)
        card.setFixedHeight(RESULT_HEIGHT)
        sides = row((self.questioned, 1), (self.known, 1))
        self.lay_out((sides, 1), card, acts=[self.report_button])
        for side, tiles in zip((self.questioned, self.known), self.tiles, strict=True):
            side.changed.connect(self._compare)
            tiles.pointed.connect(self._mark)
            tiles.clicked.connect(self._turn_to)
        self._forget(WAITING)
        if self.has_writing():
            self.questioned.take_window()

    def report(self) -> None:
        self.context.open(REPORT, self.questioned.inputs[0], list(self.known.inputs))

    def enable(self) -> None:
        self.report_button.setEnabled(self.comparison is not None)

    def _compare(self) -> None:
        self.task.cancel()
        ready = self.questioned.inputs and self.known.inputs
        self._forget("" if ready else WAITING)
        if ready:
            sides = self.questioned.inputs[0], list(self.known.inputs)
            self.task.run(compare, *sides, on_result=self._show, on_error=self._forget)

    def _forget(self, reason: str) -> None:
        self.comparison = None
        self.problem.setText(reason)
        self.result_view.setCurrentIndex(0)
        self._mark(None)
        self.enable()

    def _show(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.headline.setText(comparison.headline)
        self.meaning.setText(comparison.meaning)
        self.figures.setText(
            "Log₁₀ ratio {:+.2f}, of a possible {:+.2f} to {:+.2f}. From about {:.0f} and {:.0f} "
            "words. Not validated for forensic casework.".format(
                comparison.log10_ratio, *comparison.bounds, *comparison.words
            )
        )
        self.cautions.setText(" ".join(comparison.cautions))
        self.plot.show_comparison(comparison)
        ours, theirs = [], []
        for rank, alike in enumerate(comparison.likenesses):
            ours.append(Tile(self.questioned.inputs[0].sample, alike.questioned, rank=rank))
            theirs.append(Tile(self.known.inputs[alike.source].sample, alike.known, rank=rank))
        for tiles, shown in zip(self.tiles, (ours, theirs), strict=True):
            tiles.show_tiles(shown, slots=LIKENESSES, imaginary=False)
        self.result_view.setCurrentIndex(1)
        self._mark(None)

    def _mark(self, pointed: int | None) -> None:
        ours: list[Mark] = []
        theirs: list[list[Mark]] = [[] for _ in self.known.inputs]
        for rank, alike in enumerate(self.comparison.likenesses if self.comparison else ()):
            if pointed in (None, rank):
                ours.append((alike.questioned, rank))
                theirs[alike.source].append((alike.known, rank))
        self.questioned.mark([ours])
        self.known.mark(theirs)
        for tiles in self.tiles:
            tiles.mark(() if pointed is None else (pointed,))

    def _turn_to(self, rank: int | None) -> None:
        if rank is not None and self.comparison:
            alike = self.comparison.likenesses[rank]
            self.known.names.setCurrentIndex(alike.source)
            for side, window in ((self.questioned, alike.questioned), (self.known, alike.known)):
                side.view.scan_view.number.setValue(int(window.pages[0]) + 1)
