"""Working the index out again from the writers' records and the samples."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from core.gallery.change import Change, read_plan, settle
from core.gallery.container import unpacked
from core.gallery.disk import (
    DamagedError,
    Layout,
    delete_folder,
    make_folder,
    new_id,
    patiently,
    stored_files,
)
from core.gallery.entries import SampleEntry, WriterEntry
from core.gallery.index import Index, Row
from core.gallery.names import unused_name
from core.gallery.samples import read_stored


@dataclass(frozen=True)
class Survey:
    index: Index  # of the records that can be read
    recovered: list[WriterEntry]  # writers of the samples that no such record lists
    unusable: list[Path]  # damaged or superseded, and listed nowhere


def read_record(path: Path) -> Row:
    with unpacked(patiently(path.read_bytes), source=path) as (about, _):
        row = Row.described_by(about)
        if row.record != path.stem:
            raise ValueError("another writer's record")
        return row


def survey(layout: Layout, *, remembered: Index) -> Survey:
    """Only reads. A change that was cut short counts as made if all its files are in place.

    `remembered` is the last index seen, which can name writers whose records are lost.
    """
    created, retired = (files.paths(layout) for files in read_plan(layout))
    void = set(retired if all(path.exists() for path in created) else created)
    found, unusable = [], []
    for path in set(stored_files(layout.writers)) - void:
        try:
            found.append(read_record(path))
        except DamagedError:
            unusable.append(path)

    found.sort(key=lambda row: (row.place, row.version, row.record))
    rows = {row.writer.id: row for row in found}
    unusable += [layout.record(row.record) for row in found if rows[row.writer.id] is not row]
    token = hashlib.sha256("".join(row.record for row in found).encode()).hexdigest()[:24]
    index = Index(f"{token}-{token}", rows)

    orphans: dict[tuple[str, str], list[SampleEntry]] = defaultdict(list)
    for path in stored_files(layout.samples):
        if path.stem not in index.by_sample and path not in void:
            try:
                stored = read_stored(path)
            except DamagedError:
                unusable.append(path)
                continue
            owner = remembered.by_sample.get(path.stem)
            key = (owner.id, owner.name) if owner else (stored.writer_id, "Recovered writer")
            orphans[key].append(stored.entry)
    recovered: dict[str, WriterEntry] = {}
    for (_, wanted), entries in orphans.items():
        name = unused_name(wanted, taken={*index.by_name, *recovered})
        samples = sorted(entries, key=lambda entry: entry.provenance.date)
        recovered[name] = WriterEntry(new_id(), name, tuple(samples))
    return Survey(index, list(recovered.values()), unusable)


def rebuild(layout: Layout, found: Survey) -> Index:
    """Commit a survey that was made under the lock. What cannot be used is set aside."""
    settle(layout, found.index)
    for path in filter(Path.exists, [*found.unusable, layout.index]):
        make_folder(layout.damaged)
        patiently(partial(path.replace, layout.damaged / f"{new_id()}-{path.name}"))
        if path != layout.index:
            delete_folder(layout.caches(path.stem))
    change = Change(layout, Index().followed_by(found.index.rows, removal=True))
    for writer in found.recovered:
        change.put(writer)
    change.write_index(change.before)
    index = change.commit()
    settle(layout, index)
    return index
