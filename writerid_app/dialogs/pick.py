"""Asking for a name: a new one, or one of those enrolled."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QListWidget, QWidget

from writerid_app.widgets.controls import column
from writerid_app.widgets.text import plain_label, searchable


class NameDialog(QDialog):
    """Asks for one of `names`, which its box searches, or without them for any name."""

    def __init__(
        self,
        parent: QWidget,
        question: str,
        *,
        action: str,
        names: Sequence[str] | None = None,
        suggested: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(action)
        self.setMinimumWidth(380)
        self._names = names
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.accept_button = buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.box = QLineEdit(suggested if names is None else "")
        self.box.setPlaceholderText("Name" if names is None else "Search")
        self.box.selectAll()
        self.list = QListWidget(self)
        self.list.setUniformItemSizes(True)
        self.list.setVisible(names is not None)
        self.list.addItems(names or [])
        if names and suggested in names:
            self.list.setCurrentRow(list(names).index(suggested))
        self.box.textChanged.connect(self._search)
        self.list.itemSelectionChanged.connect(self._allow)
        self.list.itemDoubleClicked.connect(self.accept)
        column(plain_label(question, wrap=True), self.box, self.list, buttons, on=self, margin=16)
        self.box.setFocus()
        self._allow()

    def name(self) -> str:
        if self._names is None:
            return self.box.text().strip()
        return "".join(item.text() for item in self.list.selectedItems())

    def ask(self) -> str:
        """The name, or "" if the user cancelled."""
        name = self.name() if self.exec() else ""
        self.deleteLater()
        return name

    def _search(self, text: str) -> None:
        self.list.clear()
        self.list.addItems([n for n in self._names or () if searchable(text) in searchable(n)])
        if self.list.count() == 1:
            self.list.setCurrentRow(0)
        self._allow()

    def _allow(self) -> None:
        self.accept_button.setEnabled(bool(self.name()))
