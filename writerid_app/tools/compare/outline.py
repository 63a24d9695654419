"""A case's questioned items, suspects and known samples as a tree, to choose from and rename."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from core.analysis.case import Case, Item, Suspect
from writerid_app.widgets.text import as_markup

Part = Item | Suspect


class Outline(QTreeWidget):
    chosen = Signal(object)  # a Part, by the user
    renaming = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The case's items and suspects")
        self.setHeaderHidden(True)
        self.setFrameShape(QTreeWidget.Shape.NoFrame)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(12)
        self.setStyleSheet("QTreeView::item { padding: 3px 0 }")
        self._rows: dict[Part, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._moved)
        self.itemDoubleClicked.connect(self.renaming)

    def show_case(self, case: Case) -> None:
        scrolled = self.verticalScrollBar().value()
        self.blockSignals(True)
        self._rows = {}
        self.clear()
        questioned = self._heading("Questioned")
        questioned.setFlags(Qt.ItemFlag.ItemIsEnabled)
        for item in case.questioned:
            self._add(questioned, item)
        for suspect in case.suspects:
            enrolled = " (enrolled)" * bool(suspect.writer_id and suspect.name)
            self._rows[suspect] = heading = self._heading(suspect.title + enrolled)
            for item in suspect.known:
                self._add(heading, item)
        self.expandAll()
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)

    def choose(self, part: Part | None) -> None:
        self.blockSignals(True)
        if part in self._rows:
            self.setCurrentItem(self._rows[part])
        self.blockSignals(False)

    def _heading(self, text: str) -> QTreeWidgetItem:
        heading, font = QTreeWidgetItem(self, [text]), self.font()
        font.setBold(True)
        heading.setFont(0, font)
        heading.setToolTip(0, as_markup(text))
        return heading

    def _add(self, parent: QTreeWidgetItem, item: Item) -> None:
        self._rows[item] = added = QTreeWidgetItem(parent, [f"{item.label}  {item.input.name}"])
        added.setToolTip(0, as_markup(item.input.name))

    def _moved(self, current: QTreeWidgetItem | None) -> None:
        for part, row in self._rows.items():
            if row is current:
                self.chosen.emit(part)
                return
