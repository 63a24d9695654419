"""A page coloured by who wrote each part of it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from core.analysis.inputs import Input
from core.analysis.parts import Hand, who_wrote_what
from core.scan.scan import Scan
from core.wording import counted
from writerid_app.link.task import Task
from writerid_app.theme import rank_colour
from writerid_app.tools import REPORT, ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.tools.sample_panel import Intake, SamplePanel
from writerid_app.widgets.controls import Card, button, column, row
from writerid_app.widgets.text import isolated, plain_label

INVITATION = "Drop a page of ink or a scan here."
HINT = "Choose a hand to see it alone. A hand needs about four words to be found."


class PartsDialog(ToolDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Who wrote which part")
        self.hands: list[Hand] = []
        self._finder = Task(context.link, self)  # apart from the reading of files
        self._finder.progressed.connect(self.task.progressed)
        self.page: Input | None = None
        self.side = SamplePanel(Intake(self), "Page", INVITATION, lambda: self._open, several=False)
        self.summary = plain_label(role="heading", wrap=True)
        self.legend = QListWidget()
        self.legend.setFrameShape(QListWidget.Shape.NoFrame)
        self.legend.setSpacing(4)
        self.legend.setWordWrap(True)
        self.legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.legend.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.legend.itemSelectionChanged.connect(self._mark)
        self.report_button = button("Report…", self._report, role="primary")
        hint, card = plain_label(HINT, role="hint", wrap=True), Card()
        column(self.summary, (self.legend, 1), hint, on=card, margin=12)
        card.setFixedWidth(300)
        self.lay_out((row((self.side, 1), card), 1), acts=[self.report_button])
        self.side.view.boxed.connect(self._boxed)
        context.gallery.changed.connect(self._examine)
        if self.has_writing():
            self.side.take_window()

    def enable(self) -> None:
        self.report_button.setEnabled(bool(self.hands))

    def done(self, result: int) -> None:
        self._finder.cancel()
        super().done(result)

    def _open(self, inputs: list[Input]) -> None:
        self.page = inputs[0]
        self.side.show_sample(self.page.sample, self.page.name)
        self._examine()

    def _boxed(self, scan: Scan) -> None:
        if self.page:
            self._open([replace(self.page, sample=scan)])

    def _examine(self) -> None:
        if self.page and self.isVisible():
            self._show([])
            self._finder.run(
                who_wrote_what,
                self.page.sample,
                on_result=self._show,
                on_error=self.summary.setText,
            )

    def _show(self, hands: list[Hand]) -> None:
        self.hands = hands
        self.summary.setText(counted(len(hands), "hand") if hands else "")
        self.legend.clear()
        for rank, hand in enumerate(hands):
            swatch = QPixmap(16, 16)
            swatch.fill(rank_colour(rank))
            text = f"{isolated(hand.title)}\n{hand.extent}"
            self.legend.addItem(QListWidgetItem(QIcon(swatch), text))
        self._mark()
        self.enable()

    def _mark(self) -> None:
        chosen = [index.row() for index in self.legend.selectedIndexes()]
        marks = [(h.stretches, n) for n, h in enumerate(self.hands) if n in chosen or not chosen]
        self.side.view.mark(marks)

    def _report(self) -> None:
        self.context.open(REPORT, self.page)
