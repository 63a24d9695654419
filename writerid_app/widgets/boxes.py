"""Message boxes. They never read markup, since they quote names and files."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from core.errors import WriterIdError


def tell(parent: QWidget | None, message: str) -> None:
    """Show a problem in a box, without stopping the caller."""
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def attempt(parent: QWidget, act: Callable[[], object]) -> bool:
    """Whether `act` worked. If it did not, the user is told why."""
    try:
        act()
    except WriterIdError as error:
        tell(parent, str(error))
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
