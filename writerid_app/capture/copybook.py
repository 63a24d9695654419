"""A prompt above a canvas, for taking down someone's writing a line at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QButtonGroup, QVBoxLayout, QWidget

from core.gallery.entries import Provenance
from core.ink.ink import Ink
from writerid_app.capture.canvas import Canvas
from writerid_app.widgets.controls import pen_button, row
from writerid_app.widgets.text import as_caption, plain_label

COPY = "Copy this line in your everyday handwriting, at your usual speed."
COMPOSE = "Answer in about a line, in any language, in your everyday handwriting."


@dataclass(frozen=True)
class PromptSet:
    title: str
    instruction: str
    prompts: tuple[str, ...]


def shipped_prompts() -> tuple[PromptSet, ...]:
    def read(name: str) -> tuple[str, ...]:
        path = files("resources") / "prompts" / f"{name}.txt"
        return tuple(path.read_text(encoding="utf-8").splitlines())

    return (
        PromptSet("English", COPY, read("english")),
        PromptSet("中文 Chinese", COPY, read("chinese")),
        PromptSet("Free writing", COMPOSE, read("free")),
    )


class Copybook(QWidget):
    written = Signal(Ink, Provenance)  # a finished line, with its prompt, device and screen
    prompted = Signal()  # the prompt changed

    def __init__(self, sets: Sequence[PromptSet] = (), parent: QWidget | None = None) -> None:
        """With no `sets`, offers the shipped ones."""
        super().__init__(parent)
        self.sets = tuple(sets) or shipped_prompts()
        self._chosen = 0
        self._places = [0] * len(self.sets)
        self._again: str | None = None
        self.canvas = Canvas()
        self.instruction = plain_label(role="hint", wrap=True)
        self.prompt_label = plain_label(wrap=True)
        self.prompt_label.setStyleSheet("font-size: 22pt")
        self.set_buttons = [
            pen_button(as_caption(each.title), partial(self.choose, index))
            for index, each in enumerate(self.sets)
        ]
        group = QButtonGroup(self)
        for each in self.set_buttons:
            each.setCheckable(True)
            group.addButton(each)
        self.undo_button = pen_button("Undo", self.canvas.undo)
        self.undo_button.setShortcut(QKeySequence.StandardKey.Undo)
        self.clear_button = pen_button("Clear", self.canvas.clear)
        self.next_button = pen_button("Next line", self.submit, primary=True)
        self.next_button.setShortcut("Return")
        self.next_button.setMinimumWidth(150)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        if len(self.sets) > 1:
            layout.addLayout(row(*self.set_buttons, None))
        layout.addWidget(self.instruction)
        layout.addWidget(self.prompt_label)
        layout.addWidget(self.canvas, stretch=1)
        layout.addLayout(row(self.undo_button, self.clear_button, None, self.next_button))
        self.canvas.changed.connect(self._enable)
        self._show_prompt()
        self._enable()

    @property
    def prompt(self) -> str:
        prompts = self.sets[self._chosen].prompts
        return self._again or prompts[self._places[self._chosen] % len(prompts)]

    def choose(self, index: int) -> None:
        """Go on with another set of prompts."""
        self._chosen, self._again = index, None
        self._show_prompt()

    def start_at(self, place: int) -> None:
        """Go to that prompt of every set."""
        self._places, self._again = [place] * len(self.sets), None
        self._show_prompt()

    def ask_again(self, prompt: str) -> None:
        """Ask for `prompt` next, and then go on as before."""
        for index, each in enumerate(self.sets):
            if prompt in each.prompts:
                self._chosen = index
        self._again = prompt
        self._show_prompt()

    def submit(self) -> None:
        """Hand over what is on the canvas, if anything, and go on to the next prompt."""
        ink = self.canvas.ink()
        if not ink.stroke_count:
            return
        self.written.emit(ink, replace(self.canvas.provenance(), prompt=self.prompt))
        self.wipe()
        if not self._again:
            self._places[self._chosen] += 1
        self._again = None
        self._show_prompt()

    def wipe(self) -> None:
        """Clear the canvas, beyond the reach of Undo."""
        self.canvas.clear()
        self.canvas.page.forget_history()
        self._enable()

    def _show_prompt(self) -> None:
        self.set_buttons[self._chosen].setChecked(True)
        self.instruction.setText(self.sets[self._chosen].instruction)
        self.prompt_label.setText(self.prompt)
        self.prompted.emit()

    def _enable(self) -> None:
        self.undo_button.setEnabled(self.canvas.page.can_undo)
        for each in (self.clear_button, self.next_button):
            each.setEnabled(len(self.canvas.page) > 0)
