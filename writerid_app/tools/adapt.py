"""Adapts the models to the gallery's own writers, and shows whether that is better."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QTreeWidget, QTreeWidgetItem

from core.identity.verdict import OUTCOMES
from core.models.files import write_model
from writerid_app.link.adapting import AdaptationResult, adapt
from writerid_app.tools import ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button, shrinkable
from writerid_app.widgets.text import plain_label

METHOD = (
    "With 10 to 30 enrolled writers, WriterID can learn how far to trust itself on your script and "
    "device. The result is tried on writers who were left out, and offered only if it is better. "
    "Your gallery is not changed."
)
IN_USE = "It is in use until the window closes. Another day, choose it under Decide ▸ Models."


class AdaptDialog(ToolDialog):
    def __init__(self, context: ToolContext) -> None:
        self.found: AdaptationResult | None = None
        super().__init__(context, "Adapt to these writers", size=(680, 420))
        self.encoder_too = QCheckBox("Also fine-tune the network, which takes a few minutes")
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["Of the writers left out", "Before", "After"])
        self.table.setColumnWidth(0, 300)
        self.conclusion = shrinkable(plain_label(wrap=True))
        self.start_button = button("Try it", self._start)
        self.use_button = button("Save and use…", self._use)
        method = shrinkable(plain_label(METHOD, role="hint", wrap=True))
        body = method, self.encoder_too, (self.table, 1), self.conclusion
        self.lay_out(*body, acts=[self.start_button, self.use_button])

    def enable(self) -> None:
        self.start_button.setEnabled(not self.task.busy)
        self.use_button.setEnabled(bool(self.found and self.found.model))

    def _start(self) -> None:
        self._show(None)
        whole = self.encoder_too.isChecked()
        self.task.run(adapt, whole, on_result=self._show, on_error=self.conclusion.setText)

    def _show(self, found: AdaptationResult | None) -> None:
        self.found = found
        self.table.clear()
        self.conclusion.setText(found.conclusion if found else "")
        for name, text in OUTCOMES.items():
            if found:
                rates = (f"{side[name]:.1f}%" for side in (found.before, found.after))
                self.table.addTopLevelItem(QTreeWidgetItem([text.capitalize(), *rates]))

    def _use(self) -> None:
        if not (found := self.found) or not (model := found.model):
            return

        def write(path: Path) -> None:
            write_model(model, path)
            others = (
                p for p in self.context.link.options.models if p not in (*found.replaces, path)
            )
            self.context.configure(models=(*others, path))
            self.conclusion.setText(IN_USE)

        self.save(
            choose.file_to_save(self, "Save the model", "adapted", "Models (*.safetensors)"), write
        )
