"""The scoreboard: how the verdicts have fared on the user's own writers and tablet."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QSlider, QStackedLayout, QWidget

from core.analysis.scoreboard import SUREST, Scores, attempt_table
from core.formats.spreadsheet import write_table
from core.gallery.attempts import Attempt, Outcome
from core.wording import counted
from writerid_app import theme
from writerid_app.link import jobs
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.task import Task
from writerid_app.widgets import choose
from writerid_app.widgets.controls import Card, button, column, empty_state, row, with_tip
from writerid_app.widgets.messages import attempt, confirm, warn
from writerid_app.widgets.plots import Plot, pg
from writerid_app.widgets.text import plain_label

STEP = 0.25  # of the slider, and so the width of a bar, in log10 odds
THRESHOLDS = np.arange(-SUREST, SUREST + 2 * STEP, STEP)  # from accepting all to accepting none
TICKS = {
    -6: "1 in a million",
    -4: "0.01%",
    -2: "1%",
    0: "50%",
    2: "99%",
    4: "99.99%",
    6: "99.9999%",
}
OWN: tuple[Outcome, ...] = ("named", "missed", "misnamed")
# Each tally's title: the outcome that it counts, and those that make up its whole.
TALLIES: dict[str, tuple[Outcome, tuple[Outcome, ...]]] = {
    "Named": ("named", OWN),
    "Missed": ("missed", OWN),
    "Misnamed": ("misnamed", OWN),
    "Strangers named": ("stranger named", ("stranger named", "stranger not named")),
    "True claims refused": ("true claim refused", ("true claim refused", "true claim accepted")),
    "Forgeries accepted": ("forgery accepted", ("forgery accepted", "forgery refused")),
}
SUBSETS = {"All attempts": (False, True), "Identifications": (False,), "Verifications": (True,)}
NOTHING = "Nothing yet. After a verdict, tap who really wrote, and the attempt appears here."
METHOD = (
    "An impostor score is a visitor's or a forger's, or an enrolled writer's with their own "
    "enrolment left out. The slider only tries thresholds out: "
    "Decide ▸ Strictness sets the real one."
)


def share(count: int, whole: int) -> str:
    return f"{count:,} of {whole:,} ({count / whole:.0%})" if whole else "none tried"


class ScorePlot(Plot):
    """Genuine scores stand above the axis and impostor scores hang below. Errors are solid."""

    def __init__(self) -> None:
        super().__init__(bottom="probability given to the name", left="attempts")
        self.counts = np.zeros((2, len(THRESHOLDS) - 1), np.int64)  # genuine, impostor
        self.bars = [pg.BarGraphItem(x0=[], width=STEP, height=[]) for _ in self.counts]
        self.line = pg.InfiniteLine()
        for item in (*self.bars, self.line):
            self.addItem(item)
        self.plotItem.getAxis("bottom").setTicks([list(TICKS.items())])
        self.setXRange(THRESHOLDS[0], THRESHOLDS[-1], padding=0.04)

    def show_scores(self, scores: Scores, threshold: float) -> None:
        self.counts = np.array(
            [np.histogram(s, THRESHOLDS)[0] for s in (scores.genuine, scores.impostor)]
        )
        most = int(self.counts.max(initial=1))
        self.plotItem.getAxis("left").setTicks([[(n, str(abs(n))) for n in (-most, 0, most)]])
        self.setYRange(-most, most, padding=0.06)
        self.line.setValue(threshold)
        self.redraw()

    def redraw(self) -> None:
        colours, accepted = theme.colours(), THRESHOLDS[:-1] >= self.line.value()
        kinds = (1, colours.accent, ~accepted), (-1, colours.stranger, accepted)
        for bars, counts, (side, colour, wrong) in zip(self.bars, self.counts, kinds, strict=True):
            shown = counts > 0
            bars.setOpts(
                x0=THRESHOLDS[:-1][shown],
                height=side * counts[shown],
                brushes=[colour + ("ff" if each else "50") for each in wrong[shown]],
                pen=colour,
            )
            bars.setVisible(bool(shown.any()))
        self.line.setPen(colours.text, width=self.thickness(1.5), style=Qt.PenStyle.DashLine)
        key = ("right name (genuine)", colours.accent), ("wrong name (impostor)", colours.stranger)
        self.set_title("Scores", key)


class ScoreboardDialog(QDialog):
    def __init__(self, parent: QWidget, link: EngineLink) -> None:
        super().__init__(parent)
        self.setWindowTitle("Scoreboard")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 620)
        self.attempts: Sequence[Attempt] = ()
        self._scores, self._slid = Scores.of(()), False
        self._task = Task(link, self)
        self._task.failed.connect(lambda problem: warn(self, problem))
        self.heading = plain_label("Scoreboard", role="title")
        self.subset = QComboBox()
        self.subset.addItems(list(SUBSETS))
        self.subset.setAccessibleName("Which attempts")
        self.subset.currentIndexChanged.connect(self._show)
        self.tallies = {title: plain_label(role="heading") for title in TALLIES}
        self._cards = {title: Card() for title in TALLIES}
        for title, card in self._cards.items():
            column(plain_label(title, role="hint"), self.tallies[title], on=card, margin=10)
        with_tip(self._cards["Missed"], "An enrolled writer who was given no name")
        self.plot, self.empty = ScorePlot(), empty_state("Reading the attempts…")
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.plot)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(THRESHOLDS) - 1)
        self.slider.setAccessibleName("Strictness")
        self.slider.valueChanged.connect(self._show_errors)
        self.slider.actionTriggered.connect(self._note_slid)
        self.rejected_label, self.accepted_label = (plain_label(role="heading") for _ in range(2))
        self.csv_button = button("Export CSV…", self._export)
        self.clear_button = button("Clear…", self._clear)
        chart = Card()
        column(
            (self._pages, 1),
            row(plain_label("Lenient"), (self.slider, 1), plain_label("Strict")),
            row(
                column(self.rejected_label, plain_label("false rejection rate", role="hint")),
                None,
                column(self.accepted_label, plain_label("false acceptance rate", role="hint")),
            ),
            on=chart,
            margin=12,
        )
        column(
            row(self.heading, None, self.subset),
            row(*self._cards.values()),
            (chart, 1),
            plain_label(METHOD, role="hint", wrap=True),
            row(self.clear_button, None, self.csv_button, button("Close", self.reject)),
            on=self,
            margin=14,
        ).setSpacing(10)
        self._show()
        self.refresh()

    def refresh(self) -> None:
        self._task.query("attempts", jobs.attempts, on_result=self._take)

    def hideEvent(self, event: QEvent) -> None:
        if not event.spontaneous():
            self._task.cancel()

    def _take(self, attempts: Sequence[Attempt]) -> None:
        self.attempts = attempts
        self.empty.setText(NOTHING)
        self._show()

    def _note_slid(self) -> None:
        self._slid = True

    def _show(self) -> None:
        shown = [a for a in self.attempts if bool(a.claimed) in SUBSETS[self.subset.currentText()]]
        self.heading.setText(f"Scoreboard: {counted(len(shown), 'attempt')}")
        outcomes = Counter(each.outcome for each in shown)
        for title, (outcome, among) in TALLIES.items():
            self.tallies[title].setText(share(outcomes[outcome], sum(outcomes[o] for o in among)))
        self._scores = Scores.of(shown)
        if not self._slid:
            self.slider.setValue(int(THRESHOLDS.searchsorted(self._scores.balance(THRESHOLDS))))
        self._pages.setCurrentIndex(bool(shown))
        self.slider.setEnabled(bool(shown))
        for each in (self.csv_button, self.clear_button):
            each.setEnabled(bool(self.attempts))
        self._show_errors()

    def _show_errors(self) -> None:
        scores, threshold = self._scores, float(THRESHOLDS[self.slider.value()])
        rejected, accepted = scores.errors(threshold)
        self.rejected_label.setText(f"Writers turned away: {share(rejected, len(scores.genuine))}")
        self.accepted_label.setText(f"Impostors let in: {share(accepted, len(scores.impostor))}")
        self.plot.show_scores(scores, threshold)

    def _export(self) -> None:
        if path := choose.file_to_save(self, "Export the scoreboard", "scoreboard", "CSV (*.csv)"):
            attempt(self, lambda: write_table(path, *attempt_table(self.attempts)))

    def _clear(self) -> None:
        question = f"Delete {counted(len(self.attempts), 'attempt')}? This cannot be undone."
        if confirm(self, question, action="Delete"):
            self._task.run(jobs.clear_attempts, on_result=self._take)
