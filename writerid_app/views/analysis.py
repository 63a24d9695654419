"""The analysis panes, under tabs. They are built after launch, which they would slow."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedLayout, QTabBar

from writerid_app.controller import Controller
from writerid_app.link import why
from writerid_app.state.view_state import Pane, weighed_sets
from writerid_app.views.idle_question import IdleQuestion
from writerid_app.views.map import MapPane
from writerid_app.views.sampling import SamplingPane
from writerid_app.views.telling import TellingPane
from writerid_app.views.traits import TraitsPane
from writerid_app.widgets.controls import Card, column, empty_state, row, with_tip

AnyPane = SamplingPane | TellingPane | MapPane | TraitsPane
# name: (class, tab, what it says while it has nothing to show)
PANES: dict[Pane, tuple[type[AnyPane], str, str]] = {
    "sampling": (
        SamplingPane,
        "Sampling",
        "As someone writes, short stretches of the pen's path are sampled at random.\n"
        "Each appears here, with a histogram of whose hand it resembles.",
    ),
    "telling": (
        TellingPane,
        "Most telling",
        "The strokes that give a writer away appear here,\n"
        "over the same letters from their enrolled writing and the runner-up's.",
    ),
    "map": (MapPane, "Map", "Once writers are enrolled, this shows whose hands are alike."),
    "traits": (
        TraitsPane,
        "Traits",
        "Slant, spacing, speed and more are measured here,\nbeside those of the enrolled writers.",
    ),
}


class AnalysisView(Card):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.panes: dict[Pane, AnyPane] = {}
        self._weighing = IdleQuestion(controller, why.weigh)
        self.setMinimumHeight(270)
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False, expanding=False)
        for _, title, _ in PANES.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda tab: controller.look(pane=list(PANES)[tab]))
        self.runner = with_tip(QComboBox(), "Show the pen's movement (RHSs) or the shape (patches)")
        self.runner.addItem("Movement", "bilstm")
        self.runner.addItem("Shape", "cnn")
        self.runner.activated.connect(lambda: controller.look(runner=self.runner.currentData()))
        self.writer = with_tip(QComboBox(maxVisibleItems=16), "Whose evidence to show")
        self.writer.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.writer.setMinimumContentsLength(9)
        self.writer.setStyleSheet("combobox-popup: 0")  # scrolls, instead of filling the screen
        self.writer.activated.connect(lambda: controller.look(focus=self.writer.currentData()))
        self.empty = empty_state()
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        header = row(self.tabs, None, self.runner, self.writer)
        column(header, (self._pages, 1), on=self).setContentsMargins(10, 4, 10, 8)
        controller.gallery.changed.connect(self._list_writers)
        controller.arranged.connect(self._arrange)
        controller.configured.connect(self._build)  # not at the first verdict, under a moving pen
        controller.marked.connect(self._mark)
        self._list_writers()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._arrange)

    def _list_writers(self) -> None:
        self.writer.clear()
        self.writer.addItem("Likeliest", None)
        for name in self._controller.gallery.names:
            self.writer.addItem(name, name)
        self._arrange()

    def _arrange(self) -> None:
        state, enrolled = self._controller.state, bool(self._controller.gallery.writers)
        *_, promise = PANES[state.pane]
        ready = {
            "sampling": bool(state.on_show),
            "telling": bool(state.whole),  # its threshold may leave none, and must stay in reach
            "map": enrolled,
            "traits": bool(state.whole),
        }[state.pane]
        runners = state.examination.runners if state.examination else ()
        self.runner.setVisible(len(runners) > 1 and state.pane in ("sampling", "telling"))
        self.writer.setVisible(enrolled and state.pane != "map")
        self.writer.setCurrentIndex(self.writer.findData(state.focus) if state.focus else 0)
        self.empty.setText(promise)
        if self.isVisible() and state.needs_weights:
            self._weigh()
        if not (ready and self.isVisible()):
            self._pages.setCurrentWidget(self.empty)
            return
        self._build()
        self._pages.setCurrentWidget(self.panes[state.pane])
        self.panes[state.pane].arrange()

    def _weigh(self) -> None:
        controller = self._controller
        whole, examination = controller.state.whole, controller.state.examination
        if whole and examination:
            self._weighing.ask(
                (examination, whole.writer),
                whole.sample,
                examination.verdict,
                whole.writer,
                runner=whole.runner,
                on_result=lambda found: controller.look(
                    weighings=weighed_sets(whole, examination, found)
                ),
            )

    def _build(self) -> None:
        if (name := self._controller.state.pane) not in self.panes:
            self.panes[name] = PANES[name][0](self._controller)
            self._pages.addWidget(self.panes[name])

    def _mark(self) -> None:
        pane = self.panes.get(self._controller.state.pane)
        if pane and pane.isVisible():
            pane.mark()
