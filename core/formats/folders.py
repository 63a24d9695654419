"""Finding the samples among whatever else a folder holds, and accounting for the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import SampleError
from core.formats import limits
from core.formats.registry import HEAD_BYTES, READERS, Unread, as_text, reader_for
from core.wording import counted

_SYSTEM_NAMES = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir")
_NAMED_IN_SUMMARY = 3


@dataclass(frozen=True)
class Skipped:
    """Something in a folder that is not read."""

    path: Path
    reason: str
    writer: bool = False  # a writer's whole subfolder, so the writer is left out

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


Skip = Callable[[Skipped], object]
Entry = os.DirEntry[str] | Path


def unreported(skipped: Skipped) -> None:
    """For a caller with nobody to tell."""


def find_samples(paths: Iterable[Path], skip: Skip = unreported) -> Iterator[Path]:
    """Files as given, and the samples under each folder in sorted order.

    `skip` is told of everything else. What cannot be opened is yielded, so that reading it reports
    the cause.
    """
    for path in map(Path, paths):
        if _is_folder(path):
            yield from _walk(path, set(), skip)
        else:
            yield path


def find_writers(folder: Path, skip: Skip = unreported) -> dict[str, list[Path]]:
    """The samples of each subfolder, under its name.

    `skip` is told of everything else, and of each subfolder that has no samples.
    """
    try:
        children = _visible(folder, skip)
    except OSError as error:
        raise SampleError(f"The folder cannot be read: {error.strerror}.") from None
    writers = {}
    for child in map(Path, children):
        if not _is_folder(child):
            skip(Skipped(child, "It is in no writer's subfolder."))
        elif paths := list(_walk(child, {folder.resolve()}, skip)):
            writers[child.name] = paths
        else:
            reason = "This writer is left out: the folder holds no ink or scans that can be read."
            skip(Skipped(child, reason, writer=True))
    return writers


def summary_of(skipped: Sequence[Skipped]) -> str:
    """A sentence that counts what was skipped, and names the first few."""
    names = ", ".join(item.path.name for item in skipped[:_NAMED_IN_SUMMARY])
    more = len(skipped) - _NAMED_IN_SUMMARY
    rest = f" and {more:,} more" if more > 0 else ""
    return f"Skipped {counted(len(skipped), 'file')}: {names}{rest}."


def files_under(
    folder: Path, skip: Skip = unreported, seen: set[Path] | None = None
) -> Iterator[Entry]:
    """Every visible file in sorted order, with none opened, and any folder that cannot be listed.

    Entries are several times quicker than paths, which tells in a folder of 100,000.
    """
    seen = set() if seen is None else seen
    if folder.resolve() in seen:
        skip(Skipped(folder, "It links to a folder that is already being read."))
        return
    seen.add(folder.resolve())
    try:
        children = _visible(folder, skip)
    except OSError:
        yield folder
        return
    for child in children:
        if _is_folder(child):
            yield from files_under(Path(child), skip, seen)
        else:
            yield child


def _is_folder(path: Entry) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _visible(folder: Path, skip: Skip) -> list[os.DirEntry[str]]:
    children = []
    for child in sorted(os.scandir(folder), key=lambda child: os.path.normcase(child.name)):
        if child.name.startswith((".", "~$")) or child.name in _SYSTEM_NAMES:
            skip(Skipped(Path(child), "It is hidden, or belongs to the system."))
        else:
            children.append(child)
    return children


def _walk(folder: Path, seen: set[Path], skip: Skip) -> Iterator[Path]:
    for path in map(Path, files_under(folder, skip, seen)):
        if not _is_folder(path) and (reason := reason_to_skip(path)):
            skip(Skipped(path, reason))
        else:
            yield path


def reason_to_skip(path: Path) -> str | None:
    """None for a file that was meant as a sample, whether or not it can be read."""
    suffix = path.suffix.lower()
    if suffix in READERS:
        return None
    try:
        if path.name.endswith(("~", ".bak")) and _original_of(path).exists():
            return "It is a backup of the file beside it."
        if path.exists() and not path.is_file():
            return "It is not a file."
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            if not head:
                return None if suffix in (".csv", ".tsv") else "It is empty."
            kind = reader_for(head, suffix)
            if kind == "nested" and path.stat().st_size <= limits.INK_MEGABYTES * 10**6:
                head += file.read()  # the points may come after much else
    except OSError:
        return None
    if isinstance(kind, Unread):
        return None if kind.handwritten else kind.message
    if kind == "table":
        from core.formats.readers.table import layout  # few runs meet a table

        return None if layout.resembles_points(as_text(head)) else "It is text with no pen points."
    if kind == "nested":
        from core.formats.readers import nested

        return None if nested.resembles_points(as_text(head)) else "It is data with no pen points."
    return None if kind else "It is not ink, an image or a PDF in a format that can be read."


def _original_of(backup: Path) -> Path:
    return backup.parent / backup.name.removesuffix("~").removesuffix(".bak")
