"""Users' text on screen. Unless told not to, Qt reads markup in labels, tooltips and boxes."""

import html
import unicodedata

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy


def plain_label(text: str = "", *, role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads markup. `role` is title, heading, hint or warning."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


class ElidedLabel(QLabel):
    """One line, such as a file's name, that loses its middle where it has too little room."""

    def __init__(self, text: str = "", *, role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, room.width()
        )
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), text)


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
