"""Where the user's data lies. Free of Qt, since the commands need it too."""

from pathlib import Path

from platformdirs import user_data_path


def default_gallery() -> Path:
    return _home() / "gallery"


def data_folder() -> Path:
    """The application's own folder, made if need be, which only its owner can read."""
    folder = _home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _home() -> Path:
    return user_data_path("WriterID", appauthor=False)
