"""Moving between galleries."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.errors import WriterIdError
from core.gallery.gallery import Gallery
from writerid_app.settings import remember_gallery
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import tell

if TYPE_CHECKING:
    from writerid_app.window import MainWindow


class GalleryActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

    def create(self) -> None:
        if folder := choose.folder(self._window, "Name the new gallery's folder", new=True):
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                if any(folder.iterdir()):
                    tell(self._window, f"{folder} is not empty. A new gallery needs a new folder.")
                else:
                    self.open(folder)
            except OSError as error:
                tell(self._window, f"{folder} cannot be made: {error.strerror}.")

    def choose_and_open(self) -> None:
        if folder := choose.folder(self._window, "Open a gallery"):
            self.open(folder)

    def open(self, folder: Path) -> None:
        try:
            Gallery(folder).snapshot()
        except (WriterIdError, OSError) as error:
            tell(self._window, str(error))
        else:
            remember_gallery(folder)
            self._window.session.open_gallery(folder)
