"""Labelled handwriting for training and evaluation."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import h5py
import numpy as np
from numpy.typing import NDArray

from core.errors import GalleryError, ModelError, SampleError
from core.formats import Hints, Skipped, find_writers, read_sample
from core.formats.folders import Skip, unreported
from core.formats.reading import format_of
from core.formats.registry import PICTURES
from core.gallery.digest import digest_of
from core.gallery.gallery import Gallery
from core.gallery.names import normal_form
from core.ink.ink import Ink
from core.progress import Listener, Progress, ignore
from core.sample import Medium, Sample

Thing = TypeVar("Thing")
PACKED = (".h5", ".hdf5")


@dataclass(frozen=True)
class Item:
    """One labelled sample, read on demand."""

    corpus: str
    writer: str
    page: str
    source: str  # the collection or device; writers are compared within one
    load: Callable[[], Sample]
    medium: Medium = "ink"
    session: str = ""  # the sitting, where it is known


def read_corpus(path: Path, hints: Hints | None = None, skip: Skip = unreported) -> list[Item]:
    """A packed corpus, a folder of those, a gallery, or a folder with a subfolder a writer.

    `skip` is told of whatever else a folder holds.
    """
    gallery = Gallery(path)
    packed = sorted(p for p in path.glob("[!.]*") if p.suffix.lower() in PACKED)
    if hints and hints.selections and (path.is_file() or gallery.layout.writers.is_dir() or packed):
        raise SampleError(
            f"Regions, masks and turns are for a folder of scans, and {path} is not one."
        )
    if path.is_file():
        return read_packed(path)
    if gallery.layout.writers.is_dir():
        return read_gallery(gallery)
    items = [item for file in packed for item in read_packed(file)]
    for other in sorted(set(path.iterdir()) - set(packed)) if items else ():
        skip(Skipped(other, "The folder holds packed corpora, and only those are read."))
    items = items or _read_folder(path, hints or Hints(), skip)
    if not items:
        raise SampleError(
            f"{path} is not a corpus. Give a folder with one subfolder for each writer, "
            "a gallery, or a packed .h5 file."
        )
    return items


def read_packed(path: Path) -> list[Item]:
    """The samples of a packed HDF5 ink corpus."""
    try:
        with h5py.File(path) as file:
            data = {name: file[name][:] for name in file}
        offsets, xy, down, start = (
            data["offsets"],
            (data["x"], data["y"]),
            data["down"],
            data["start"],
        )
        texts = [[text.decode() for text in data[name]] for name in ("writer", "doc", "source")]
        days = [f"day {day}" for day in data["day"]] if "day" in data else [""] * len(texts[0])
        labels = list(zip(*texts, days, offsets[:-1], offsets[1:], strict=True))
        time_ms = data.get("time_ms")
        if any(len(a) != offsets[-1] for a in (*xy, down, start, time_ms) if a is not None):
            raise ValueError("its datasets differ in length")
    except (OSError, KeyError, ValueError, TypeError, AttributeError, IndexError) as error:
        cause = f"it has no dataset {error}" if isinstance(error, KeyError) else error
        raise SampleError(f"{path} is not a packed ink corpus: {cause}.") from error

    def load(rows: slice) -> Ink:
        return Ink(
            np.column_stack([axis[rows] for axis in xy]).astype(np.float64),
            down[rows] == 1,
            start[rows] == 1,
            None if time_ms is None else time_ms[rows].astype(np.float64),
        )

    return [
        Item(path.stem, writer, page, source, partial(load, slice(first, end)), "ink", day)
        for writer, page, source, day, first, end in labels
    ]


def read_gallery(gallery: Gallery) -> list[Item]:
    """Samples with no session count as one session a day, and those with no file as one page."""
    name = gallery.folder.resolve().name
    return [
        Item(
            name,
            writer.name,
            f"{session}/{_page_of(entry.provenance.file)}",
            name,
            partial(gallery.read, entry.id),
            entry.medium,
            session,
        )
        for writer in gallery.snapshot().writers
        for entry in writer.samples
        for session in [entry.provenance.session or entry.provenance.date[:10]]
    ]


def _read_folder(folder: Path, hints: Hints, skip: Skip) -> list[Item]:
    """<writer>/<page>.<n>.<suffix>, or the same with a folder for each session in between."""

    def load(path: Path) -> Sample:
        try:
            return read_sample(path, hints)
        except SampleError as error:
            raise SampleError(f"{path}: {error}") from error

    name, items = folder.resolve().name, []
    for writer, paths in find_writers(folder, skip).items():
        for path in paths:
            session = "/".join(path.relative_to(folder / writer).parts[:-1])
            page = f"{session}/{_page_of(path.name)}".lstrip("/")
            read = partial(load, path)
            items.append(Item(name, normal_form(writer), page, name, read, _medium(path), session))
    return items


def _page_of(file_name: str) -> str:
    return file_name.split(".")[0]


def _medium(path: Path) -> Medium:
    try:
        return "scan" if path.is_file() and format_of(path) in PICTURES else "ink"
    except OSError:  # loading it reports the cause
        return "ink"


def by_writer(items: Iterable[Item]) -> dict[str, list[Item]]:
    people: dict[str, list[Item]] = {}
    for item in items:
        people.setdefault(item.writer, []).append(item)
    return dict(sorted(people.items()))


def classes_of(items: Sequence[Item]) -> NDArray[np.int64]:
    """Each item's class in training: its writer, unless they wrote on several devices in a corpus.

    A person's writing by mouse has almost nothing in common with their writing by pen.
    """
    sources: dict[tuple[str, str], set[str]] = {}
    for item in items:
        sources.setdefault((item.writer, item.corpus), set()).add(item.source)
    keys = [(i.writer, i.source if len(sources[i.writer, i.corpus]) > 1 else "") for i in items]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys])


def commoner_medium(items: Sequence[Item]) -> Medium:
    if not items:
        raise ModelError("There is no writing to calibrate on.")
    return Counter(item.medium for item in items).most_common(1)[0][0]


def by_page(items: Iterable[Item]) -> list[list[Item]]:
    pages: dict[tuple[str, str, str], list[Item]] = {}
    for item in items:
        pages.setdefault((item.corpus, item.writer, item.page), []).append(item)
    return list(pages.values())


def spread(things: Sequence[Thing], most: int) -> list[Thing]:
    return [things[i] for i in np.linspace(0, len(things) - 1, min(most, len(things))).astype(int)]


def from_sources(items: Sequence[Item], sources: Sequence[str]) -> list[Item]:
    """The items of `sources`, or all of them if none is named."""
    present = sorted({item.source for item in items})
    if missing := set(sources) - set(present):
        raise SampleError(f"There is no source {min(missing)}. There are {', '.join(present)}.")
    return [item for item in items if not sources or item.source in sources]


def digests_of(
    items: Sequence[Item], listener: Listener = ignore
) -> tuple[dict[Item, str], list[str]]:
    """The digest of each item that can be read, and why each of the others cannot."""
    digests, faults = {}, []
    for done, item in enumerate(items):
        listener(Progress("Checking the corpus", done, len(items)))
        try:
            digests[item] = digest_of(item.load())
        except (SampleError, GalleryError) as error:
            faults.append(str(error))
    return digests, faults
