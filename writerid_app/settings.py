"""Where the application keeps what it remembers."""

import json
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings

RECENT_COUNT = 8


def data_folder() -> Path:
    """The application's own folder, made if need be, which only its owner can read."""
    folder = user_data_path("WriterID", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_galleries() -> list[Path]:
    """Those that still exist, the latest first."""
    folders = map(Path, json.loads(str(settings().value("galleries", "[]"))))
    return [folder for folder in folders if folder.is_dir()]


def remember_gallery(folder: Path) -> None:
    folders = dict.fromkeys([folder.absolute(), *recent_galleries()])
    settings().setValue("galleries", json.dumps([str(each) for each in folders][:RECENT_COUNT]))
