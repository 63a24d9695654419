"""The writing's measured traits, beside the two leading candidates' and everyone's."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from core.identity.evidence import GROWTH_WRITERS
from writerid_app import theme
from writerid_app.controller import Controller
from writerid_app.link import why
from writerid_app.state.view_state import WindowSet, continues
from writerid_app.views.idle_question import IdleQuestion
from writerid_app.widgets.caption import Caption
from writerid_app.widgets.controls import column
from writerid_app.widgets.trait_chart import TraitChart

if TYPE_CHECKING:
    from core.analysis.explanation import TraitRanges

# As CAVEAT in core.analysis.traits, which would load OpenCV at launch.
HEADING = "These traits describe the writing. They do not decide who wrote it."


class TraitsPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._question = IdleQuestion(controller, why.describe)
        self._found: tuple[WindowSet, TraitRanges] | None = None
        self.caption, self.chart = Caption(), TraitChart()
        column(self.caption, (self.chart, 1), on=self)

    def arrange(self) -> None:
        state = self._controller.state
        if whole := state.whole:
            self._question.ask(
                (state.examination, whole.compared),
                whole.sample,
                whole.compared,
                on_result=lambda found: self._keep(whole, found),
            )
        self._show()

    def mark(self) -> None:
        """No windows are on show here."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show()

    def _keep(self, whole: WindowSet, found: "TraitRanges") -> None:
        self._found = whole, found
        self._show()

    def _show(self) -> None:
        """What was measured at the last pause stands while the same writing grows."""
        colours, now = theme.colours(), self._controller.state.whole
        if not (now and self._found and continues(now.sample, self._found[0].sample)):
            self._found = None
            resting = self._controller.resting
            self.caption.say(
                HEADING, "Measuring…" if resting else "They follow when the pen rests."
            )
            self.chart.show_traits({}, [], {})
            return
        whole, found = self._found
        series = dict(zip(whole.evidence.writers[:GROWTH_WRITERS], colours.series, strict=False))
        hands = [
            (name, series.get(name, colours.series[-1]), own) for name, own in found.writers.items()
        ]
        self.chart.show_traits(found.writing, hands, found.everyone)
        if not found.writing:
            self.caption.say(HEADING, "There is too little writing to measure.")
            return
        key = [(self.caption.name(name), colour) for name, colour, _ in hands]
        key = [("this writing", colours.text), *key, ("everyone", colours.line)]
        self.caption.say(HEADING, "Range from line to line:", key)
