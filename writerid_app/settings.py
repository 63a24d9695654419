"""What the window remembers from one run to the next."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings

from writerid_app.places import data_folder

RECENT_COUNT = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_galleries() -> list[Path]:
    """Those that still exist, the latest first."""
    names = cast(list[str], settings().value("galleries", [], type=list))
    return [folder for folder in map(Path, names) if folder.is_dir()]


def remember_gallery(folder: Path) -> None:
    folders = dict.fromkeys([folder.absolute(), *recent_galleries()])
    settings().setValue("galleries", [str(each) for each in folders][:RECENT_COUNT])
