"""Tells the user things, in a bar or a box. Both show plain text: they quote names and files."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMessageBox, QWidget

from core.errors import WriterIdError
from writerid_app.widgets.controls import button, row
from writerid_app.widgets.text import as_markup, plain_label

MOST_NOTICES = 3


class NoticeBar(QFrame):
    """The latest notices, until they are dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._notices: list[str] = []
        self._act: Callable[[], object] | None = None
        self.label = plain_label(wrap=True)
        self.offer = button("", self._accept)
        self.dismiss_button = button("Dismiss", self.dismiss)
        layout = row((self.label, 1), self.offer, self.dismiss_button, on=self)
        layout.setContentsMargins(12, 4, 4, 4)
        self.dismiss()

    def say(
        self,
        notice: str,
        details: str = "",
        *,
        offer: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        """`details` show on pointing. `offer` is a button's text and what it does."""
        if details:
            self.label.setToolTip(as_markup(details))
        self._notices = [*(n for n in self._notices if n != notice), notice][-MOST_NOTICES:]
        self.label.setText("\n".join(self._notices))
        if offer:
            self.offer.setText(offer[0])
            self.offer.show()
            self._act = offer[1]
        self.show()

    def dismiss(self) -> None:
        self._notices, self._act = [], None
        self.label.clear()
        self.label.setToolTip("")
        self.offer.hide()
        self.hide()

    def _accept(self) -> None:
        act = self._act
        self.dismiss()
        if act:
            act()


def warn(parent: QWidget | None, message: str) -> None:
    """Show a problem in a box, without stopping the caller."""
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def attempt(parent: QWidget, act: Callable[[], object]) -> bool:
    """Whether `act` worked. If it did not, the user is told why."""
    try:
        act()
    except WriterIdError as error:
        warn(parent, str(error))
        return False
    return True


def confirm(parent: QWidget | None, question: str, *, action: str) -> bool:
    """Ask before something that cannot be undone. `action` is the button that goes ahead."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    go_ahead = box.addButton(action, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is go_ahead


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "WriterID", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
