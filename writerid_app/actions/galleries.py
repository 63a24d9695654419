"""Moving between galleries."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.errors import WriterIdError
from core.gallery.gallery import Gallery
from writerid_app.session import Session
from writerid_app.settings import remember_gallery
from writerid_app.widgets import choose
from writerid_app.widgets.boxes import tell


@dataclass
class GalleryActions:
    parent: QWidget
    session: Session

    def create(self) -> None:
        if folder := choose.folder(self.parent, "Name the new gallery's folder", new=True):
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                if any(folder.iterdir()):
                    tell(self.parent, f"{folder} is not empty. A new gallery needs a new folder.")
                else:
                    self.open(folder)
            except OSError as error:
                tell(self.parent, f"{folder} cannot be made: {error.strerror}.")

    def choose_and_open(self) -> None:
        if folder := choose.folder(self.parent, "Open a gallery"):
            self.open(folder)

    def open(self, folder: Path) -> None:
        try:
            Gallery(folder).snapshot()
        except (WriterIdError, OSError) as error:
            tell(self.parent, str(error))
        else:
            remember_gallery(folder)
            self.session.open_gallery(folder)
