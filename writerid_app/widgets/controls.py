"""Layouts, buttons and other small pieces."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from core.progress import Progress
from writerid_app.widgets.text import plain_label

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
LayoutItem = QWidget | QLayout | None  # None is a space that stretches
HEIGHT = 38  # pixels


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")


class ThinBar(QProgressBar):
    def __init__(self, *, width: int | None = None) -> None:
        super().__init__(textVisible=False)
        self.setFixedHeight(8)
        if width:
            self.setFixedWidth(width)

    def follow(self, progress: Progress) -> None:
        self.setRange(0, progress.total)
        self.setValue(progress.done)


def row(
    *parts: LayoutItem | tuple[LayoutItem, int], on: QWidget | None = None, margin: int = 0
) -> QBoxLayout:
    """Parts side by side, as the layout of `on` if given. A pair gives a part's stretch."""
    return _fill(QHBoxLayout(), parts, on, margin)


def column(
    *parts: LayoutItem | tuple[LayoutItem, int], on: QWidget | None = None, margin: int = 0
) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, on, margin)


def _fill(
    layout: QBoxLayout,
    parts: tuple[LayoutItem | tuple[LayoutItem, int], ...],
    on: QWidget | None,
    margin: int,
) -> QBoxLayout:
    if on:
        on.setLayout(layout)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for each in parts:
        part, stretch = each if isinstance(each, tuple) else (each, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def with_tip(widget: AnyWidget, tip: str) -> AnyWidget:
    widget.setToolTip(tip)
    return widget


def button(text: str, act: Callable[[], object], *, role: str = "", tip: str = "") -> QPushButton:
    made = with_tip(QPushButton(text, autoDefault=False), tip)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: act())
    return made


def shrinkable(label: QLabel) -> QLabel:
    """`label`, which no longer widens its pane however long its text is."""
    label.setSizePolicy(QSizePolicy.Policy.Ignored, label.sizePolicy().verticalPolicy())
    return label


def empty_state(text: str = "") -> QLabel:
    """Says what a pane will show, in its place."""
    label = plain_label(text, role="hint", wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    label.setMargin(12)
    return label


def pen_button(text: str, act: Callable[[], object], *, primary: bool = False) -> QPushButton:
    made = button(text, act, role="primary" * primary)
    made.setMinimumHeight(HEIGHT)
    return made


def set_primary(target: QPushButton, primary: bool) -> None:
    target.setProperty("role", "primary" * primary)
    target.style().polish(target)
