"""Working the index out again from the writers' records and the samples."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from core.gallery.change import Change, read_plan, settle
from core.gallery.container import unpacked
from core.gallery.disk import DamagedError, Layout, make_folder, new_id, stored_files
from core.gallery.entries import SampleEntry, WriterEntry
from core.gallery.index import Index, Row
from core.gallery.names import unused_name
from core.gallery.samples import read_stored


@dataclass(frozen=True)
class Survey:
    index: Index  # of the records that can be read
    unnamed: list[WriterEntry]  # writers of the samples that no such record lists
    unusable: list[Path]  # damaged or superseded, and listed nowhere


def read_record(path: Path) -> Row:
    with unpacked(path.read_bytes(), source=path) as (about, _):
        row = Row.described_by(about)
        if row.record != path.stem:
            raise ValueError("another writer's record")
        return row


def survey(layout: Layout) -> Survey:
    """Only reads. A change that was cut short counts as made if all its files are in place."""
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

    orphans: dict[str, dict[str, SampleEntry]] = defaultdict(dict)
    for path in stored_files(layout.samples):
        if path.stem not in index.by_sample and path not in void:
            try:
                stored = read_stored(path)
                orphans[stored.writer_id][path.stem] = stored.entry
            except DamagedError:
                unusable.append(path)
    unnamed: dict[str, WriterEntry] = {}
    for entries in orphans.values():
        name = unused_name("Recovered writer", taken={*index.by_name, *unnamed})
        samples = sorted(entries.values(), key=lambda entry: entry.provenance.date)
        unnamed[name] = WriterEntry(new_id(), name, tuple(samples))
    return Survey(index, list(unnamed.values()), unusable)


def rebuild(layout: Layout, found: Survey) -> Index:
    """Commit a survey that was made under the lock. What cannot be used is set aside."""
    settle(layout, found.index)
    for path in filter(Path.exists, [*found.unusable, layout.index]):
        make_folder(layout.damaged)
        path.replace(layout.damaged / f"{new_id()}-{path.name}")
    change = Change(layout, Index().followed_by(found.index.rows, removal=True))
    for writer in found.unnamed:
        change.put(writer)
    change.write_index(change.before)
    index = change.commit()
    settle(layout, index)
    return index
