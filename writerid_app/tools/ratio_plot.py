"""Where a comparison falls among comparisons whose answer is known."""

from PySide6.QtGui import QColor

from core.analysis.compare import Comparison
from core.analysis.histogram import AXIS, KINDS, histogram_of
from writerid_app import theme
from writerid_app.widgets.plots import Plot, pg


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
