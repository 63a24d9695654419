"""Identifies a folder of samples into a table."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTreeView

from core.analysis.batch import Outcome, cells_of, identify_file, write_outcomes
from core.wording import counted, percent
from writerid_app.dialogs.file_queue import FileQueue
from writerid_app.tools import ToolContext
from writerid_app.tools.base import FolderDialog
from writerid_app.widgets.text import as_markup, searchable

MOST_FILES = 50_000
COLUMNS = {  # and their widths
    "File": 260,
    "Decision": 120,
    "Writer": 150,
    "Best candidate": 150,
    "Probability": 90,
    "Not enrolled": 100,
    "Words": 60,
    "Note": 200,
}
ORDER, PATH = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


def decision_of(outcome: Outcome) -> str:
    if isinstance(outcome, str):
        return "Unusable"
    return outcome.headline if outcome.writer is None else "Identified"


class BatchDialog(FolderDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Identify a folder", "Drop a folder of ink files or scans here.")
        self.outcomes: dict[str, Outcome] = {}  # by path
        self.model = QStandardItemModel(self)
        self.model.setHorizontalHeaderLabels(list(COLUMNS))
        self.model.setSortRole(ORDER)
        self.table = QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        self.table.setModel(self.model)
        self.table.setAlternatingRowColors(True)
        self.table.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.table.setStyleSheet("QTreeView::item { padding: 3px }")
        self.table.setSortingEnabled(True)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.activated.connect(self._open)
        for position, width in enumerate(COLUMNS.values()):
            self.table.setColumnWidth(position, width)
        self.lay_out_results(self.table)

    def take(self, paths: Sequence[Path]) -> None:
        def starting() -> None:
            self.outcomes = {}
            self.model.setRowCount(0)
            self.begin(paths)

        queue = FileQueue(self.task, identify_file, self._add, self._add, self._sum_up, MOST_FILES)
        queue.start(paths, starting=starting)

    def cancel(self) -> None:
        self.task.cancel()
        self._sum_up("Cancelled after ")

    def enable(self) -> None:
        self.csv_button.setEnabled(bool(self.outcomes) and not self.task.busy)

    def write_csv(self, path: Path) -> None:
        """In the order on show."""
        files = [self.model.item(row).data(PATH) for row in range(self.model.rowCount())]
        write_outcomes(path, [(Path(file), self.outcomes[file]) for file in files])

    def _add(self, path: Path, outcome: Outcome) -> None:
        self.outcomes[str(path)] = outcome
        cells = [_text(self.name_of(path)), _text(decision_of(outcome))]
        if isinstance(outcome, str):
            cells += [_text(""), _text(""), *(_cell("", -1.0) for _ in range(3)), _text(outcome)]
        else:
            best = next(iter(outcome.candidates), None)
            cells += [
                _text(outcome.writer or ""),
                _text(best.writer if best else ""),
                _cell(percent(best.probability), best.probability) if best else _cell("", -1.0),
                _cell(percent(outcome.unknown_probability), outcome.unknown_probability),
                _cell(f"{outcome.words:.0f}", outcome.words),
                _text(str(cells_of(outcome)[-1])),
            ]
        cells[0].setData(str(path), PATH)
        self.model.appendRow(cells)

    def _sum_up(self, opening: str = "") -> None:
        header = self.table.header()
        self.model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        tally = Counter(map(decision_of, self.outcomes.values())).most_common()
        counts = "".join(f", {count:,} {decision.lower()}" for decision, count in tally)
        hint = " Double-click a row to examine it." * bool(tally)
        self.status.setText(f"{opening}{counted(len(self.outcomes), 'file')}{counts}.{hint}")

    def _open(self, index: QModelIndex) -> None:
        self.context.open_file(Path(self.model.item(index.row()).data(PATH)))


def _cell(text: str, order: str | float) -> QStandardItem:
    cell = QStandardItem(text)
    cell.setData(order, ORDER)
    return cell


def _text(text: str) -> QStandardItem:
    cell = _cell(text, searchable(text))
    cell.setToolTip(text and as_markup(text))
    return cell
