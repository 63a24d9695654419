"""The index: the one file whose replacement commits a change.

It is JSON with one writer a line, so that a change parses and formats only the lines it touches.
"""

import json
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from core.gallery.disk import FORMAT_VERSION, DamagedError, new_id, patiently, refuse_newer
from core.gallery.entries import Provenance, SampleEntry, Snapshot, WriterEntry

_FORMAT = re.compile(rb'"format"\s*:\s*(\d{1,9})')
_HEAD = re.compile(rb'\{"format": \d+, "revision": "([\w-]+)", "crc32": (\d+), "writers": \[\n')
_BETWEEN, _TAIL = b",\n", b"\n]}\n"


def describe_sample(entry: SampleEntry) -> dict[str, Any]:
    known = {key: value for key, value in vars(entry.provenance).items() if value}
    return {**vars(entry), "provenance": known}


def sample_entry(about: dict[str, Any]) -> SampleEntry:
    provenance = Provenance(**about["provenance"])
    return SampleEntry(about["id"], about["medium"], about["digest"], provenance)


@dataclass(frozen=True)
class Row:
    """A writer as the index lists them. Their record file holds the same, for a rebuild."""

    writer: WriterEntry
    record: str  # id of that file
    place: int  # writers are listed in this order
    version: int  # counts the changes to this writer

    @classmethod
    def described_by(cls, about: dict[str, Any]) -> "Row":
        writer = WriterEntry(about["id"], about["name"], tuple(map(sample_entry, about["samples"])))
        return cls(writer, about["record"], about["place"], about["version"])

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.writer.id,
            "name": self.writer.name,
            "record": self.record,
            "place": self.place,
            "version": self.version,
            "samples": list(map(describe_sample, self.writer.samples)),
        }

    @cached_property
    def line(self) -> bytes:
        return json.dumps(self.describe()).encode()


@dataclass(frozen=True)
class Index:
    revision: str = "empty-empty"  # "<era>-<change>"; each removal starts a new era
    rows: dict[str, Row] = field(default_factory=dict)  # by writer id, oldest first

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.revision, tuple(row.writer for row in self.rows.values()))

    @cached_property
    def by_name(self) -> dict[str, WriterEntry]:
        return {row.writer.name: row.writer for row in self.rows.values()}

    @cached_property
    def by_sample(self) -> dict[str, WriterEntry]:
        return {s.id: row.writer for row in self.rows.values() for s in row.writer.samples}

    def followed_by(self, rows: dict[str, Row], *, removal: bool) -> "Index":
        era = new_id() if removal or not self.rows else era_of(self.revision)
        return Index(f"{era}-{new_id()}", rows)

    def content(self) -> bytes:
        body = _BETWEEN.join(row.line for row in self.rows.values()) + _TAIL
        head = f'"format": {FORMAT_VERSION}, "revision": "{self.revision}"'
        return f'{{{head}, "crc32": {zlib.crc32(body)}, "writers": [\n'.encode() + body


def era_of(revision: str) -> str:
    return revision.partition("-")[0]


def read_index(path: Path, *, known: Index) -> Index:
    """Reuses `known`, or those of its rows that have not changed."""
    with patiently(lambda: path.open("rb")) as file:
        first = file.readline(256)
        head = _HEAD.fullmatch(first)
        if version := _FORMAT.search(first if head else first + file.read()):
            refuse_newer(int(version[1]), path.parent)
        if head and head[1].decode() == known.revision:
            return known
        body = file.read()
    if head is None or zlib.crc32(body) != int(head[2]):
        raise DamagedError(f"{path} is damaged.")
    unchanged = {row.line: row for row in known.rows.values()}
    lines = filter(None, body.removesuffix(_TAIL).split(_BETWEEN))
    rows = (unchanged.get(line) or _parse(line) for line in lines)
    return Index(head[1].decode(), {row.writer.id: row for row in rows})


def _parse(line: bytes) -> Row:
    row = Row.described_by(json.loads(line))
    vars(row)["line"] = line  # spares formatting it again
    return row
