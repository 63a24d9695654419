"""Keeps what belongs to a writer besides their samples, such as an unfinished enrolment.

An attachment is a folder in the gallery, with its owner's name in one file and anything else
beside it. The owner need not be enrolled yet. Every change to the gallery hands attachments on
with a rename or a merge, and deletes them with their writer, so whatever is kept about a person
belongs in one. No other file of an attachment may hold a writer's name.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from core.gallery.disk import delete_folder, make_folder, write_whole

ATTACHMENTS = "writerid-attachments"


@dataclass(frozen=True)
class Attachment:
    folder: Path  # GALLERY/writerid-attachments/KIND/ID

    def owner(self) -> str:
        """Empty if it has none yet, or has been deleted."""
        path = self.folder / "name.txt"
        return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""

    def give_to(self, name: str) -> None:
        """Makes the folder if need be. `name` is spelt as the gallery stores it."""
        for folder in (*self.folder.parents[2::-1], self.folder):
            make_folder(folder)  # one by one, so that each is private
        write_whole(self.folder / "name.txt", name.encode(), draft=self.folder / "name.part")


def attachments_in(gallery: Path, kind: str = "*") -> list[Attachment]:
    return [Attachment(folder) for folder in sorted((gallery / ATTACHMENTS).glob(f"{kind}/*/"))]


def hand_on(gallery: Path, successors: Mapping[str, str | None]) -> None:
    """Gives the attachments of each name to its successor, or deletes them if it has none."""
    for attachment in attachments_in(gallery) if successors else ():
        if (owner := attachment.owner()) not in successors:
            continue
        if successor := successors[owner]:
            attachment.give_to(successor)
            continue
        for path in attachment.folder.iterdir():  # the name goes last, in case this is cut short
            if path.name != "name.txt":
                delete_folder(path) if path.is_dir() else path.unlink()
        delete_folder(attachment.folder)
