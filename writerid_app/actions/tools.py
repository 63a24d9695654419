"""Opens the dialogs of the Tools menu. Each is imported on first use, to keep the launch quick."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from PySide6.QtWidgets import QWidget

from writerid_app.tools import PEN_CHECK, ToolContext


@dataclass
class ToolActions:
    parent: QWidget
    context: ToolContext

    def open(self, place: str) -> Any:
        """`place` is "module:Class", as in TOOLS."""
        module, name = place.split(":")
        kind = getattr(import_module(module), name)
        dialog = kind(self.parent) if place == PEN_CHECK else kind(self.parent, self.context)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()
        return dialog
