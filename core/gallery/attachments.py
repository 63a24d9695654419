"""Keeps what belongs to a writer besides their samples, such as an unfinished enrolment.

An attachment is a folder in the gallery. Its owner's name is in one file, the name of anyone else
whom it mentions in one file each, and anything else lies beside them. None of these people need be
enrolled yet. Every change to the gallery follows a rename or a merge in those files, and deletes an
attachment with any writer whom it names, so whatever is kept about a person belongs in one. No
other file of an attachment may hold a writer's name.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from core.gallery.disk import delete_folder, make_folder, patiently, write_whole

ATTACHMENTS = "writerid-attachments"
OWNER = ""  # the role of the person whom an attachment belongs to
NAME_FILE = "name.txt"  # the owner's; another role's is ROLE-name.txt


@dataclass(frozen=True)
class Attachment:
    folder: Path  # GALLERY/writerid-attachments/KIND/ID

    def owner(self) -> str:
        """Empty if it has none yet, or has been deleted."""
        return self.names().get(OWNER, "")

    def names(self) -> dict[str, str]:
        """Everyone whom it names, by their role."""
        roles = (
            p.name.removesuffix(NAME_FILE).rstrip("-") for p in self.folder.glob(f"*{NAME_FILE}")
        )
        return {
            role: patiently(self._file_of(role).read_bytes).decode(errors="replace")
            for role in roles
        }

    def give_to(self, name: str, *, role: str = OWNER) -> None:
        """Makes the folder if need be. `name` is spelt as the gallery stores it."""
        for folder in (*self.folder.parents[2::-1], self.folder):
            make_folder(folder)  # one by one, so that each is private
        write_whole(self._file_of(role), name.encode(), draft=self.folder / "name.part")

    def delete(self, *, last: Collection[str] = ()) -> None:
        """The names in `last` go after all else, so that a removal cut short finds it again."""
        kept = [self._file_of(role) for role, name in self.names().items() if name in last]
        for path in self.folder.glob("*"):
            if path not in kept:
                delete_folder(path) if path.is_dir() else patiently(path.unlink)
        delete_folder(self.folder)

    def _file_of(self, role: str) -> Path:
        return self.folder / (f"{role}-{NAME_FILE}" if role else NAME_FILE)


def attachments_in(gallery: Path, kind: str = "*") -> list[Attachment]:
    return [Attachment(folder) for folder in sorted((gallery / ATTACHMENTS).glob(f"{kind}/*/"))]


def hand_on(gallery: Path, successors: Mapping[str, str | None]) -> None:
    """Puts each name's successor in its place, or deletes its attachments if it has none."""
    removed = {name for name, successor in successors.items() if not successor}
    for attachment in attachments_in(gallery) if successors else ():
        names = attachment.names()
        if removed.intersection(names.values()):
            attachment.delete(last=removed)
            continue
        for role, name in names.items():
            if successor := successors.get(name):
                attachment.give_to(successor, role=role)
