"""Where a gallery's files lie, and how each is put there whole and private."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from core.errors import GalleryError

FORMAT_VERSION = 1
LOCK_PATIENCE_S = 120.0
# A reader holds a file for milliseconds and a virus scanner for longer. Only Windows minds.
BUSY_PATIENCE_S = 2.0 if os.name == "nt" else 0.0
SYNCED_AT_ONCE = 16  # files; about what one writer brings

Result = TypeVar("Result")


class DamagedError(GalleryError):
    """A file could be read, but it is not what was written."""


class Layout:
    """Every name is prefixed, so that a gallery can share a folder with anything else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = folder / "writerid-index.json"
        self.lock = folder / "writerid.lock"
        self.writers = folder / "writerid-writers"
        self.samples = folder / "writerid-samples"
        self.cache = folder / "writerid-cache"
        self.pending = folder / "writerid-pending"
        self.damaged = folder / "writerid-damaged"

    def record(self, record_id: str) -> Path:
        return self.writers / f"{checked_id(record_id)}.h5"

    def sample(self, sample_id: str) -> Path:
        return self.samples / f"{checked_id(sample_id)}.h5"

    def caches(self, owner: str | None) -> Path:
        """Of the sample or the writer with this id, or else of the whole gallery."""
        return self.cache / ("gallery" if owner is None else checked_id(owner))


def new_id() -> str:
    return os.urandom(12).hex()


def is_id(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch("[0-9a-f]{24}", text) is not None


def checked_id(text: str) -> str:
    if not is_id(text):
        raise GalleryError(f"{text!r} is not an id that WriterID generates.")
    return text


def stored_files(folder: Path) -> list[Path]:
    """The files that WriterID put in `folder`, without the strays that other programs leave."""
    if not folder.exists():
        return []
    return sorted(path for path in folder.iterdir() if path.suffix == ".h5" and is_id(path.stem))


def refuse_newer(version: int, path: object) -> None:
    if version > FORMAT_VERSION:
        raise GalleryError(
            f"{path} was written by a newer WriterID (format {version}; this one reads format "
            f"{FORMAT_VERSION}). Update WriterID. Nothing was changed."
        )


def patiently(step: Callable[[], Result]) -> Result:
    """Repeats `step` while another process is in its way.

    Windows denies permission to replace or delete a file that is open, and to open one that is
    being replaced or deleted.
    """
    deadline = time.monotonic() + BUSY_PATIENCE_S
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return step()
        time.sleep(0.005)
    return step()


def make_folder(path: Path) -> None:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


@contextmanager
def private_file(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        yield file
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_whole(path: Path, content: bytes, *, draft: Path, durable: bool = True) -> None:
    """`path` holds its old content or all of the new, whenever the process dies."""
    with private_file(draft, durable=durable) as file:
        file.write(content)
    patiently(lambda: draft.replace(path))


def sync_files(paths: Sequence[Path]) -> None:
    """Makes their content survive a power cut. Asked for together, they share the disk's wait."""
    from concurrent.futures import ThreadPoolExecutor

    def sync(path: Path) -> None:
        with patiently(lambda: path.open("r+b")) as file:
            os.fsync(file.fileno())

    with ThreadPoolExecutor(SYNCED_AT_ONCE) as threads:
        list(threads.map(sync, paths))


def sync_folder(folder: Path) -> None:
    """Make the folder's names survive a power cut. Windows and network drives refuse to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(layout: Layout, *, patience_s: float = LOCK_PATIENCE_S) -> Iterator[None]:
    """The system frees the lock when its holder dies. Raises OSError if it cannot be had."""
    from filelock import FileLock, Timeout

    lock = FileLock(layout.lock, mode=0o600)
    try:
        lock.acquire(timeout=patience_s, poll_interval=0.01)
    except Timeout as error:
        raise OSError("another program is still changing it") from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turns the system's errors into one for the user, which starts with `failure`."""
    try:
        yield
    except OSError as error:
        raise GalleryError(f"{failure}: {error.strerror or error}.") from error


def delete_folder(folder: Path) -> None:
    if folder.exists():
        patiently(lambda: shutil.rmtree(folder))
