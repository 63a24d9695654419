"""Lists who is enrolled without asking the engine, so that the list is there at launch."""

import re
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from core.errors import WriterIdError
from core.gallery.entries import Snapshot, WriterEntry
from core.gallery.gallery import Gallery
from writerid_app.link.engine_link import EngineLink
from writerid_app.places import attach_stray_drafts
from writerid_app.widgets.text import searchable

SETTLING_MS = 200  # one change touches the folder several times


class GalleryWatcher(QObject):
    """Follows the link's gallery, whichever process changes it."""

    changed = Signal()
    notice = Signal(str)

    def __init__(self, link: EngineLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._gallery = Gallery(link.gallery)
        self._seen: tuple[Path, str] | None = None
        self._closed = False
        self.writers: tuple[WriterEntry, ...] = ()  # by name
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self.refresh)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._touched)

    @property
    def names(self) -> list[str]:
        return [writer.name for writer in self.writers]

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self._seen[1] if self._seen else "", self.writers)

    def holds(self, digest: str) -> bool:
        """Whether the writing with this digest is enrolled."""
        return any(entry.digest == digest for writer in self.writers for entry in writer.samples)

    def refresh(self) -> None:
        if self._closed:
            return
        folder = self._link.gallery
        if not self._seen or folder != self._gallery.folder:
            attach_stray_drafts(folder)
            self._gallery = Gallery(folder)
        self._watch(folder.absolute())
        problem = ""
        try:
            snapshot = self._gallery.snapshot()
            state, writers = snapshot.revision, snapshot.writers
        except (WriterIdError, OSError) as error:
            state = problem = str(error)
            writers = ()
        for notice in self._gallery.take_notices():
            self.notice.emit(notice)
        if (folder, state) == self._seen:
            return
        self._seen = folder, state
        self.writers = tuple(sorted(writers, key=_in_order))
        self.changed.emit()
        if problem:
            self.notice.emit(problem)

    def close(self) -> None:
        self._closed = True

    def _touched(self) -> None:
        if not self._settling.isActive():
            self._settling.start()

    def _watch(self, folder: Path) -> None:
        """A gallery is made at its first change; until then, watch where it will appear."""
        nearest = str(next((each for each in (folder, *folder.parents) if each.is_dir()), folder))
        if (watched := self._watcher.directories()) != [nearest]:
            if watched:
                self._watcher.removePaths(watched)
            self._watcher.addPath(nearest)


def _in_order(writer: WriterEntry) -> str:
    """Puts "Writer 2" before "Writer 10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), searchable(writer.name))
