"""The first page of an enrolment, which asks for a name, by keyboard or with the pen alone."""

from collections.abc import Collection
from functools import partial
from itertools import count

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPushButton, QWidget

from core.errors import GalleryError
from core.gallery.names import clean_name
from writerid_app.capture.mapping import pen_checked
from writerid_app.dialogs.pen_check import PenCheckDialog
from writerid_app.widgets.controls import column, pen_button, row
from writerid_app.widgets.text import isolated, plain_label

CHECK_OFFER = (
    "The pen has not been checked with these screens. A second monitor or a projector can "
    "stretch writing, which spoils an enrolment."
)
ROWS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.'")
KEY_HEIGHT = 44


class Keyboard(QWidget):
    """Types into `field`. A word starts with a capital unless Shift says otherwise."""

    def __init__(self, field: QLineEdit) -> None:
        super().__init__()
        self._field = field
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        self.keys: dict[str, QPushButton] = {}
        for line, characters in enumerate(ROWS):
            for place, character in enumerate(characters):
                self._add(character, pen_button("", partial(self._type, character)), line, place)
        self._add("shift", pen_button("Shift", self._label), 4, 0, span=2)
        self._add(" ", pen_button("Space", partial(self._type, " ")), 4, 2, span=6)
        self._add("delete", pen_button("Delete", field.backspace), 4, 8, span=2)
        self.keys["shift"].setCheckable(True)
        for place in range(10):
            self._grid.setColumnStretch(place, 1)
        field.textChanged.connect(self._follow)
        field.selectionChanged.connect(self._follow)
        self._follow()

    def _add(self, name: str, key: QPushButton, line: int, column: int, *, span: int = 1) -> None:
        key.setMinimumSize(KEY_HEIGHT, KEY_HEIGHT)
        self.keys[name] = key
        self._grid.addWidget(key, line, column, 1, span)

    def _cased(self, character: str) -> str:
        return character.upper() if self.keys["shift"].isChecked() else character

    def _type(self, character: str) -> None:
        self._field.insert(self._cased(character))

    def _follow(self) -> None:
        field = self._field
        end = field.selectionStart() if field.hasSelectedText() else field.cursorPosition()
        self.keys["shift"].setChecked(field.text()[:end][-1:] in ("", " ", "-"))
        self._label()

    def _label(self) -> None:
        for character in "".join(ROWS):
            self.keys[character].setText(self._cased(character))


class NamePage(QWidget):
    chosen = Signal()
    files_wanted = Signal()
    left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._enrolled: Collection[str] = ()
        self.name = ""  # as it would be stored; empty while the text is unusable
        self.field = QLineEdit()
        self.field.setAccessibleName("Name")
        self.field.setStyleSheet("font-size: 18pt")
        self.field.textChanged.connect(self._judge)
        self.remark = plain_label(role="hint", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.remark.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.keyboard = Keyboard(self.field)
        self.check_button = pen_button("Check the pen…", self._check_pen)
        self.offer = QFrame()
        self.offer.setProperty("role", "notice")
        row((plain_label(CHECK_OFFER, wrap=True), 1), self.check_button, on=self.offer, margin=10)
        self.close_button = pen_button("Cancel", self.left.emit)
        self.files_button = pen_button("Use files instead…", self.files_wanted.emit)
        self.start_button = pen_button("Start writing", self.chosen.emit, primary=True)
        self.field.returnPressed.connect(self.start_button.click)

        middle = QWidget()
        middle.setFixedWidth(640)
        column(self.offer, None, self.field, self.remark, self.keyboard, None, on=middle)
        footer = row(self.close_button, None, self.files_button, self.start_button)
        column((row(None, middle, None), 1), footer, on=self).setSpacing(12)

    def ask(self, name: str, enrolled: Collection[str]) -> None:
        """With no `name`, suggests one that is free, selected so that typing replaces it."""
        self._enrolled = enrolled
        numbered = (f"Writer {number}" for number in count(len(enrolled) + 1))
        self.field.setText(name or next(each for each in numbered if each not in enrolled))
        self.field.selectAll()
        self.field.setFocus()
        self.offer.setVisible(not pen_checked())
        self._judge()

    def _judge(self) -> None:
        remark = "Keep this name, type another, or tap one out below."
        try:
            self.name = clean_name(self.field.text())
        except GalleryError as error:
            self.name, remark = "", str(error)
        alike = [each for each in self._enrolled if each.casefold() == self.name.casefold()]
        if self.name in alike:
            remark = f"{isolated(self.name)} is enrolled already, so this adds to their writing."
        elif alike:
            remark = f"This will be another person than {isolated(alike[0])}, who is enrolled."
        self.remark.setText(remark)
        self.start_button.setEnabled(bool(self.name))
        self.files_button.setEnabled(bool(self.name))

    def _check_pen(self) -> None:
        dialog = PenCheckDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(lambda: self.offer.setVisible(not pen_checked()))
        dialog.open()
