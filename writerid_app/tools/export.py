"""Exports a study or the gallery as files for other tools."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox

from core.analysis.export import ExportPlan, export
from core.analysis.study import sessions_of
from core.errors import WriterIdError
from core.gallery.gallery import Gallery
from core.wording import counted
from writerid_app.settings import settings
from writerid_app.tools import ToolContext
from writerid_app.tools.base import PathField, ToolDialog, form
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button
from writerid_app.widgets.text import plain_label

ABOUT = (
    "Writes the samples as InkML and images, with a manifest and their embeddings. "
    "Handwriting identifies people, with or without their names."
)


class ExportDialog(ToolDialog):
    def __init__(self, context: ToolContext) -> None:
        super().__init__(context, "Export for analysis", size=(780, 360))
        self.source = PathField("A study or a gallery", lambda: choose.folder(self, "Export from"))
        self.target = PathField("A new folder", lambda: choose.folder(self, "Export to", new=True))
        self.key = PathField(
            "Without a key, nothing leads back to the names",
            lambda: choose.file_to_save(self, "Save the key", "key", "CSV (*.csv)"),
        )
        self.session = QComboBox()
        self.scores = QCheckBox("Compare every sample with every other")
        self.scores.setChecked(True)
        self.coded = QCheckBox("Replace each with a random code")
        self.coded.toggled.connect(self.enable)
        self.export_button = button("Export", self._export, role="primary")
        fields = {
            "From": self.source,
            "To": self.target,
            "Score matrix": self.scores,
            "Sessions": self.session,
            "Names": self.coded,
            "Key to the codes": self.key,
        }
        about = plain_label(ABOUT, role="hint", wrap=True)
        self.lay_out(about, form(fields), None, acts=[self.export_button])
        self.source.text.textChanged.connect(self._list_sessions)
        self.target.text.textChanged.connect(self.enable)
        self.source.set_path(Path(str(settings().value("study", context.link.gallery))))

    def enable(self) -> None:
        self.key.setEnabled(self.coded.isChecked())
        ready = self.source.path() and self.target.path() and not self.task.busy
        self.export_button.setEnabled(bool(ready))

    def _list_sessions(self) -> None:
        self.session.clear()
        self.session.addItem("Do not test one against another", None)
        try:
            for session in sessions_of(Gallery(path)) if (path := self.source.path()) else ():
                self.session.addItem(f"Identify the others against {session}", session)
        except WriterIdError:
            pass  # perhaps half typed; Export says what is wrong
        self.enable()

    def _export(self) -> None:
        source, target, coded = self.source.path(), self.target.path(), self.coded.isChecked()
        assert source and target
        key = self.key.path() if coded else None
        plan = ExportPlan(
            source, target, coded, key, self.session.currentData(), self.scores.isChecked()
        )
        self.task.run(export, plan, on_result=lambda result: self._exported(target, *result))

    def _exported(self, target: Path, count: int, left_out: list[str]) -> None:
        self.status.setText(f"Saved {counted(count, 'sample')} in {target.name}.")
        if left_out:
            self.fail("\n".join(left_out[:8]))
