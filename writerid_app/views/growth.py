"""The curve of the evidence against the amount written."""

from PySide6.QtCore import Qt

from core.identity.evidence import Growth
from core.identity.examination import GROWTH_WRITERS
from writerid_app import theme
from writerid_app.widgets.plots import PERCENT_TICKS, Plot, pg


class GrowthPlot(Plot):
    """Each curve has the colour of its candidate's bar."""

    def __init__(self) -> None:
        super().__init__("Evidence as the writing grows", bottom="words written")
        self.plotItem.getAxis("left").setTicks(PERCENT_TICKS)
        self.plotItem.getAxis("bottom").setStyle(maxTickLevel=0)
        self.setYRange(0, 1, padding=0.06)
        self.unknown = pg.PlotCurveItem()
        self.curves = [pg.PlotCurveItem() for _ in range(GROWTH_WRITERS)]
        for curve in (self.unknown, *reversed(self.curves)):
            self.addItem(curve)
        self.redraw()

    @property
    def has_curve(self) -> bool:
        """One amount of writing is a point, which draws nothing."""
        return len(self.unknown.getData()[0]) > 1

    def show_growth(self, growth: Growth, writers: list[str]) -> None:
        for rank, curve in enumerate(self.curves):
            if rank < len(writers) and writers[rank] in growth.writers:
                column = growth.writers.index(writers[rank])
                curve.setData(growth.words, growth.probabilities[:, column])
            else:
                curve.setData([], [])
        self.unknown.setData(growth.words, growth.unknown)
        self.setXRange(0, growth.words.max(initial=4), padding=0.03)

    def redraw(self) -> None:
        colours = theme.colours()
        for rank, curve in enumerate(self.curves):
            curve.setPen(colours.series[rank], width=self.thickness(1.5 if rank else 2.5))
        self.unknown.setPen(colours.stranger, width=self.thickness(1.5), style=Qt.PenStyle.DashLine)
