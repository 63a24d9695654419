"""Checking every file of a gallery."""

from collections.abc import Callable, Iterator
from pathlib import Path

from core.errors import GalleryError
from core.gallery.disk import Layout, explained, stored_files
from core.gallery.index import Index
from core.gallery.rebuild import read_record
from core.gallery.samples import read_stored
from core.gallery.store import Store


def problems_of(store: Store) -> list[str]:
    """Takes no lock, so it looks again if what it found may be another process's change."""
    for _ in range(3):
        index = store.index()
        with explained(f"Cannot read the gallery {store.layout.folder}"):
            problems = list(_problems(store.layout, index))
        if not problems or store.index().revision == index.revision:
            break
    return problems


def _problems(layout: Layout, index: Index) -> Iterator[str]:
    for row in index.rows.values():
        name = row.writer.name
        if fault := _fault(read_record, layout.record(row.record)):
            yield f"{fault} It is the spare record of {name}, and is renewed when they next change."
        for entry in row.writer.samples:
            if fault := _fault(read_stored, layout.sample(entry.id)):
                origin = entry.provenance.file or entry.provenance.date
                yield f"{fault} It is a sample of {name} ({origin}): enrol it again or remove it."

    listed = {row.record for row in index.rows.values()} | index.by_sample.keys()
    for path in stored_files(layout.writers) + stored_files(layout.samples):
        if path.stem not in listed and not layout.pending.exists():
            yield f"{path} is not in the index. `writerid doctor --rebuild-index` takes it in."


def _fault(read: Callable[[Path], object], path: Path) -> str:
    try:
        with explained(f"Cannot read {path}"):
            read(path)
    except GalleryError as error:
        return str(error)
    return ""
