"""A case as one ZIP file: `case.json`, and the samples in the gallery's file format.

The case holds its own copy of whatever came from a file, so that it opens after those have moved.
"""

import json
import zipfile
import zlib
from dataclasses import astuple
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from core.analysis.case import Case, Item, Suspect, missing_input, with_choices
from core.analysis.inputs import Input
from core.errors import GalleryError, WriterIdError
from core.formats.saving import replacing
from core.gallery.entries import Provenance, SampleEntry
from core.gallery.names import stored_name
from core.sample import medium_of
from core.scan.scan import Choices, Scan

SUFFIX = ".widcase"
FORMAT = 1
MANIFEST = "case.json"
MOST_MANIFEST_BYTES = 2**24

# Packing a page takes a while, and an item's pages never change: its choices are in the manifest.
_PACKED: WeakKeyDictionary[Item, bytes] = WeakKeyDictionary()


def manifest_of(case: Case) -> dict[str, Any]:
    """All of the case but its writing. Nothing in it names a suspect who is enrolled."""
    items = case.items

    def described(item: Item) -> dict[str, Any]:
        about = {"id": item.label, "note": item.note, **item.choices.to_json()}
        if item.enrolled:
            return about | {"enrolled": item.enrolled}
        member = f"samples/{items.index(item) + 1}.h5"
        return about | {"name": item.input.name, "sha256": item.input.sha256, "sample": member}

    return {
        "writerid_case": FORMAT,
        "id": case.reference,
        "examiner": case.examiner,
        "notes": case.notes,
        "questioned": list(map(described, case.questioned)),
        "suspects": [
            ({"writer": suspect.writer_id} if suspect.writer_id else {"name": suspect.name})
            | {"note": suspect.note, "known": list(map(described, suspect.known))}
            for suspect in case.suspects
        ],
    }


def save_case(case: Case, path: Path) -> None:
    """Only its owner can read the file, and it takes the place of an old one once it is whole."""
    try:
        with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(MANIFEST, json.dumps(manifest_of(case), indent=1))
            for number, item in enumerate(case.items, 1):
                if not item.enrolled:
                    archive.writestr(f"samples/{number}.h5", _packed(item))
    except OSError as error:
        raise WriterIdError(f"{path} cannot be written: {error.strerror}.") from None


def read_case(path: Path) -> Case:
    """Enrolled suspects have neither name nor writing until `Case.link` is given a gallery."""
    malformed = (
        ValueError,
        KeyError,
        TypeError,
        RuntimeError,
        EOFError,
        OverflowError,
        GalleryError,
    )
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(_member(archive, MANIFEST, MOST_MANIFEST_BYTES))
            if (version := about["writerid_case"]) > FORMAT:
                raise WriterIdError(
                    f"{path} was saved by a newer WriterID (case format {version}; this one reads "
                    f"format {FORMAT}). Update WriterID."
                )
            reference, examiner, notes = _texts(about, "id", "examiner", "notes")
            return Case(
                reference,
                examiner,
                notes,
                questioned=[_item(archive, each, known=False) for each in about["questioned"]],
                suspects=[_suspect(archive, each) for each in about["suspects"]],
            )
    except OSError as error:
        raise WriterIdError(f"{path} cannot be read: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, zlib.error, *malformed) as error:
        raise WriterIdError(f"{path} is not a WriterID case, or is damaged.") from error


def _packed(item: Item) -> bytes:
    from core.gallery.samples import Stored, encode

    if item not in _PACKED:
        sample = item.input.sample
        bare = Scan(sample.pages) if isinstance(sample, Scan) else sample
        _PACKED[item] = encode(Stored(bare, SampleEntry("", medium_of(bare), "", Provenance()), ""))
    return _PACKED[item]


def _suspect(archive: zipfile.ZipFile, about: dict[str, Any]) -> Suspect:
    enrolled = "writer" in about
    note, who = _texts(about, "note", "writer" if enrolled else "name")
    known = [_item(archive, each, known=enrolled) for each in about["known"]]
    return Suspect("", known, note, who) if enrolled else Suspect(stored_name(who), known, note)


def _item(archive: zipfile.ZipFile, about: dict[str, Any], *, known: bool) -> Item:
    """Only an item that is `known` of an enrolled suspect can lie in the gallery."""
    from core.gallery.container import MOST_BYTES
    from core.gallery.samples import decode

    label, note = _texts(about, "id", "note")
    choices = _choices(about)
    if known and "enrolled" in about:
        return Item(stored_name(label), missing_input(choices), note, *_texts(about, "enrolled"))
    name, sha256, member = _texts(about, "name", "sha256", "sample")
    content = _member(archive, member, MOST_BYTES)
    found = Input(name, decode(content, source=member).sample, sha256)
    item = Item(stored_name(label), with_choices(found, choices), note)
    _PACKED[item] = content
    return item


def _choices(about: dict[str, Any]) -> Choices:
    choices = Choices.from_json(about)
    for box in choices.regions + choices.masks:
        if box.left > box.right or box.top > box.bottom or max(map(abs, astuple(box))) >= 2**31:
            raise ValueError("not a box")
    return choices


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    if (size := archive.getinfo(name).file_size) > most:
        raise ValueError("too large")
    with archive.open(name) as file:
        return file.read(size)


def _texts(about: dict[str, Any], *keys: str) -> list[Any]:
    if not all(isinstance(about[key], str) for key in keys):
        raise TypeError("not text")
    return [about[key] for key in keys]
