"""An enrolment in the making. It is kept on disk until it is enrolled or discarded."""

import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from uuid import uuid4
from zlib import crc32

from filelock import FileLock, Timeout

from core.errors import WriterIdError
from core.formats.saving import save_private
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance
from core.sample import Sample
from writerid_app.capture.drafts import load_draft, save_draft
from writerid_app.places import data_folder


@dataclass(eq=False)
class Piece:
    """A line that was written, or a file."""

    sample: Sample
    provenance: Provenance
    path: Path
    words: float = 0.0  # until the engine has measured it
    problem: str = ""  # why it cannot be used

    def __post_init__(self) -> None:
        self.digest = digest_of(self.sample)

    @property
    def title(self) -> str:
        return self.provenance.file or self.provenance.prompt or "From the window"


class Draft:
    """A folder with a file for each piece. It is locked while a dialog has it."""

    def __init__(self, folder: Path) -> None:
        """Raises Timeout if another dialog has the folder."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(folder / "lock", blocking=False)
        self._lock.acquire()
        self.folder = folder
        self.canvas_path = folder / "canvas.npz"
        self.pieces = [
            Piece(found[0], Provenance(**found[1]), path)
            for path in sorted(folder.glob("piece-*.npz"))
            if (found := load_draft(path))
        ]

    @classmethod
    def fresh(cls, gallery: Path) -> "Draft":
        return cls(_drafts_of(gallery) / uuid4().hex)

    @classmethod
    def interrupted(cls, gallery: Path, name: str) -> "Draft | None":
        """One that was left unfinished: `name`'s, or anyone's if no name is given."""
        for folder in sorted(_drafts_of(gallery).glob("*/")):
            try:
                draft = cls(folder)
            except Timeout:
                continue
            if not draft.pieces and not draft.canvas_path.exists():
                draft.discard()
            elif name in ("", draft.recall("name")):
                return draft
            else:
                draft.release()
        return None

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
        shutil.rmtree(self.folder, ignore_errors=True)


def discard_drafts(gallery: Path) -> None:
    """For a gallery that is going for good."""
    shutil.rmtree(_drafts_of(gallery), ignore_errors=True)


def _drafts_of(gallery: Path) -> Path:
    return data_folder() / "enrolments" / f"{crc32(bytes(gallery.resolve())):08x}"
