"""Keeps an unfinished enrolment on disk until it is enrolled, discarded or its writer removed."""

import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from core.errors import WriterIdError
from core.formats.saving import save_private
from core.gallery.attachments import ATTACHMENTS, Attachment, attachments_in
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.sample import Sample
from core.scan.overlay import Overlay
from writerid_app.capture.autosave import load_draft, save_draft
from writerid_app.places import ENROLMENTS, stray_drafts


@dataclass(eq=False)
class Piece:
    """A line that was written, or a file."""

    sample: Sample
    provenance: Provenance
    path: Path
    words: float = 0.0  # until the engine has measured it
    problem: str = ""  # why it cannot be used
    overlay: Overlay | None = None  # of a scan's first written page, once the engine has read it

    def __post_init__(self) -> None:
        self.digest = digest_of(self.sample)

    @property
    def title(self) -> str:
        return self.provenance.file or self.provenance.prompt or "From the window"


class Draft:
    """An attachment with a file for each piece. It is locked while a dialog has it."""

    def __init__(self, folder: Path) -> None:
        """Raises OSError if another dialog has the folder, or it cannot be written."""
        self.attachment, self.folder = Attachment(folder), folder
        if not folder.exists():
            self.attachment.give_to("")
        # Beside the folder, since Windows would not let a removal delete an open file.
        self._lock = FileLock(folder.with_suffix(".lock"), blocking=False, mode=0o600)
        self._lock.acquire()
        self.name = self.attachment.owner()
        self.canvas_path = folder / "canvas.npz"
        self.pieces = [
            Piece(found[0], Provenance(**found[1]), path)
            for path in sorted(folder.glob("piece-*.npz"))
            if (found := load_draft(path))
        ]

    @classmethod
    def fresh(cls, gallery: Path) -> "Draft":
        try:
            Gallery(gallery).snapshot()  # refuses a newer format
            return cls(gallery / ATTACHMENTS / ENROLMENTS / uuid4().hex)
        except (OSError, WriterIdError):
            return cls(stray_drafts(gallery) / uuid4().hex)

    @classmethod
    def interrupted(cls, gallery: Path, name: str) -> "Draft | None":
        """One that was left unfinished: `name`'s, or anyone's if no name is given."""
        attached = [each.folder for each in attachments_in(gallery, ENROLMENTS)]
        for folder in (*attached, *stray_drafts(gallery).glob("*/")):
            try:
                draft = cls(folder)
            except OSError:
                continue
            if not draft.pieces and not draft.canvas_path.exists():
                draft.discard()
            elif name in ("", draft.name):
                return draft
            else:
                draft.release()
        return None

    def give_to(self, name: str) -> None:
        with suppress(OSError):  # a full disk must not stop the enrolment
            self.attachment.give_to(name)
        self.name = self.attachment.owner()

    def recall(self, note: str) -> str:
        path = self.folder / f"{note}.txt"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def remember(self, note: str, text: str) -> None:
        with suppress(WriterIdError):  # a full disk must not stop the enrolment
            save_private(self.folder / f"{note}.txt", text.encode())

    def add(self, sample: Sample, provenance: Provenance) -> Piece:
        """What is written here in one sitting shares a session."""
        if provenance.device and not provenance.session:
            provenance = replace(provenance, session=self.folder.name[:12])
        path = self.folder / f"piece-{time.time_ns()}-{len(self.pieces):04}.npz"
        self.pieces.append(Piece(sample, provenance, path))
        save_draft(path, sample, asdict(provenance))
        return self.pieces[-1]

    def revise(self, piece: Piece, sample: Sample) -> None:
        piece.sample, piece.words, piece.problem = sample, 0.0, ""
        piece.overlay = None
        piece.digest = digest_of(sample)
        save_draft(piece.path, sample, asdict(piece.provenance))

    def remove(self, piece: Piece) -> None:
        self.pieces.remove(piece)
        piece.path.unlink(missing_ok=True)

    def release(self) -> None:
        """Leave it for another time."""
        self._lock.release()

    def discard(self) -> None:
        self.release()
        self.name = ""
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
