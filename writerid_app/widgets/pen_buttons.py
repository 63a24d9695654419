"""Buttons for people who hold a pen, which is less steady than a mouse."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton

from writerid_app.widgets.parts import button

HEIGHT = 38  # pixels


def pen_button(text: str, act: Callable[[], object], *, primary: bool = False) -> QPushButton:
    made = button(text, act, role="primary" * primary)
    made.setMinimumHeight(HEIGHT)
    return made


def set_primary(target: QPushButton, primary: bool) -> None:
    target.setProperty("role", "primary" * primary)
    target.style().polish(target)
