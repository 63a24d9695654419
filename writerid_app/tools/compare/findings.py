"""A case's table of likelihood ratios, and what lies behind the one that is chosen."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QScrollArea,
    QStackedWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.analysis.case import Case, Finding
from core.analysis.compare import Comparison
from core.analysis.histogram import AXIS, KINDS, histogram_of
from core.analysis.likeness import CHOSEN_ALIKE, Likeness
from core.analysis.strength import grade_of, ratio_text
from core.analysis.traits import CAVEAT
from writerid_app import theme
from writerid_app.widgets.controls import column, empty_state, row, shrinkable
from writerid_app.widgets.letters import Head, LetterTable
from writerid_app.widgets.plots import Plot, pg
from writerid_app.widgets.text import as_markup, plain_label
from writerid_app.widgets.trait_chart import TraitChart

NO_SHAPES = "No letters were found that are alike enough to set side by side."
NARROWEST_COLUMN = 128  # pixels: a cell's longest line
TRAITS_KEY = f"Line: questioned. Bar: most known lines. {CAVEAT}"
BARE_HEADERS = """
QHeaderView, QHeaderView::section, QTableCornerButton::section {
    background: transparent; border: none;
}
QHeaderView::section { padding: 2px 6px; }
"""


class RatioPlot(Plot):
    def __init__(self) -> None:
        super().__init__(bottom=AXIS)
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
        self.setXRange(chart.edges[0], chart.edges[-1], padding=0.08)
        self.setYRange(0, 1.05 * max(chart.shares.max(), 0.01), padding=0)
        key = [(KINDS[1], tints[1]), (KINDS[0], tints[0]), ("This", colours.text)]
        self.set_title("Trials", key)


class _FramedWhenChosen(QStyledItemDelegate):
    """A cell's colour tells which way it points, so choosing it must not paint that over."""

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        plain = QStyleOptionViewItem(option)
        plain.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        super().paint(painter, plain, index)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.save()
            painter.setPen(QPen(QColor(theme.colours().text), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
            painter.restore()


class RatioTable(QTableWidget):
    """A row for each questioned item, and a column for each suspect."""

    chosen = Signal(int, int)  # by the user

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet(BARE_HEADERS)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setAccessibleName("Likelihood ratios, item by suspect")
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setItemDelegate(_FramedWhenChosen(self))
        self.horizontalHeader().setMinimumSectionSize(NARROWEST_COLUMN)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.verticalHeader().setMaximumWidth(NARROWEST_COLUMN)
        self.currentCellChanged.connect(self._moved)
        self._findings: Sequence[Sequence[Finding]] = ()

    def show_case(self, case: Case, findings: Sequence[Sequence[Finding]]) -> None:
        """Without `findings`, the cells wait empty."""
        self._findings = findings
        self.blockSignals(True)
        self.clear()
        self.setRowCount(len(case.questioned))
        self.setColumnCount(len(case.suspects))
        self.setVerticalHeaderLabels([item.label for item in case.questioned])
        self.setHorizontalHeaderLabels([suspect.title for suspect in case.suspects])
        self.blockSignals(False)
        self._fill()

    def choose(self, item: int, suspect: int) -> None:
        self.blockSignals(True)
        self.setCurrentCell(item, suspect)
        self.blockSignals(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and vars(self).get("_findings"):
            self._fill()
        super().changeEvent(event)

    def _moved(self, item: int, suspect: int) -> None:
        if min(item, suspect) >= 0:
            self.chosen.emit(item, suspect)

    def _fill(self) -> None:
        colours = theme.colours()
        for item, findings in enumerate(self._findings):
            for suspect, finding in enumerate(findings):
                cell, told = QTableWidgetItem("Not compared"), finding.problem
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setForeground(QColor(colours.muted))
                cell.setBackground(QColor(colours.paper))  # over the view's own highlight
                if found := finding.comparison:
                    ratio, grade = found.log10_ratio, grade_of(found.log10_ratio)
                    short = grade.replace("Moderately", "Mod.")
                    reading = f"{short}: {'same' if ratio > 0 else 'different'}"
                    caution = " (caution)" * bool(found.cautions)
                    cell.setText(
                        f"{ratio_text(ratio)}{caution}\n{reading if grade else 'No support'}"
                    )
                    cell.setForeground(QColor(colours.stranger if caution else colours.text))
                    if grade and ratio > 0:
                        cell.setBackground(QColor(colours.tint))
                    told = "\n".join([found.headline, *found.cautions])
                cell.setToolTip(as_markup(told))
                self.setItem(item, suspect, cell)


class FindingView(QStackedWidget):
    """One comparison in words and among the calibration's trials, or why there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.problem, self.plot = empty_state(), RatioPlot()
        self.headline = plain_label(role="heading", wrap=True)
        self.meaning, self.figures = plain_label(wrap=True), plain_label(role="hint", wrap=True)
        self.cautions = plain_label(role="warning", wrap=True)
        words, scrolling, found = QWidget(), QScrollArea(widgetResizable=True), QWidget()
        column(self.headline, self.cautions, self.meaning, self.figures, None, on=words)
        scrolling.setFrameShape(QScrollArea.Shape.NoFrame)
        scrolling.setWidget(words)
        for each in (words, scrolling.viewport()):
            each.setAutoFillBackground(False)
        row((scrolling, 1), (self.plot, 1), on=found, margin=4).setSpacing(10)
        self.addWidget(self.problem)
        self.addWidget(found)

    def say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.setCurrentIndex(0)

    def show_comparison(self, title: str, comparison: Comparison) -> None:
        self.headline.setText(f"{title}: {comparison.headline.lower()}")
        self.meaning.setText(comparison.meaning)
        self.figures.setText(
            "Log₁₀ ratio {:+.2f}, of a possible {:+.2f} to {:+.2f}. From about {:.0f} and {:.0f} "
            "words. Not validated for forensic casework.".format(
                comparison.log10_ratio, *comparison.bounds, *comparison.words
            )
        )
        self.cautions.setText("\n".join(comparison.cautions))
        self.cautions.setVisible(bool(comparison.cautions))
        self.plot.show_comparison(comparison)
        self.setCurrentIndex(1)


class LikenessViews:
    """Two tabs: the same letters on both sides, and the traits."""

    def __init__(self) -> None:
        self.letters, self.chart = LetterTable(), TraitChart()
        self.shapes, self.traits = QWidget(), QWidget()
        self._caption = plain_label(role="hint", wrap=True)
        column((self.letters, 1), self._caption, on=self.shapes, margin=4)
        column(
            (self.chart, 1),
            shrinkable(plain_label(TRAITS_KEY, role="hint")),
            on=self.traits,
            margin=4,
        )

    def show(self, likeness: Likeness | None) -> None:
        shown = likeness or Likeness([], {}, {})
        heads = [Head(str(rank + 1), theme.rank_colour(rank)) for rank in range(len(shown.shapes))]
        self.letters.show_letters(shown.shapes, ("Questioned", "Known"), heads)
        self._caption.setText((CHOSEN_ALIKE if heads else NO_SHAPES) * bool(likeness))
        self.chart.show_traits(
            shown.questioned, [("Known", theme.colours().accent, shown.known)], {}
        )
