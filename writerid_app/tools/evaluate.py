"""How well the models tell apart the writers of this gallery, or of a corpus."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QComboBox, QGridLayout, QTreeWidget, QTreeWidgetItem

from core.evaluation.evaluate import evaluate_place
from core.evaluation.plots import plots_of, save_report
from core.evaluation.report import FIGURES, Report, Settings
from writerid_app.tools import ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button, column, row, shrinkable
from writerid_app.widgets.text import plain_label

METHOD = (
    f"Up to {Settings.enrol} samples of each writer are enrolled in a trial gallery, and the rest "
    "are identified. Your gallery is not changed."
)
SEARCH_METHOD = "Each sample is searched for among all the others. Your gallery is not changed."
SHOWN_FAULTS = 3


class EvaluateDialog(ToolDialog):
    """Runs an evaluation and shows its report. It starts on the gallery as soon as it opens."""

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Evaluate", size=(1240, 700))
        self._corpus: Path | None = None
        self.report: Report | None = None
        self.summary = shrinkable(plain_label(role="heading", wrap=True))
        self.notes = shrinkable(plain_label(role="hint", wrap=True))
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["Figure", "With its 95% interval"])
        self.table.setMinimumWidth(470)
        self.plots = [QSvgWidget() for _ in range(4)]
        grid = QGridLayout()
        for number, plot in enumerate(self.plots):
            plot.setMinimumSize(240, 180)
            grid.addWidget(plot, *divmod(number, 2))
        self.medium = QComboBox()
        for text, medium in (("The commoner medium", None), ("Pen ink", "ink"), ("Scans", "scan")):
            self.medium.addItem(text, medium)
        self.protocol = QComboBox()
        for text, protocol in (("Identifying", "enrol"), ("Searching", "retrieval")):
            self.protocol.addItem(text, protocol)
        for box in (self.medium, self.protocol):
            box.currentIndexChanged.connect(lambda: self.start(self._corpus))
        self.save_button = button("Save JSON and plots…", self._save)
        sources = (
            button("This gallery", lambda: self.start(None)),
            button("Folder of writers…", lambda: self._open(choose.folder(self, "Writers"))),
            button("Packed corpus…", self._open_packed),
            self.medium,
            self.protocol,
        )
        results = row(column((self.table, 1), self.notes), (grid, 1))
        self.lay_out(self.summary, (results, 1), tools=sources, acts=[self.save_button])
        self.start(None)

    def start(self, corpus: Path | None) -> None:
        self._corpus = corpus
        self._show(None)
        settings = Settings(self.protocol.currentData(), self.medium.currentData())
        self.task.run(
            evaluate_place, corpus, settings, on_result=self._show, on_error=self.summary.setText
        )

    def enable(self) -> None:
        self.save_button.setEnabled(self.report is not None)

    def _open(self, corpus: Path | None) -> None:
        if corpus:
            self.start(corpus)

    def _open_packed(self) -> None:
        self._open(choose.file_to_open(self, "A corpus", "Packed ink (*.h5 *.hdf5)"))

    def _show(self, report: Report | None) -> None:
        self.report = report
        self.summary.setText(report.summary() if report else "")
        self.table.clear()
        method = METHOD if self.protocol.currentData() == "enrol" else SEARCH_METHOD
        self.notes.setText(method)
        for plot in self.plots:
            plot.hide()
        if report is None:
            return
        faults = [f"Left out: {fault}" for fault in report.faults[:SHOWN_FAULTS]]
        if more := report.faults[SHOWN_FAULTS:]:
            faults.append(f"The saved report lists {len(more):,} more.")
        self.notes.setText("\n".join([method, *report.notes, *faults]))
        for name, figure in report.findings.figures.items():
            self.table.addTopLevelItem(QTreeWidgetItem([FIGURES[name], str(figure)]))
        self.table.resizeColumnToContents(0)
        for plot, drawing in zip(self.plots, plots_of(report).values(), strict=False):
            plot.show()
            plot.load(drawing.encode())
            plot.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)

    def _save(self) -> None:
        if report := self.report:
            folder = choose.folder(self, "A folder for the report", new=True)
            self.save(folder, partial(save_report, report))
