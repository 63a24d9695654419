"""The lines and files of an enrolment, as a column of pictures."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS
from core.ink.reader import layout_of
from writerid_app.enrolment.draft import Piece
from writerid_app.theme import colours
from writerid_app.widgets.controls import Card, column, empty_state, row
from writerid_app.widgets.pictures import paint_sample
from writerid_app.widgets.text import plain_label

PICTURE_HEIGHT = 44


class Thumbnail(QWidget):
    def __init__(self, piece: Piece) -> None:
        super().__init__()
        self._sample, self._overlay = piece.sample, piece.overlay
        self._layout = layout_of(piece.sample) if isinstance(piece.sample, Ink) else AS_IT_IS
        self.setFixedHeight(PICTURE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_sample(
                painter,
                self._sample,
                QRectF(self.rect()),
                colour=QColor(colours().text),
                overlay=self._overlay,
                layout=self._layout,
            )


class PieceCard(Card):
    def __init__(self, piece: Piece, caption: str, *buttons: QWidget, warning: bool) -> None:
        super().__init__()
        self.caption = plain_label(caption, role="warning" if warning else "hint", wrap=True)
        self.caption.setMinimumWidth(1)
        self.buttons = buttons
        words = column(Thumbnail(piece), self.caption)
        words.setSpacing(0)
        row((words, 1), *buttons, on=self, margin=6)


class PieceList(QScrollArea):
    def __init__(self, when_empty: str = "") -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._when_empty = when_empty
        self.cards: Sequence[PieceCard] = ()

    def show_cards(self, cards: Sequence[PieceCard]) -> None:
        self.cards, place = cards, self.verticalScrollBar().value()
        if self.widget():
            self.takeWidget().deleteLater()  # one of its buttons may be what brought us here
        content = QWidget() if cards else empty_state(self._when_empty)
        if cards:
            column(*cards, None, on=content)
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)
