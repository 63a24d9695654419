"""Finding the samples among whatever else a folder holds."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.errors import SampleError
from core.formats.registry import HEAD_BYTES, READERS, SHARED_SUFFIXES, as_text, reader_for

_SYSTEM_FOLDERS = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir")


def find_samples(paths: Iterable[Path]) -> Iterator[Path]:
    """Files as given, and the samples under each folder in sorted order.

    What cannot be opened is yielded too, so that reading it reports the cause.
    """
    for path in map(Path, paths):
        if _is_folder(path):
            yield from _walk(path, set())
        else:
            yield path


def find_writers(folder: Path) -> dict[str, list[Path]]:
    """The samples of each subfolder that has any, under the subfolder's name."""
    try:
        subfolders = list(filter(_is_folder, _visible(folder)))
    except OSError as error:
        raise SampleError(f"The folder cannot be read: {error.strerror}.") from None
    found = {child.name: list(_walk(child, {folder.resolve()})) for child in subfolders}
    return {name: paths for name, paths in found.items() if paths}


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _visible(folder: Path) -> list[Path]:
    return sorted(
        child
        for child in folder.iterdir()
        if not child.name.startswith((".", "~$")) and child.name not in _SYSTEM_FOLDERS
    )


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # a link that leads back
        return
    seen.add(folder.resolve())
    try:
        children = _visible(folder)
    except OSError:
        yield folder
        return
    for child in children:
        if _is_folder(child):
            yield from _walk(child, seen)
        elif _is_sample(child):
            yield child


def _is_sample(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in READERS:
        return True
    if suffix not in SHARED_SUFFIXES and not re.fullmatch(r"(\.\d+)?", suffix):
        return False
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return suffix in SHARED_SUFFIXES
    name = reader_for(head, suffix)
    if name != "table":
        return name is not None
    from core.formats.readers.table.layout import resembles_points  # few runs meet a table

    return resembles_points(as_text(head)) or (not head and suffix in (".csv", ".tsv"))
