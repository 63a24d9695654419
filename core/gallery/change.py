"""One change to a gallery, made under its lock: all of it happens or none.

New files are staged in the pending folder. A plan then names them and the files that they
retire, they move into place, and replacing the index commits. Whatever the plan names and the
index does not list is deleted last, by this process or, if it dies, by the next. Attachments
follow their writers at the same moment.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import GalleryError
from core.gallery.attachments import hand_on
from core.gallery.disk import (
    DamagedError,
    Layout,
    delete_folder,
    is_id,
    make_folder,
    new_id,
    patiently,
    private_file,
    sync_files,
    sync_folder,
    write_whole,
)
from core.gallery.entries import Provenance, SampleEntry, WriterEntry
from core.gallery.index import Index, Row

if TYPE_CHECKING:
    from core.sample import Sample


@dataclass(frozen=True)
class Added:
    writer: WriterEntry
    new: int
    repeated: int  # samples that the writer already had


@dataclass(frozen=True)
class Files:
    """Stored files by id, and attachments by their owner's name."""

    records: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    names: dict[str, str | None] = field(default_factory=dict)  # retired ones, and their successors

    def paths(self, layout: Layout) -> list[Path]:
        return [*map(layout.sample, self.samples), *map(layout.record, self.records)]


class Change:
    def __init__(self, layout: Layout, before: Index) -> None:
        self.layout = layout
        self.before = before
        self.rows = dict(before.rows)
        self._created = Files()
        self._retired = Files()

    def add(self, writer: WriterEntry, samples: Iterable[tuple[Sample, Provenance]]) -> Added:
        """A sample that the writer has already counts once, unless its file needs replacing."""
        from core.gallery.digest import digest_of

        entries = {entry.digest: entry for entry in writer.samples}
        new = repeated = 0
        for sample, provenance in samples:
            digest = digest_of(sample)
            if (known := entries.get(digest)) and self.is_intact(known):
                repeated += 1
                continue
            entries[digest] = self._stage_sample(writer, sample, digest, provenance)
            new += 1
        if not entries:
            raise GalleryError(f"There is no writing to enrol for {writer.name}.")
        if new:
            kept = tuple(entries.values())
            self.retire([entry for entry in writer.samples if entries[entry.digest] is not entry])
            writer = replace(writer, samples=kept)
            self.put(writer)
        return Added(writer, new, repeated)

    def is_intact(self, entry: SampleEntry) -> bool:
        from core.gallery.samples import read_stored

        if entry.id in self._created.samples:
            return True
        try:
            read_stored(self.layout.sample(entry.id))
        except (DamagedError, FileNotFoundError):
            return False
        return True

    def put(self, writer: WriterEntry) -> None:
        """List a new writer, or the new state of one."""
        from core.gallery.container import pack

        if old := self.rows.get(writer.id):
            self._retired.records.append(old.record)
            self._retired.names[old.writer.name] = writer.name
            row = Row(writer, new_id(), old.place, old.version + 1)
        else:
            last = next(reversed(self.rows.values()), None)
            row = Row(writer, new_id(), last.place + 1 if last else 0, 0)
        self._stage(self.layout.record(row.record), pack(row.describe(), {}))
        self._created.records.append(row.record)
        self.rows[writer.id] = row

    def drop(self, writer: WriterEntry, *, successor: str | None = None) -> None:
        """Stop listing a writer. Their samples stay unless they are retired too."""
        self._retired.records.append(self.rows.pop(writer.id).record)
        self._retired.names[writer.name] = successor

    def retire(self, samples: Sequence[SampleEntry]) -> None:
        self._retired.samples.extend(entry.id for entry in samples)

    def commit(self) -> Index:
        if not (self._created.records or self._retired.records):
            return self.before
        layout, removal = self.layout, bool(self._retired.samples)
        sync_files([layout.pending / path.name for path in self._created.paths(layout)])
        after = self.before.followed_by(self.rows, removal=removal)
        self._forget(after)  # first, so that no moment has a writer gone and their influence left
        if not layout.index.exists():  # or the first change, cut short, would look like its loss
            self.write_index(self.before)
        plan = json.dumps([vars(self._created), vars(self._retired)]).encode()
        self._write(layout.pending / "plan.json", plan)
        sync_folder(layout.pending)
        for folder in (layout.samples, layout.writers):
            make_folder(folder)
        for path in self._created.paths(layout):
            patiently(partial((layout.pending / path.name).replace, path))
        for folder in (layout.samples, layout.writers):
            sync_folder(folder)
        self.write_index(after)
        return after

    def write_index(self, index: Index) -> None:
        self._write(self.layout.index, index.content())
        sync_folder(self.layout.folder)

    def _forget(self, after: Index) -> None:
        """Delete what was computed from changed writers, and at a removal from all that is gone."""
        owners: list[str | None] = [
            id_ for id_, row in self.before.rows.items() if self.rows.get(id_) is not row
        ]
        if self._retired.samples:
            cached = {path.name for path in self.layout.cache.glob("*") if is_id(path.name)}
            owners += [None, *(cached - after.by_sample.keys() - after.rows.keys())]
        for folder in map(self.layout.caches, owners):
            delete_folder(folder)

    def _stage_sample(
        self, writer: WriterEntry, sample: Sample, digest: str, provenance: Provenance
    ) -> SampleEntry:
        from core.gallery.samples import Stored, encode
        from core.sample import medium_of

        date = provenance.date or datetime.now().astimezone().isoformat(timespec="seconds")
        entry = SampleEntry(new_id(), medium_of(sample), digest, replace(provenance, date=date))
        self._stage(self.layout.sample(entry.id), encode(Stored(sample, entry, writer.id)))
        self._created.samples.append(entry.id)
        return entry

    def _stage(self, path: Path, content: bytes) -> None:
        make_folder(self.layout.pending)
        with private_file(self.layout.pending / path.name, durable=False) as file:  # until `commit`
            file.write(content)

    def _write(self, path: Path, content: bytes) -> None:
        make_folder(self.layout.pending)
        write_whole(path, content, draft=self.layout.pending / "draft")


def read_plan(layout: Layout) -> tuple[Files, Files]:
    """The files that an unfinished change creates, and those that it retires."""
    try:
        created, retired = json.loads((layout.pending / "plan.json").read_bytes())
        return Files(**created), Files(**retired)
    except (FileNotFoundError, ValueError, TypeError):
        return Files(), Files()


def settle(layout: Layout, index: Index) -> None:
    """Finish or undo the last change, whichever `index` says. Needs the lock."""
    if not layout.pending.exists():
        return
    created, retired = read_plan(layout)
    rows = index.rows.values()
    records = {*created.records, *retired.records} - {row.record for row in rows}
    samples = {*created.samples, *retired.samples}
    for row in rows if samples else ():
        samples.difference_update(entry.id for entry in row.writer.samples)
    for path in Files(list(records), list(samples)).paths(layout):
        path.unlink(missing_ok=True)
    if samples.intersection(retired.samples):
        delete_folder(layout.damaged)  # what it holds cannot be read, so it may be theirs
    if samples or records:
        for folder in filter(Path.exists, (layout.samples, layout.writers)):
            sync_folder(folder)
    hand_on(layout.folder, {k: v for k, v in retired.names.items() if k not in index.by_name})
    delete_folder(layout.pending)
