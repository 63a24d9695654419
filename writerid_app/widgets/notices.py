"""Things to tell the user that must not stop the pen."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from writerid_app.widgets.parts import button, row
from writerid_app.widgets.text import plain_label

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

    def say(self, notice: str, *, offer: tuple[str, Callable[[], object]] | None = None) -> None:
        """`offer` is a button's text and what it does."""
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
        self.offer.hide()
        self.hide()

    def _accept(self) -> None:
        act = self._act
        self.dismiss()
        if act:
            act()
