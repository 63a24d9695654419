"""Users' text on screen. Unless told not to, Qt reads markup in labels, tooltips and boxes."""

import html
import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget


def plain_label(text: str = "", *, role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads markup. `role` is title, heading, hint or warning."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def as_markup(text: str) -> str:
    """`text` for places that always read markup: tooltips, and pyqtgraph's titles and legends."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def as_caption(text: str) -> str:
    """`text` for a menu item, tab or button, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def isolated(name: str) -> str:
    """`name` for use inside a sentence, which right-to-left script must not reorder."""
    return name if name.isascii() else f"\u2068{name}\u2069"


def searchable(text: str) -> str:
    """`text` without its case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def tell(parent: QWidget | None, message: str) -> None:
    """Show a problem in a box, without stopping the caller."""
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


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
