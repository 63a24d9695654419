"""Moving writers between galleries as one ZIP file: a manifest and their sample files."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from core.errors import GalleryError
from core.formats.saving import replacing
from core.gallery.change import Added, Change
from core.gallery.container import MOST_BYTES
from core.gallery.digest import digest_of
from core.gallery.disk import FORMAT_VERSION, checked_id, explained, refuse_newer
from core.gallery.entries import Provenance, SampleEntry, WriterEntry
from core.gallery.gallery import Gallery
from core.gallery.index import describe_sample, sample_entry
from core.gallery.names import stored_name, unused_name
from core.gallery.samples import decode
from core.sample import Sample

_MANIFEST = "writerid-export.json"
_MOST_MANIFEST_BYTES = 2**28


def export_gallery(gallery: Gallery, path: Path, names: Sequence[str] | None = None) -> list[str]:
    """Writes `path` whole or not at all. Returns a note for each damaged sample left out."""
    writers = gallery.snapshot().writers if names is None else [*map(gallery.writer, names)]
    if not writers:
        raise GalleryError("There is nobody to export.")
    listed, left_out = [], []
    with (
        explained(f"Cannot write {path}"),
        replacing(path) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        for writer in dict.fromkeys(writers):
            samples = []
            for entry in writer.samples:
                source = gallery.layout.sample(entry.id)
                try:
                    gallery.read(entry.id)
                except GalleryError as error:
                    left_out.append(f"A sample of {writer.name} was left out. {error}")
                else:
                    archive.writestr(source.name, source.read_bytes())
                    samples.append(describe_sample(entry))
            if samples:
                listed.append({"id": writer.id, "name": writer.name, "samples": samples})
        if not listed:
            raise GalleryError(f"Nothing could be exported. {left_out[0]}")
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT_VERSION, "writers": listed}))
    return left_out


def import_gallery(gallery: Gallery, path: Path) -> list[Added]:
    """All of the file or, if any of it is unsound, none."""
    with _reading(path):
        archive = zipfile.ZipFile(path)
    with archive:
        with _reading(path):
            manifest = json.loads(_member(archive, _MANIFEST, most=_MOST_MANIFEST_BYTES))
            refuse_newer(manifest["format"], path)
            writers = [
                WriterEntry(
                    checked_id(about["id"]),
                    stored_name(about["name"]),
                    tuple(map(sample_entry, about["samples"])),
                )
                for about in manifest["writers"]
            ]
            if not all(w.samples and all(map(_is_text, w.samples)) for w in writers):
                raise ValueError("malformed samples")
        with gallery.store.change() as change:
            return [
                change.add(_home_of(writer, change), _samples(archive, writer, path))
                for writer in writers
            ]


def _is_text(entry: SampleEntry) -> bool:
    values = (entry.id, entry.digest, *vars(entry.provenance).values())
    return all(isinstance(value, str) for value in values)


def _home_of(incoming: WriterEntry, change: Change) -> WriterEntry:
    """A shared name alone does not make two writers one person, and a merge cannot be undone."""
    if row := change.rows.get(incoming.id):
        return row.writer
    digests = {entry.digest for entry in incoming.samples}
    names = {row.writer.name: row.writer for row in change.rows.values()}
    namesake = names.get(incoming.name)
    if namesake and any(entry.digest in digests for entry in namesake.samples):
        return namesake
    for writer in change.before.snapshot.writers:  # imported before, and merged into them since
        if digests.issubset(entry.digest for entry in writer.samples):
            return writer
    return WriterEntry(incoming.id, unused_name(incoming.name, taken=names), ())


def _samples(
    archive: zipfile.ZipFile, writer: WriterEntry, path: Path
) -> Iterator[tuple[Sample, Provenance]]:
    for entry in writer.samples:
        with _reading(path):
            content = _member(archive, f"{entry.id}.h5", most=MOST_BYTES)
            sample = decode(content, source=f"A sample of {writer.name} in {path}").sample
            if digest_of(sample) != entry.digest:
                raise ValueError("not the sample that the manifest lists")
        yield sample, entry.provenance


def _member(archive: zipfile.ZipFile, name: str, *, most: int) -> bytes:
    size = archive.getinfo(name).file_size
    if size > most:
        raise GalleryError(f"{archive.filename} holds a file of more than {most >> 20} MiB.")
    with archive.open(name) as file:
        return file.read(size)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    malformed = (ValueError, KeyError, TypeError, RuntimeError, EOFError)
    try:
        with explained(f"Cannot read {path}"):
            yield
    except (zipfile.BadZipFile, zlib.error, *malformed) as error:
        raise GalleryError(f"{path} is not a WriterID export, or is damaged.") from error
