"""Where the user's data lies. Free of Qt, since the commands need it too."""

import shutil
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from platformdirs import user_data_path

from core.errors import WriterIdError
from core.gallery.attachments import ATTACHMENTS
from core.gallery.disk import make_folder
from core.gallery.gallery import Gallery

ENROLMENTS = "enrolments"  # the kind of attachment that an unfinished enrolment is


def default_gallery() -> Path:
    return _home() / "gallery"


def data_folder() -> Path:
    """The application's own folder, made if need be, which only its owner can read."""
    folder = _home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stray_drafts(gallery: Path) -> Path:
    """Holds the unfinished enrolments that a gallery could not take, and those of version 0.1.0."""
    return _home() / ENROLMENTS / f"{crc32(bytes(gallery.resolve())):08x}"


def attach_stray_drafts(gallery: Path) -> None:
    """Moves them into the gallery if it can take them now, so that its changes reach them."""
    with suppress(OSError, WriterIdError):
        for draft in stray_drafts(gallery).glob("*/"):
            Gallery(gallery).snapshot()  # refuses a newer format
            for folder in (gallery, gallery / ATTACHMENTS, gallery / ATTACHMENTS / ENROLMENTS):
                make_folder(folder)
            shutil.move(draft, folder)


def _home() -> Path:
    return user_data_path("WriterID", appauthor=False)
