"""Beneath the verdict: asks who really wrote, and then offers to keep the writing."""

from datetime import date
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.gallery.digest import digest_of
from writerid_app.controller import Controller
from writerid_app.widgets.controls import button, column, row, shrinkable
from writerid_app.widgets.text import as_caption, isolated, plain_label

MOST_IN_MENU = 15  # names; in a larger gallery it lists the leading candidates
LIKELY = 0.1  # the probability from which a candidate is worth a button of their own
NAME_LETTERS = 18  # the room for a name in the caption, in average letters


class FeedbackView(QWidget):
    """Shows one question at a time, with just the buttons that answer it."""

    answered = Signal(str)  # who really wrote; empty for a visitor
    other_wanted = Signal()  # the writer is to be looked up in the whole list
    withdrawn = Signal()
    keep_requested = Signal(str)
    enrol_requested = Signal()
    alone_requested = Signal(int)  # the point at which a newcomer's writing starts

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.writer: str | None = None  # as answered; empty for a visitor
        self.digest = ""  # of the writing that was answered for
        self._asked_about = ""  # the name in the question, which may be older than the verdict
        self.caption = shrinkable(plain_label(wrap=True))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        self.menu = QMenu(self)
        self.yes_button = button("Yes", lambda: self.answer(self._asked_about))
        self.other_button = button("Someone else", self._offer_names, tip="Another enrolled writer")
        self.visitor_button = button("A visitor", partial(self.answer, ""), tip="Nobody enrolled")
        # It takes the place of Yes, so that a double tap there cannot enrol anything.
        self.back_button = button("Take back", self._withdraw, tip="Take it off the scoreboard")
        self.keep_button = button(
            "Keep it", self._keep, tip="Check this writing, and add it to what they have enrolled"
        )
        self.enrol_button = button(
            "Enrol them…", self.enrol_requested.emit, tip="Start a new writer from this writing"
        )
        self.alone_button = button(
            "Yes, alone",
            lambda: self.alone_requested.emit(controller.newcomer),
            role="primary",
            tip="Clear what came before the pause. Undo brings it back.",
        )
        self.same_button = button("Same person", controller.dismiss_newcomer)
        self.buttons = [each for each in vars(self).values() if isinstance(each, QPushButton)]
        column(None, self.caption, row(*self.buttons), on=self)
        controller.judged.connect(self._show)
        controller.renewed.connect(self.ask_again)
        controller.gallery.changed.connect(self._follow_gallery)
        self._show()

    def answer(self, writer: str) -> None:
        self.writer, self.digest = writer, digest_of(self._controller.sample())
        self._show()
        self.answered.emit(writer)

    def ask_again(self) -> None:
        if self.writer is not None:
            self.writer, self.digest = None, ""
            self._show()

    def _withdraw(self) -> None:
        self.withdrawn.emit()
        self.ask_again()

    def _keep(self) -> None:
        self.keep_requested.emit(self.writer)

    def _follow_gallery(self) -> None:
        if self.writer and self.writer not in self._controller.gallery.names:
            self.ask_again()
        self._show()

    def _suggested(self) -> str:
        """The name that one tap confirms: the claimed one, or else a candidate who may be right."""
        verdict = self._controller.verdict
        likely = (
            c.writer for c in (verdict.candidates if verdict else ()) if c.probability >= LIKELY
        )
        return self._controller.claimed or next(likely, "")

    def _offer_names(self) -> None:
        names, verdict = self._controller.gallery.names, self._controller.verdict
        many = len(names) > MOST_IN_MENU
        if many:
            names = [each.writer for each in verdict.candidates[:MOST_IN_MENU]] if verdict else []
        self.menu.clear()
        for name in names:
            if name != self._asked_about:
                self.menu.addAction(as_caption(name), partial(self.answer, name))
        if many:
            self.menu.addAction("Another writer…", self.other_wanted.emit)
        self.menu.popup(self.other_button.mapToGlobal(self.other_button.rect().topLeft()))

    def _show(self) -> None:
        caption, buttons = self._question()
        self.caption.setText(caption)
        for each in self.buttons:
            each.setVisible(each in buttons)

    def _question(self) -> tuple[str, list[QPushButton]]:
        controller = self._controller
        gallery = controller.gallery
        if controller.newcomer is not None:
            return "Judge the new writing alone?", [self.alone_button, self.same_button]
        if not controller.enrollable:
            return "", []
        if not gallery.writers:
            return "", [self.enrol_button]
        if self.writer is None:
            suggested = self._asked_about = self._suggested()
            self.other_button.setText("Someone else" if suggested else "Someone enrolled")
            others = [self.other_button] * (gallery.names != [suggested]) + [self.visitor_button]
            if suggested:
                return f"Was it {self._short(suggested)}?", [self.yes_button, *others]
            return "Who really wrote this?", others
        if gallery.holds(self.digest):
            return "This writing is enrolled.", []
        if not self.writer:
            return "Counted as a visitor's.", [self.enrol_button, self.back_button]
        days = next((each.days for each in gallery.writers if each.name == self.writer), ())
        second_day = len(days) == 1 and date.today().isoformat() not in days
        invitation = "\nKeep it as their second day?" * second_day
        counted = f"Counted for {self._short(self.writer)}.{invitation}"
        return counted, [self.keep_button, self.back_button]

    def _short(self, name: str) -> str:
        metrics = self.caption.fontMetrics()
        room = NAME_LETTERS * metrics.averageCharWidth()
        return isolated(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
