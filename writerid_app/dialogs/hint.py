"""Asks what a file leaves open, such as the way its y axis points."""

import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QRadioButton, QWidget

from writerid_app.widgets.controls import column
from writerid_app.widgets.text import plain_label

# A field of Hints: (the question, its answers by value). One with no answers is typed.
QUESTIONS: dict[str, tuple[str, dict[str, str]]] = {
    "y_axis": (
        "Which way does y grow?",
        {"down": "Downward, as on a screen", "up": "Upward, as on a graph"},
    ),
    "time_unit": (
        "What is the unit of time?",
        {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds", "ns": "Nanoseconds"},
    ),
    "pen_flag": (
        "What does 1 mean in the pen column?",
        {
            "touching": "The pen is touching",
            "lifted": "The pen is lifted",
            "first": "The first point of a stroke",
            "last": "The last point of a stroke",
        },
    ),
    "decimal": (
        "What is the decimal mark?",
        {"point": "A point: 1,234 is over a thousand", "comma": "A comma: 1,234 is just over one"},
    ),
    "lifts": (
        "What separates one stroke from the next?",
        {"empty-rows": "An empty row", "pauses": "A pause", "none": "Nothing: it is one stroke"},
    ),
    "columns": ("What are the columns, in order? A dash skips one.", {}),
}


def cause_of(message: str) -> str:
    """An ambiguity's message without its advice on command-line options."""
    first, *others = re.split(r"(?<=\.) ", message)
    return " ".join([first, *(sentence for sentence in others if " --" not in sentence)])


class HintDialog(QDialog):
    """Asks how to read a file. It has no default, since a wrong answer gives a wrong verdict."""

    def __init__(self, parent: QWidget, message: str, hint: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("How should this file be read?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        question, answers = QUESTIONS[hint]
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Open | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(standard.Open)
        self.open_button.setEnabled(False)
        self.choices = {value: QRadioButton(text) for value, text in answers.items()}
        for choice in self.choices.values():
            choice.toggled.connect(lambda: self.open_button.setEnabled(True))
        self.typed = QLineEdit(self, placeholderText="x, y, time, pen")
        self.typed.setVisible(not answers)
        self.typed.textChanged.connect(lambda text: self.open_button.setEnabled(bool(text.strip())))
        column(
            plain_label(cause_of(message), role="hint", wrap=True),
            plain_label(question, role="heading"),
            *self.choices.values(),
            self.typed,
            buttons,
            on=self,
            margin=16,
        ).setSpacing(10)

    def answer(self) -> Any:
        """The value for the field of Hints that was asked about."""
        chosen = [value for value, choice in self.choices.items() if choice.isChecked()]
        return chosen[0] if chosen else tuple(self.typed.text().replace(",", " ").split())
