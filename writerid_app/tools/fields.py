"""Parts of the forms that set a study up and export it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from writerid_app.widgets.parts import button, row


class PathField(QWidget):
    """A path that can be typed, or chosen with `browse`."""

    def __init__(self, placeholder: str, browse: Callable[[], Path | None]) -> None:
        super().__init__()
        self.text = QLineEdit(placeholderText=placeholder)
        row(self.text, button("Choose…", lambda: self.set_path(browse() or self.path())), on=self)

    def path(self) -> Path | None:
        """What is typed without a folder lies in the user's home, not wherever we were started."""
        text = self.text.text().strip().strip('"')
        return Path.home() / text.removeprefix("~/") if text else None

    def set_path(self, path: Path | None) -> None:
        self.text.setText(str(path.absolute()) if path else "")


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in fields.items():
        layout.addRow(label, field)
    return layout
