"""What was made of each file that was embedded, kept for the next search. It is private.

SQLite lets several processes share it, and keeps what was done when one of them is stopped.
The window saves file by file, so nothing waits for the disk. A checksum finds a torn record.
"""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from core.errors import WriterIdError
from core.gallery.disk import delete_folder, make_folder

FOLDER = "search-cache"
SAVE_EVERY_S = 2.0  # a commit writes whole pages, which would slow a pile of short samples

Stamp = tuple[int, int, int]  # size, and when the content and the entry last changed
Record = tuple[str, bytes]  # what the file turned out to be, and its vector or a sentence

_SET_UP = """
PRAGMA page_size = 65536;
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (
    path BLOB, method TEXT, size INTEGER, modified INTEGER, changed INTEGER, kind TEXT,
    content BLOB, checksum INTEGER, PRIMARY KEY (path, method)
);
"""


class DamagedCacheError(WriterIdError):
    """The cache could not be read, and has been deleted."""


def stamp_of(status: os.stat_result) -> Stamp:
    """The entry's time gives away a file that was replaced by a copy which kept its date."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def clear_cache(home: Path) -> None:
    try:
        delete_folder(home / FOLDER)
    except OSError as error:
        raise WriterIdError(f"{home / FOLDER} cannot be deleted: {error.strerror}.") from None


class PileCache:
    """Records by absolute path, and by a method that stands for all else that they depend on."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._unsaved: list[tuple[object, ...]] = []
        self._saved_at = time.monotonic()

    def recall(
        self, place: Path, stamps: Mapping[bytes, Stamp], is_current: Callable[[str], bool]
    ) -> dict[bytes, Record]:
        """The records that still hold, of a file or of the files under a folder.

        `stamps` are of all that is there now. What has gone or changed is deleted.
        """
        rows = self._database.execute(
            "SELECT * FROM files WHERE path >= ? AND path < ?", _span(place)
        )
        records, stale = {}, []
        for row in rows:
            if stamps.get(row[0]) != row[2:5]:
                stale.append(row[:2])
            elif not is_current(row[1]):
                continue
            elif isinstance(row[6], bytes) and row[7] == _checksum(row[0], row[6]):
                records[row[0]] = row[5:7]
            else:
                stale.append(row[:2])
        if stale:
            with self._database:
                self._database.executemany("DELETE FROM files WHERE path = ? AND method = ?", stale)
        return records

    def add(self, path: bytes, method: str, stamp: Stamp, record: Record) -> None:
        self._unsaved.append((path, method, *stamp, *record, _checksum(path, record[1])))
        if time.monotonic() - self._saved_at > SAVE_EVERY_S:
            self.save()

    def save(self) -> None:
        rows, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if rows:
            with self._database:
                self._database.executemany("REPLACE INTO files VALUES (?,?,?,?,?,?,?,?)", rows)


@contextmanager
def opened_cache(home: Path) -> Iterator[PileCache]:
    file = home / FOLDER / "vectors-2.sqlite"
    try:
        make_folder(file.parent)
        if not file.exists():
            file.touch(mode=0o600)  # SQLite gives its journal the same rights
    except OSError as error:
        raise WriterIdError(f"{file} cannot be written: {error.strerror}.") from None
    try:
        with closing(sqlite3.connect(file, timeout=60)) as database:
            database.executescript(_SET_UP)
            cache = PileCache(database)
            try:
                yield cache
            finally:
                cache.save()
    except sqlite3.OperationalError as error:
        raise WriterIdError(f"The search cache {file} cannot be used: {error}.") from None
    except sqlite3.DatabaseError:
        clear_cache(home)
        raise DamagedCacheError("The search cache was damaged, and has been cleared.") from None


def _checksum(path: bytes, content: bytes) -> int:
    return zlib.crc32(content, zlib.crc32(path))


def _span(place: Path) -> tuple[bytes, bytes]:
    """The paths that lie at `place` sort from the first of these, up to the second."""
    if not os.path.isdir(place):  # noqa: PTH112  (Path.is_dir raises where access is denied)
        return bytes(place), bytes(place) + b"\0"
    first = bytes(place).removesuffix(separator := os.sep.encode())
    return first + separator, first + bytes([separator[0] + 1])
