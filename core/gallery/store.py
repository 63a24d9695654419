"""The committed state of a gallery's folder, for readers and for those who change it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from core.gallery.change import Change, settle
from core.gallery.disk import (
    DamagedError,
    Layout,
    explained,
    locked,
    make_folder,
    patiently,
    stored_files,
)
from core.gallery.index import Index, read_index


class Store:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.notices: list[str] = []
        self._known = Index()
        self._surveyed: object = None  # the folders' state when `_known` was rebuilt in memory

    def index(self) -> Index:
        """Waits for no lock while the index is sound. Tidies up after a process that died."""
        with explained(f"Cannot read the gallery {self.layout.folder}"):
            index = self.committed()
            if index is None:
                return self._recover()
            if patiently(self.layout.pending.exists):
                with suppress(OSError), locked(self.layout, patience_s=0):
                    index = self._settled()
            return index

    @contextmanager
    def change(self, *, rebuilt: bool = False) -> Iterator[Change]:
        layout = self.layout
        self.index()  # a newer format is refused before even the lock file is made
        with explained(f"Cannot change the gallery {layout.folder}"):
            make_folder(layout.folder)
            with locked(layout):
                change = Change(layout, self._rebuild() if rebuilt else self._settled())
                try:
                    yield change
                    self._known = change.commit()
                except BaseException:
                    with suppress(OSError):
                        settle(layout, self.committed() or change.before)
                    raise
                with explained(f"{layout.folder} was changed, but its old files are not deleted"):
                    patiently(lambda: settle(layout, self._known))

    def committed(self) -> Index | None:
        """None if the index has to be rebuilt."""
        layout = self.layout
        try:
            self._known = index = read_index(layout.index, known=self._known)
        except DamagedError:
            return None
        except FileNotFoundError:
            stored = stored_files(layout.writers) or stored_files(layout.samples)
            return None if stored else Index()
        return index

    def _settled(self) -> Index:
        """Needs the lock."""
        index = self.committed() or self._rebuild()
        patiently(lambda: settle(self.layout, index))
        return index

    def _recover(self) -> Index:
        from core.gallery.rebuild import survey

        folders = (self.layout.writers, self.layout.samples)
        state = [folder.stat().st_mtime_ns for folder in folders if folder.exists()]
        if self._surveyed == (state, self._known.revision):
            return self._known
        try:
            if not self.layout.lock.exists():  # a newer format is refused before that is made
                survey(self.layout, remembered=self._known)
            with locked(self.layout):
                return self._settled()
        except OSError:  # read-only or full: the gallery is still usable
            self._known = survey(self.layout, remembered=self._known).index
            self._surveyed = (state, self._known.revision)
            self.notices.append(f"{self.layout.index} is damaged or missing, and cannot be saved.")
            return self._known

    def _rebuild(self) -> Index:
        from core.gallery.rebuild import rebuild, survey

        found = survey(self.layout, remembered=self._known)
        self._known = rebuild(self.layout, found)
        self.notices.append(f"{self.layout.index} was rebuilt from the gallery's files.")
        self.notices += [f"{path} was moved to {self.layout.damaged}." for path in found.unusable]
        self.notices += [
            f"A writer's record was lost. Their samples are now listed as {writer.name}."
            for writer in found.recovered
        ]
        return self._known
