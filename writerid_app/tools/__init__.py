"""The dialogs of the Tools menu. Each is imported on first use, to keep the launch quick."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from core.formats import Hints
from core.sample import Sample
from writerid_app.gallery_watcher import GalleryWatcher
from writerid_app.link.engine_link import EngineLink

COMPARE = "writerid_app.tools.compare:CompareDialog"
BATCH = "writerid_app.tools.batch:BatchDialog"
REPORT = "writerid_app.tools.report:ReportDialog"
PEN_CHECK = "writerid_app.dialogs.pen_check:PenCheckDialog"

# (menu text, shortcut or "", "module:Class")
TOOLS = (
    ("&Compare…", "Ctrl+Shift+C", COMPARE),
    ("&Who wrote which part…", "Ctrl+Shift+W", "writerid_app.tools.parts:PartsDialog"),
    ("&Report…", "Ctrl+Shift+R", REPORT),
    ("&Identify a folder…", "Ctrl+Shift+B", BATCH),
    ("Search a &folder…", "Ctrl+Shift+F", "writerid_app.tools.search:SearchDialog"),
    ("&Group by hand…", "Ctrl+Shift+G", "writerid_app.tools.group:GroupDialog"),
    ("Collect for a &study…", "", "writerid_app.tools.collect:CollectDialog"),
    ("&Export for analysis…", "", "writerid_app.tools.export:ExportDialog"),
    ("&Pen check…", "Ctrl+K", PEN_CHECK),
    ("E&valuate…", "", "writerid_app.tools.evaluate:EvaluateDialog"),
    ("&Adapt to these writers…", "", "writerid_app.tools.adapt:AdaptDialog"),
)


@dataclass(frozen=True)
class ToolContext:
    """All that a tool may use of the application."""

    parent: QWidget
    link: EngineLink
    gallery: GalleryWatcher
    writing: Callable[[], tuple[Sample, str, tuple[Path, Hints] | None]]  # FileActions.writing
    open_file: Callable[[Path], None]  # in the main window
    enrol: Callable[..., Any]  # WriterActions.enrol
    configure: Callable[..., None]  # Controller.configure

    def open(self, place: str, *args: object) -> Any:
        """Shows the tool at "module:Class", which is given this context and then `args`."""
        module, name = place.split(":")
        kind = getattr(import_module(module), name)
        dialog = kind(self.parent if place == PEN_CHECK else self, *args)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()
        return dialog
