"""What the dialogs that work through a folder share."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from writerid_app.tools import ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.widgets import choose
from writerid_app.widgets.parts import Card, Part, button, column, empty_state


class FolderDialog(ToolDialog):
    """Subclasses implement `take` and `write_csv`, and call `lay_out_results`."""

    def __init__(self, parent: QWidget, context: ToolContext, title: str, invitation: str) -> None:
        super().__init__(parent, context, title)
        self.setAcceptDrops(True)
        self.root = Path()  # files are named from here
        self.folder_button = button("Choose a folder…", self._choose_folder)
        self.files_button = button("Choose files…", self._choose_files)
        self.csv_button = button("Export CSV…", self._export)
        self.pages = QStackedWidget()
        column(empty_state(invitation), on=(card := Card()))
        self.pages.addWidget(card)

    def lay_out_results(self, results: QWidget, *acts: Part) -> None:
        self.pages.addWidget(results)
        tools = self.folder_button, self.files_button
        self.lay_out((self.pages, 1), tools=tools, acts=[*acts, self.csv_button])

    def begin(self, places: Sequence[Path]) -> None:
        self.root = places[0] if len(places) == 1 and places[0].is_dir() else places[0].parent
        self.pages.setCurrentIndex(1)

    def name_of(self, path: Path) -> str:
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def write_csv(self, path: Path) -> None:
        raise NotImplementedError

    def _choose_folder(self) -> None:
        if folder := choose.folder(self, self.windowTitle()):
            self.take([folder])

    def _choose_files(self) -> None:
        self.take(choose.samples_to_open(self, self.windowTitle()))

    def _export(self) -> None:
        self.save(choose.file_to_save(self, "Export", "results", "CSV (*.csv)"), self.write_csv)
