"""Where the application keeps what it remembers."""

from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings


def data_folder() -> Path:
    """The application's own folder, made if need be, which only its owner can read."""
    folder = user_data_path("WriterID", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
