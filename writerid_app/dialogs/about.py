"""What the window's words and pictures mean."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from writerid_app.widgets.controls import button, column, row

TERMS = {
    "The verdict": "A name is given only when the evidence outweighs every other writer and the "
    "chance of a stranger. Decide ▸ Strictness sets how often a stranger may be named.",
    "Who really wrote": "Your answer under a verdict goes to Decide ▸ Scoreboard. The writing "
    "itself is enrolled only if you then choose Keep it.",
    "Real and imaginary strokes": "Blue is the pen on the tablet. Dashed red is its way through "
    "the air from one stroke to the next.",
    "RHS": "A random hybrid stroke: a short stretch of the pen's path, of both kinds of stroke. "
    "The BiLSTM reads these, and so judges movement.",
    "Patch": "A small piece of the picture of a line. The CNN reads these, and so judges shape.",
    "Posterior": "How one RHS or patch shares its belief among the writers. One alone is often "
    "wrong; the average of many seldom is.",
    "Most telling": "The stretches that weigh most for a writer, in blue, or against them, in "
    "orange. Beneath each are the most alike shapes that they and the runner-up enrolled.",
}
CREDIT = (
    "After Zhang, Xie, Liu and Bengio, “End-to-End Online Writer Identification With Recurrent "
    "Neural Network” (2017), and Xing and Qiao, “DeepWriter” (2016). "
    "Handwriting never leaves this computer."
)


def show_about(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Reading the window")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    terms = "".join(f"<p><b>{term}</b><br>{meaning}</p>" for term, meaning in TERMS.items())
    text = QLabel(f"{terms}<p><i>{CREDIT}</i></p>", wordWrap=True)
    text.setMinimumWidth(540)
    column(text, row(None, button("Close", dialog.accept)), on=dialog, margin=20)
    dialog.open()
