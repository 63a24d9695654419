"""What a pane shows: in plain words, and beneath that in the field's, with a key to its colours."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from writerid_app.widgets.controls import column
from writerid_app.widgets.text import as_markup, isolated, plain_label

LONGEST_NAME = 150  # pixels


class Caption(QWidget):
    """It wraps in a narrow pane, and is never clipped."""

    def __init__(self) -> None:
        super().__init__()
        self.heading = plain_label(role="heading", wrap=True)
        self.subtitle = plain_label(role="hint", wrap=True)
        self.subtitle.setTextFormat(Qt.TextFormat.RichText)
        column(self.heading, self.subtitle, on=self).setSpacing(0)

    def say(self, heading: str, subtitle: str, key: Sequence[tuple[str, str]] = ()) -> None:
        """`key` follows the subtitle: each colour's meaning, and the colour."""
        swatches = (
            f'<span style="color: {colour}">■</span>&nbsp;'
            + as_markup(meaning.replace(" ", "\N{NO-BREAK SPACE}"))
            for meaning, colour in key
        )
        self.heading.setText(heading)
        self.subtitle.setText(" &nbsp;".join([as_markup(subtitle), *swatches]))

    def name(self, writer: str) -> str:
        """A writer's name, fit to stand in a caption."""
        shortened = self.fontMetrics().elidedText(writer, Qt.TextElideMode.ElideRight, LONGEST_NAME)
        return isolated(shortened)
