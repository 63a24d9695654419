"""Keeps a gallery's embeddings and heads in step with it, while any process may change it."""

from functools import cache

import numpy as np

from core.errors import SCAN_ADVICE, GalleryError, SampleError
from core.gallery.entries import SampleEntry, Snapshot, WriterEntry
from core.gallery.gallery import Gallery
from core.identity.embedding import Embedder, Reading, merged
from core.identity.head import Head, Style, fit_head, styles_in
from core.identity.scoring import Backend, Scorer
from core.models.files import READERS, Arrays, read_model, shipped_model
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.windows import RunnerName, Windows

METHOD = 7  # part of every cache's key: raise it when windows or heads come out differently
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
        self._unusable: set[str] = set()
        self._heads: dict[str, Arrays] = {}  # as the gallery stores them
        self._styles: dict[str, dict[int, list[Style]]] = {}  # so that a change reads one writer
        self._scorers: dict[Medium, tuple[str, Scorer]] = {}

    def scorer(self, backend: Backend, listener: Listener = ignore) -> Scorer:
        """For everyone who has enrolled in the back end's medium, as the gallery is now."""
        snapshot, medium = self.gallery.snapshot(), backend.medium
        revision, last = self._scorers.get(medium, ("", None))
        if last is None or last.backend is not backend or revision != snapshot.revision:
            self._notice_repairs(snapshot)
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
        runner = self._embedder.runner(name)
        key = self._windows_key(name)
        if arrays := self.gallery.read_cache(key, entry.id):
            return Windows(**arrays)
        revision, nothing = self.gallery.revision(), Windows.none(runner.network.dimensions)
        try:
            reading = self._embedder.read(self.gallery.read(entry.id), [name])
        except (GalleryError, SampleError) as error:
            if entry.id not in self._unusable:
                self._unusable.add(entry.id)
                self.notices.append(self._left_out(entry, error))
            return nothing
        windows = reading.windows.get(name, nothing)
        self.gallery.write_cache(key, vars(windows), revision=revision, sample_id=entry.id)
        return windows

    def keep(self, entry: SampleEntry, reading: Reading) -> None:
        """Saves `windows` from reading a sample that was embedded just before it was enrolled."""
        for name, windows in reading.windows.items():
            key, revision = self._windows_key(name), self.gallery.revision()
            self.gallery.write_cache(key, vars(windows), revision=revision, sample_id=entry.id)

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
        if stored is None or not np.array_equal(stored["keys"], keys):
            known, styles = self._styles.get(key, {}), {}
            for done, (writer, theirs) in enumerate(zip(writers, keys.tolist(), strict=True)):
                listener(Progress("Reading the enrolled writing", done, len(writers)))
                styles[theirs] = known.get(theirs) or styles_in(
                    projection,
                    Windows.join([self.windows(e, name) for e in writer.samples_in(medium)]),
                )
            self._styles[key] = styles
            head = fit_head(projection, [styles[theirs] for theirs in keys.tolist()], listener)
            stored = head.to_arrays() | {"keys": keys}
            if not self._unusable:  # or a restored file would go on being left out
                self.gallery.write_cache(key, stored, revision=revision)
        self._heads[key] = stored
        return Head.from_arrays(stored)

    def _notice_repairs(self, snapshot: Snapshot) -> None:
        """A damaged sample that is enrolled again keeps its digest, so no key changes."""
        if self._unusable:
            listed = {entry.id for writer in snapshot.writers for entry in writer.samples}
            if not self._unusable <= listed:
                self._unusable &= listed
                self._heads.clear()
                self._styles.clear()
