"""Moving between galleries."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.errors import WriterIdError
from core.gallery.gallery import Gallery
from writerid_app.controller import Controller
from writerid_app.settings import remember_gallery
from writerid_app.widgets import choose
from writerid_app.widgets.messages import warn


@dataclass
class GalleryActions:
    parent: QWidget
    controller: Controller

    def create(self) -> None:
        if folder := choose.folder(self.parent, "Name the new gallery's folder", new=True):
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                if any(folder.iterdir()):
                    warn(self.parent, f"{folder} is not empty. A new gallery needs a new folder.")
                else:
                    self.open(folder)
            except OSError as error:
                warn(self.parent, f"{folder} cannot be made: {error.strerror}.")

    def choose_and_open(self) -> None:
        if folder := choose.folder(self.parent, "Open a gallery"):
            self.open(folder)

    def open(self, folder: Path) -> None:
        try:
            Gallery(folder).snapshot()
        except (WriterIdError, OSError) as error:
            warn(self.parent, str(error))
        else:
            remember_gallery(folder)
            self.controller.open_gallery(folder)
