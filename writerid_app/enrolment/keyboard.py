"""Keys on the screen, so that a name can be given with the pen alone."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from writerid_app.widgets.pen_buttons import pen_button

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
            for column, character in enumerate(characters):
                self._add(character, pen_button("", partial(self._type, character)), line, column)
        self._add("shift", pen_button("Shift", self._label), 4, 0, span=2)
        self._add(" ", pen_button("Space", partial(self._type, " ")), 4, 2, span=6)
        self._add("delete", pen_button("Delete", field.backspace), 4, 8, span=2)
        self.keys["shift"].setCheckable(True)
        for column in range(10):
            self._grid.setColumnStretch(column, 1)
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
