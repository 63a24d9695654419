"""Keeps a gallery's embeddings and heads in step with it, while any process may change it."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.errors import SCAN_ADVICE, GalleryError, SampleError
from core.gallery.entries import SampleEntry, WriterEntry
from core.gallery.gallery import Gallery
from core.identity.embedding import Embedder, Reading, merged
from core.identity.head import Head, Style, fit_head, styles_in
from core.identity.projection import Summaries
from core.identity.scoring import Backend, Scorer
from core.models.files import READERS, Arrays, read_model, shipped_model
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.windows import RunnerName, Windows

METHOD = 8  # part of every cache's key: raise it when windows or heads come out differently
ENROL_AGAIN = "Remove it, and if there is handwriting, enrol it again with that part selected."


def method() -> str:
    """All that decides which windows a sample has, besides the encoder that embeds them."""
    return f"{METHOD} {_readers()}"


@cache
def _readers() -> str:
    return " ".join(read_model(shipped_model(name)).fingerprint for name in READERS)


class HeadCache:
    def __init__(self, gallery: Gallery, embedder: Embedder) -> None:
        self.gallery, self._embedder = gallery, embedder
        self.notices: list[str] = []
        self._unusable: set[tuple[str, RunnerName]] = set()  # by sample id
        self._heads: dict[str, Arrays] = {}  # as the gallery stores them
        self._styles: dict[str, dict[int, list[Style]]] = {}  # spares reading them all
        self._scorers: dict[Medium, tuple[str, Scorer]] = {}

    def scorer(self, backend: Backend, listener: Listener = ignore) -> Scorer:
        """For everyone who has enrolled in the back end's medium, as the gallery is now."""
        snapshot, medium = self.gallery.snapshot(), backend.medium
        revision, last = self._scorers.get(medium, ("", None))
        if last is None or last.backend is not backend or revision != snapshot.revision:
            writers = [writer for writer in snapshot.writers if writer.samples_in(medium)]
            heads = {
                name: self._head(name, backend, snapshot.revision, writers, listener)
                for name in backend.calibrations
                if writers
            }
            last = Scorer(backend, tuple(writer.name for writer in writers), heads)
            self._scorers[medium] = snapshot.revision, last
        return last

    def reading(self, entries: list[SampleEntry], backend: Backend) -> Reading:
        """Enrolled samples of the back end's medium, taken as one."""
        found = [{name: self.windows(e, name) for name in backend.calibrations} for e in entries]
        parts = [{name: w for name, w in each.items() if len(w)} for each in found or [{}]]
        return merged([Reading(backend.medium, windows) for windows in parts])

    def windows(self, entry: SampleEntry, name: RunnerName) -> Windows:
        """An enrolled sample's windows: none, with a notice, if it cannot be read."""
        try:
            found = self._read(entry, name)
        except (GalleryError, SampleError) as error:
            if (entry.id, name) not in self._unusable:
                self._unusable.add((entry.id, name))
                self.notices.append(self._left_out(entry, error))
            return Windows.none(self._embedder.runner(name).network.dimensions)
        self._unusable.discard((entry.id, name))
        return found

    def keep(self, entry: SampleEntry, reading: Reading) -> None:
        """Saves `windows` from reading a sample that was embedded just before it was enrolled."""
        for name, windows in reading.windows.items():
            key, revision = self._windows_key(name), self.gallery.revision()
            self.gallery.write_cache(key, vars(windows), revision=revision, owner=entry.id)

    def _read(self, entry: SampleEntry, name: RunnerName) -> Windows:
        """A refusal is cached like windows. A damaged file is tried again: it may be restored."""
        key = self._windows_key(name)
        if (arrays := self.gallery.read_cache(key, entry.id)) is None:
            revision, sample = self.gallery.revision(), self.gallery.read(entry.id)
            nothing = Windows.none(self._embedder.runner(name).network.dimensions)
            try:
                arrays = vars(self._embedder.read(sample, [name]).windows.get(name, nothing))
            except SampleError as error:
                arrays = {"refusal": _packed(str(error))}
            self.gallery.write_cache(key, arrays, revision=revision, owner=entry.id)
        if "refusal" in arrays:
            raise SampleError(_unpacked(arrays["refusal"]))
        return Windows(**arrays)

    def _left_out(self, entry: SampleEntry, error: Exception) -> str:
        """Says whose sample it is, since one that an earlier release took may now be refused."""
        names = (w.name for w in self.gallery.snapshot().writers if entry in w.samples)
        sample = f"{next(names, 'A writer')}'s sample {entry.provenance.file or entry.id}"
        return f"{sample} is left out. {str(error).replace(SCAN_ADVICE, ENROL_AGAIN)}"

    def _windows_key(self, name: RunnerName) -> str:
        return f"windows {method()} {self._embedder.runner(name).model.fingerprint}"

    def _head(
        self,
        name: RunnerName,
        backend: Backend,
        revision: str,
        writers: list[WriterEntry],
        listener: Listener,
    ) -> Head:
        medium, projection = backend.medium, backend.calibrations[name].projection
        model = self._embedder.runner(name).model.fingerprint
        key = f"head {method()} {medium} {model} {projection.fingerprint}"
        keys = np.array([writer.writing_key(medium) for writer in writers], np.uint64)
        stored = self._heads.get(key) or self.gallery.read_cache(key)
        entries = {entry.id: entry for writer in writers for entry in writer.samples_in(medium)}
        if stored and not self._still_left_out(stored, entries, name):
            stored = None
            self._styles.pop(key, None)
        if stored is None or not np.array_equal(stored["keys"], keys):
            known, styles = self._styles.get(key, {}), {}
            for done, (writer, theirs) in enumerate(zip(writers, keys.tolist(), strict=True)):
                listener(Progress("Reading the enrolled writing", done, len(writers)))
                styles[theirs] = known.get(theirs) or self._styles_of(
                    writer, name, backend, key, revision
                )
            self._styles[key] = styles
            head = fit_head(projection, [styles[theirs] for theirs in keys.tolist()], listener)
            stored = head.to_arrays() | {"keys": keys}
            if left_out := [each for each in entries if (each, name) in self._unusable]:
                stored["left_out"] = _packed(" ".join(left_out))
            self.gallery.write_cache(key, stored, revision=revision)
        self._heads[key] = stored
        return Head.from_arrays(stored)

    def _styles_of(
        self, writer: WriterEntry, name: RunnerName, backend: Backend, key: str, revision: str
    ) -> list[Style]:
        """They are cached with the writer, so that no change to another has them made again."""
        writing = np.array(writer.writing_key(backend.medium), np.uint64)
        stored = self.gallery.read_cache(key, writer.id)
        if stored and stored["writing"] == writing:
            summaries = Summaries(*(stored[field.name] for field in fields(Summaries)))
            rows = range(len(summaries))
            return [Style(summaries[row : row + 1], stored[f"points {row}"]) for row in rows]
        entries = writer.samples_in(backend.medium)
        windows = Windows.join([self.windows(entry, name) for entry in entries])
        styles = styles_in(backend.calibrations[name].projection, windows)
        if not any((entry.id, name) in self._unusable for entry in entries):
            arrays = vars(Summaries.join([style.summary for style in styles])) | {
                "writing": writing
            }
            arrays |= {f"points {row}": style.points for row, style in enumerate(styles)}
            self.gallery.write_cache(key, arrays, revision=revision, owner=writer.id)
        return styles

    def _still_left_out(
        self, head: Arrays, entries: Mapping[str, SampleEntry], name: RunnerName
    ) -> bool:
        """Whether the samples that a head was fitted without are still there, and unusable.

        One that is restored or enrolled again keeps its digest, so its writer's key is the same.
        """
        left_out = _unpacked(head["left_out"]).split() if "left_out" in head else []
        return all(each in entries and not self.windows(entries[each], name) for each in left_out)


def _packed(text: str) -> NDArray[np.uint8]:
    """A cache holds only arrays."""
    return np.frombuffer(text.encode(), np.uint8)


def _unpacked(array: NDArray[np.uint8]) -> str:
    return array.tobytes().decode()
