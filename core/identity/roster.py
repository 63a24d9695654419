"""Keeps the heads in step with a gallery that any process may change."""

import numpy as np

from core.errors import GalleryError, SampleError
from core.gallery.entries import SampleEntry, Snapshot, WriterEntry
from core.gallery.gallery import Gallery
from core.identity.head import Head, fit_head
from core.identity.judge import Judge
from core.identity.kept_head import kept, restored
from core.identity.panel import Panel
from core.identity.styles import styles_in
from core.models.files import fingerprint_of
from core.progress import Listener, ignore
from core.sample import Medium
from core.windows import RunnerName, Windows

METHOD = 3  # part of every cache's key: raise it when windows or heads come out differently


class Roster:
    def __init__(self, gallery: Gallery, panel: Panel) -> None:
        self.gallery, self.panel = gallery, panel
        self.notices: list[str] = []
        self._unusable: set[str] = set()
        self._heads: dict[tuple[RunnerName, Medium], Head] = {}
        self._judges: dict[Medium, tuple[str, Judge]] = {}

    def judge(self, medium: Medium, listener: Listener = ignore) -> Judge:
        """For everyone who has enrolled in `medium`, as the gallery is now."""
        snapshot = self.gallery.snapshot()
        if medium not in self._judges or self._judges[medium][0] != snapshot.revision:
            self._notice_repairs(snapshot)
            writers = [writer for writer in snapshot.writers if writer.samples_in(medium)]
            keys = [writer.writing_key(medium) for writer in writers]
            heads = {
                name: self._head(name, medium, snapshot, writers, keys, listener)
                for name in self.panel.names(medium)
                if writers
            }
            judge = self.panel.judge(medium, [writer.name for writer in writers], heads)
            self._judges[medium] = snapshot.revision, judge
        return self._judges[medium][1]

    def embed(self, writer: WriterEntry) -> None:
        """Fill the caches of a writer's samples while the reader still remembers them."""
        for entry in writer.samples:
            for name in self.panel.names(entry.medium):
                self.sample_windows(entry, name)

    def writer_windows(self, writer: WriterEntry, name: RunnerName, medium: Medium) -> Windows:
        found = [self.sample_windows(entry, name) for entry in writer.samples_in(medium)]
        return Windows.join([self.panel.nothing(name, medium), *found])

    def sample_windows(self, entry: SampleEntry, name: RunnerName) -> Windows:
        """Empty, with a notice, if the sample cannot be read."""
        runner = self.panel.runner(name)
        key = f"windows {METHOD} {runner.model.fingerprint}"
        if arrays := self.gallery.read_cache(key, entry.id):
            return Windows(**arrays)
        revision, nothing = self.gallery.revision(), self.panel.nothing(name, entry.medium)
        try:
            reading = self.panel.reader.read(self.gallery.read(entry.id), [runner])
        except (GalleryError, SampleError) as error:
            if entry.id not in self._unusable:
                self._unusable.add(entry.id)
                self.notices.append(f"An enrolled sample is left out. {error}")
            return nothing
        windows = reading.windows.get(name, nothing)
        self.gallery.write_cache(key, vars(windows), revision=revision, sample_id=entry.id)
        return windows

    def _head(
        self,
        name: RunnerName,
        medium: Medium,
        snapshot: Snapshot,
        writers: list[WriterEntry],
        keys: list[int],
        listener: Listener,
    ) -> Head:
        space = self.panel.calibration(name, medium).space
        model = self.panel.runner(name).model.fingerprint
        key = f"head {METHOD} {medium} {model} {fingerprint_of({'centre': space.centre})}"

        def load(row: int) -> list[Windows]:
            return styles_in(space, self.writer_windows(writers[row], name, medium))

        head = self._heads.get((name, medium))
        if head is None and (arrays := self.gallery.read_cache(key)):
            head = restored(arrays)
        if head is None or head.keys.tolist() != keys:
            head = fit_head(
                space, np.array(keys, np.uint64), load, previous=head, listener=listener
            )
            if not self._unusable:  # or a restored file would go on being left out
                self.gallery.write_cache(key, kept(head), revision=snapshot.revision)
        self._heads[name, medium] = head
        return head

    def _notice_repairs(self, snapshot: Snapshot) -> None:
        """A damaged sample that is enrolled again keeps its digest, so no key changes."""
        if self._unusable:
            listed = {entry.id for writer in snapshot.writers for entry in writer.samples}
            if not self._unusable <= listed:
                self._unusable &= listed
                self._heads.clear()
