"""A gallery: a folder of enrolled writers that any number of processes can share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.errors import GalleryError
from core.gallery.change import Added, Change
from core.gallery.disk import Layout, explained, locked, new_id
from core.gallery.entries import Provenance, SampleEntry, Snapshot, WriterEntry
from core.gallery.index import Index, era_of
from core.gallery.names import clean_name, enrolled_as, normal_form
from core.gallery.store import Store

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from core.sample import Sample


class Gallery:
    """Opening touches nothing: a missing folder is an empty gallery, made at the first change.

    Each change is atomic, and durable once it returns. Listing writers loads no HDF5.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        self.layout = Layout(self.folder)
        self.store = Store(self.layout)

    def revision(self) -> str:
        """Differs after every change by any process. Reads one line."""
        return self.store.index().revision

    def snapshot(self) -> Snapshot:
        return self.store.index().snapshot

    def take_notices(self) -> list[str]:
        """What was repaired since the last call, for the user."""
        notices, self.store.notices = self.store.notices, []
        return notices

    def find(self, name: str) -> WriterEntry | None:
        return self.store.index().by_name.get(normal_form(name))

    def writer(self, name: str) -> WriterEntry:
        """As `find`, but an unknown name is an error."""
        return _writer(self.store.index(), name)

    def read(self, sample_id: str) -> Sample:
        from core.gallery.samples import read_stored

        path = self.layout.sample(sample_id)
        with explained(f"Cannot read {path}"):
            return read_stored(path).sample

    def add(self, name: str, samples: Sequence[tuple[Sample, Provenance]]) -> Added:
        name = clean_name(name)
        with self.store.change() as change:
            writer = change.before.by_name.get(name) or WriterEntry(new_id(), name, ())
            return change.add(writer, samples)

    def remove(self, name: str) -> None:
        self.writer(name)  # a mistyped folder is not created just to say so
        with self.store.change() as change:
            writer = _writer(change.before, name)
            change.retire(writer.samples)
            change.drop(writer)

    def remove_sample(self, sample_id: str) -> None:
        """A writer goes with their last sample."""
        with self.store.change() as change:
            change.retire([_take_sample(change, sample_id)])

    def move_sample(self, sample_id: str, name: str) -> None:
        """Gives a sample to another enrolled writer. A writer goes with their last sample."""
        self.writer(name)
        with self.store.change() as change:
            taker = _writer(change.before, name)
            if change.before.by_sample.get(sample_id) is not taker:
                samples = _combined(change, (*taker.samples, _take_sample(change, sample_id)))
                change.put(replace(taker, samples=tuple(samples)))

    def rename(self, old: str, new: str) -> None:
        new = clean_name(new)
        self.writer(old)
        with self.store.change() as change:
            writer = _writer(change.before, old)
            if change.before.by_name.get(new, writer) is not writer:
                raise GalleryError(f"{new} is already enrolled. If it is one person, merge them.")
            change.put(replace(writer, name=new))

    def merge(self, source: str, target: str) -> None:
        """`target` gains the samples of `source`, whose name goes."""
        self.writer(source)
        with self.store.change() as change:
            giver, taker = _writer(change.before, source), _writer(change.before, target)
            if giver is taker:
                raise GalleryError("A writer cannot be merged with themselves.")
            samples = _combined(change, taker.samples + giver.samples)
            samples.sort(key=lambda entry: entry.provenance.date)
            change.put(replace(taker, samples=tuple(samples)))
            change.drop(giver, successor=taker.name)

    def check(self) -> list[str]:
        """Reads every file, and names each that is damaged, missing or not listed."""
        from core.gallery.health import problems_of

        return problems_of(self.store)

    def rebuild(self) -> None:
        """Make the index anew from the files, as happens by itself when it is damaged."""
        with self.store.change(rebuilt=True):
            pass

    def read_cache(self, key: str, owner: str | None = None) -> dict[str, NDArray[Any]] | None:
        """None if it is missing or damaged."""
        from core.gallery import cache

        return cache.read(self.layout.caches(owner) / cache.file_name(key))

    def write_cache(
        self,
        key: str,
        arrays: Mapping[str, NDArray[Any]],
        *,
        revision: str,
        owner: str | None = None,
    ) -> None:
        """Keeps nothing if the write fails, or if anything was removed since `revision`.

        `owner` is the id of a sample or a writer. A sample's caches go with it, a writer's at any
        change to them, and the gallery-wide ones at any removal.
        """
        from core.gallery import cache

        content, layout = cache.encode(arrays), self.layout
        if not self.store.index().rows:
            return
        with suppress(OSError), locked(layout, patience_s=1):
            index = self.store.committed()
            if index is None or era_of(index.revision) != era_of(revision):
                return
            if owner is None or owner in index.by_sample or owner in index.rows:
                cache.write(layout.caches(owner) / cache.file_name(key), content)


def _take_sample(change: Change, sample_id: str) -> SampleEntry:
    """Takes a sample from its writer, who is dropped if it was their last."""
    writer = change.before.by_sample.get(sample_id)
    if writer is None:
        raise GalleryError(f"The gallery has no sample {sample_id}.")
    if kept := tuple(entry for entry in writer.samples if entry.id != sample_id):
        change.put(replace(writer, samples=kept))
    else:
        change.drop(writer)
    return next(entry for entry in writer.samples if entry.id == sample_id)


def _combined(change: Change, samples: Sequence[SampleEntry]) -> list[SampleEntry]:
    """Keeps the first sound copy of each piece of writing, and retires the others."""
    entries: dict[str, SampleEntry] = {}
    for entry in samples:
        if entry.digest not in entries or not change.is_intact(entries[entry.digest]):
            entries[entry.digest] = entry
    change.retire([entry for entry in samples if entries[entry.digest] is not entry])
    return list(entries.values())


def _writer(index: Index, name: str) -> WriterEntry:
    found = enrolled_as(name, index.by_name)
    if found is None:
        raise GalleryError(f"Nobody called {name} is enrolled.")
    return index.by_name[found]
