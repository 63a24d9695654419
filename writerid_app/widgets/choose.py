"""Asks for files and folders to open or save to. Each dialog starts where the last one ended."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QDropEvent, QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QFileDialog, QWidget

from core.formats import SUFFIXES
from core.formats.saving import save_private
from writerid_app import theme
from writerid_app.settings import settings
from writerid_app.widgets.messages import attempt, warn

SAMPLES = f"Ink and scans ({' '.join(f'*{suffix}' for suffix in sorted(SUFFIXES))})"
EVERYTHING = "All files (*)"
PNG_SCALE = 3  # sharp in print
Paint = Callable[[QPainter], object]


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


def ask_to_export(parent: QWidget, stem: str, size: QSize, paint: Paint) -> None:
    path = file_to_save(parent, "Export a picture", stem, "PNG (*.png)", "SVG (*.svg)")
    if path is None:
        return
    encode = {".png": _png, ".svg": _svg}.get(path.suffix.lower())
    if encode is None:
        warn(parent, "Pictures are exported as .png or .svg.")
        return
    buffer = QBuffer()
    encode(buffer, size, paint)
    attempt(parent, lambda: save_private(path, bytes(buffer.data().data())))


def _png(buffer: QBuffer, size: QSize, paint: Paint) -> None:
    image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint_on(image, size, paint)
    image.save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(buffer: QBuffer, size: QSize, paint: Paint) -> None:
    from PySide6.QtSvg import QSvgGenerator

    drawing = QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(96)
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    _paint_on(drawing, size, paint)


def _paint_on(device: QPaintDevice, size: QSize, paint: Paint) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, size.width(), size.height(), theme.colours().paper)
        paint(painter)
