"""Files and folders, asked for or dropped. Each dialog starts where the last one ended."""

import re
from pathlib import Path

from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from core.formats import SUFFIXES
from writerid_app.settings import settings

SAMPLES = f"Ink and scans ({' '.join(f'*{suffix}' for suffix in sorted(SUFFIXES))})"
EVERYTHING = "All files (*)"


def file_to_open(parent: QWidget, title: str, *kinds: str) -> Path | None:
    """Each of `kinds` is a filter such as "Tables (*.csv)"."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*kinds, EVERYTHING])
    return _answer(dialog)


def samples_to_open(parent: QWidget, title: str) -> list[Path]:
    """Any number of ink files and scans."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([SAMPLES, EVERYTHING])
    return list(map(Path, dialog.selectedFiles())) if _answer(dialog) else []


def file_to_save(parent: QWidget, title: str, stem: str, *kinds: str) -> Path | None:
    """A name typed without a suffix gets that of the chosen kind."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile)

    def follow(kind: str) -> None:
        dialog.setDefaultSuffix(re.findall(r"\*\.(\w+)", kind)[0])

    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(kinds)
    dialog.filterSelected.connect(follow)
    follow(kinds[0])
    dialog.selectFile(stem)
    return _answer(dialog)


def folder(parent: QWidget, title: str, *, new: bool = False) -> Path | None:
    mode = QFileDialog.FileMode.AnyFile if new else QFileDialog.FileMode.Directory
    dialog = _dialog(parent, title, mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    if new:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
    return _answer(dialog)


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(settings().value("folder", str(Path.home()))))
    dialog.setFileMode(mode)
    return dialog


def _answer(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        settings().setValue("folder", str(path.parent))
    return path
