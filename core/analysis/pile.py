"""A pile is any number of unlabelled files, each as one vector. Only what has changed is read."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import numpy as np

from core.analysis.pile_cache import (
    DamagedCacheError,
    PileCache,
    Record,
    Stamp,
    opened_cache,
    stamp_of,
)
from core.engine import Engine
from core.errors import ModelError, SampleError
from core.formats import Hints, Skipped, read_sample
from core.formats.folders import Entry, files_under, reason_to_skip
from core.formats.hints import AmbiguityError
from core.gallery.entries import key_of
from core.identity import head_cache
from core.identity.projection import Floats
from core.progress import Listener, Progress, ignore
from core.sample import Medium

POOLING = 1  # part of the cache's key: raise it when `Engine.vector` pools windows differently
MEDIA: tuple[Medium, ...] = get_args(Medium)
NO_SAMPLES = "The folder holds no samples."
_SYSTEM_FAULTS = OSError, MemoryError
_NO_STAMP = (-1, -1, -1)  # of a file that cannot be looked at; reading it gives the cause


@dataclass(frozen=True, eq=False)
class Embedded:
    """The files of one medium, in the order in which they were found."""

    files: list[str]  # as found under the place that was given
    stamps: list[Stamp]
    vectors: Floats  # (files, dimensions)

    def rows_of(self, file: Path) -> list[int]:
        """Where `file` itself lies among these, under any name or link."""
        with suppress(OSError):
            rows = self._by_size_and_time.get(stamp_of(file.stat())[:2], [])
            return [row for row in rows if file.samefile(self.files[row])]
        return []

    @cached_property
    def _by_size_and_time(self) -> dict[tuple[int, int], list[int]]:
        rows: dict[tuple[int, int], list[int]] = {}
        for row, stamp in enumerate(self.stamps):
            rows.setdefault(stamp[:2], []).append(row)
        return rows


@dataclass(eq=False)
class Pile:
    media: dict[Medium, Embedded] = field(default_factory=dict)  # only those that are present
    problems: dict[str, SampleError] = field(default_factory=dict)  # by file
    skipped: list[Skipped] = field(default_factory=list)  # what was not meant as a sample


@dataclass(frozen=True)
class PileReader:
    """Embeds files and folders through the cache in `home`."""

    engine: Engine
    home: Path
    hints: Hints = field(default_factory=Hints)
    settled: Mapping[str, Hints] = field(default_factory=dict)  # for these files, in their place

    def read(self, places: Sequence[Path], listener: Listener = ignore) -> Pile:
        """A file that cannot be used becomes a problem, and the rest go on."""
        try:
            return self._read(places, listener)
        except DamagedCacheError:
            return self._read(places, listener)

    def waiting(self, folder: Path) -> list[Path]:
        """The samples that `read` would have to embed, and those whose hints are in doubt."""
        with suppress(DamagedCacheError), opened_cache(self.home) as stored:
            found = _Place(folder)
            records = stored.recall(found.root, found.stamps, self._is_current)
            kinds = {key: kind for key, (kind, _) in records.items()}
            return [
                Path(name)
                for key, name in found.names.items()
                if (kinds[key].startswith("doubt") if key in kinds else not _reason_to_skip(name))
            ]
        return self.waiting(folder)

    def _read(self, places: Sequence[Path], listener: Listener) -> Pile:
        pile, listed = Pile(), []
        files: dict[str, tuple[list[str], list[Stamp], list[bytes]]] = {
            medium: ([], [], []) for medium in MEDIA
        }
        with opened_cache(self.home) as stored:
            for found in map(_Place, dict.fromkeys(places)):
                listener(Progress("Looking for changes", 0, 0))
                records = stored.recall(found.root, found.stamps, self._is_current)
                if not found.is_folder:
                    records = {key: each for key, each in records.items() if each[0] != "skipped"}
                listed.append((found, records))
            missing = []
            for found, records in listed:
                for key, name in found.names.items():
                    if name in self.settled:
                        listener(Progress("Looking for changes", 0, 0))
                        records[key] = self._settled(stored, found, key)
                    elif key not in records:
                        missing.append((found, records, key))
            job = partial(_examine, hints=self.hints)
            asked = [(found.names[key], found.is_folder) for found, _, key in missing]
            results = self.engine.crew.each(job, asked, listener, "Embedding the files")
            with closing(results):
                for (found, records, key), result in zip(missing, results, strict=True):
                    assert not isinstance(result, SampleError)
                    records[key] = self._kept(stored, found, key, *result)
        taken: set[bytes] = set()
        for found, records in listed:
            pile.skipped += found.skipped
            if found.is_folder and all(kind == "skipped" for kind, _ in records.values()):
                pile.problems[str(found.given)] = SampleError(NO_SAMPLES)
            for key, name in found.names.items():
                kind, content = records[key]
                if key in taken:
                    continue
                if kind in files:
                    names, stamps, vectors = files[kind]
                    names.append(name)
                    stamps.append(found.stamps[key])
                    vectors.append(content)
                elif kind == "skipped":
                    pile.skipped.append(Skipped(Path(name), content.decode()))
                else:
                    pile.problems[name] = _problem(kind, content.decode())
            taken.update(found.names)
        for medium in MEDIA:
            names, stamps, vectors = files[medium]
            if names:
                matrix = np.frombuffer(b"".join(vectors), np.float32).reshape(len(names), -1)
                pile.media[medium] = Embedded(names, stamps, matrix)
        return pile

    def _settled(self, stored: PileCache, found: "_Place", key: bytes) -> Record:
        """The record of a file that has hints of its own."""
        name, stamps = found.names[key], {key: found.stamps[key]}
        reader = replace(self, hints=self.settled[name], settled={})
        known = stored.recall(Path(os.fsdecode(key)), stamps, reader._is_current)
        return known.get(key) or reader._kept(
            stored, found, key, *_examine(self.engine, (name, found.is_folder), reader.hints)
        )

    def _kept(
        self, stored: PileCache, found: "_Place", key: bytes, record: Record, lasting: bool
    ) -> Record:
        method, stamp = self._methods.get(record[0], self._methods[""]), found.stamps[key]
        if lasting and stamp != _NO_STAMP:
            stored.add(key, method, stamp, record)
        return record

    def _is_current(self, method: str) -> bool:
        """Loads the models, which for a new folder waits until the helpers have been started."""
        return method in self._methods.values()

    @cached_property
    def _methods(self) -> dict[str, str]:
        """All that a record depends on besides its file: for ink, for scans, and for the rest."""
        parts: dict[str, object] = {}
        for medium in MEDIA:
            models, calibrations = self.engine.models(medium), {}
            with suppress(ModelError):  # each file of that medium will say so
                calibrations = dict(self.engine.backend(medium).calibrations)
            parts[medium] = (
                (medium, head_cache.method(), POOLING),
                [model.fingerprint for model in models.values()],
                [each.projection.fingerprint for each in calibrations.values()],
                self.hints if medium == "ink" else self.hints.selections,
            )
        parts[""] = *parts.values(), _release()  # the next may read a format that this one cannot
        return {kind: f"{key_of(repr(part).encode()):016x}" for kind, part in parts.items()}


class _Place:
    """The files at a path as it is now, by their absolute paths. None of them is opened."""

    def __init__(self, given: Path) -> None:
        self.given = given
        self.is_folder = os.path.isdir(given)  # noqa: PTH112  (Path's raises if access is denied)
        # A link to a file goes by its own name, as it does when it is found in a folder.
        folder, name = (given, "") if self.is_folder else (given.parent, given.name)
        self.root = Path(os.path.realpath(folder), name)
        self.names: dict[bytes, str] = {}
        self.stamps: dict[bytes, Stamp] = {}
        self.skipped: list[Skipped] = []
        entries: list[Entry] = [self.root]
        if self.is_folder:
            entries = list(files_under(self.root, self._skip))
        start, prefix = len(str(self.root / "_")) - 1, str(given / "_")[:-1]
        for entry in entries:
            path = os.fspath(entry)
            key = os.fsencode(path)
            self.names[key] = str(given) if entry is self.root else prefix + path[start:]
            try:
                self.stamps[key] = stamp_of(entry.stat())
            except OSError:
                self.stamps[key] = _NO_STAMP

    def _skip(self, item: Skipped) -> None:
        self.skipped.append(replace(item, path=self.given / item.path.relative_to(self.root)))


def _examine(engine: Engine, file: tuple[str, bool], hints: Hints) -> tuple[Record, bool]:
    """What a file turns out to be, and whether that holds for as long as the file is unchanged."""
    name, in_folder = file
    reason = _reason_to_skip(name)
    if reason and in_folder:
        return ("skipped", reason.encode()), True
    lasting = not reason  # a named file is always tried, but a folder must go on skipping it
    try:
        reading = engine.read(read_sample(name, hints))
        return (reading.medium, engine.vector(reading).tobytes()), lasting
    except (SampleError, ModelError) as error:
        kind = f"doubt {error.hint}" if isinstance(error, AmbiguityError) else "problem"
        # The fault may be the system's or the model's, and then says nothing about the file.
        passing = isinstance(error, ModelError) or isinstance(error.__context__, _SYSTEM_FAULTS)
        return (kind, str(error).encode(errors="replace")), lasting and not passing


def _reason_to_skip(name: str) -> str | None:
    """A folder that could not be listed is a problem, and is never skipped."""
    return None if os.path.isdir(name) else reason_to_skip(Path(name))  # noqa: PTH112


def _problem(kind: str, message: str) -> SampleError:
    if kind.startswith("doubt"):
        return AmbiguityError(message, kind.partition(" ")[2])
    return SampleError(message)


@cache
def _release() -> str:
    return version("writerid")
