"""Keeps a case that has unsaved changes, until it is saved or discarded.

It lies among the gallery's attachments. Each suspect has one of their own, under their name, so
that removing that writer from the gallery removes the suspect and leaves the rest of the case.
"""

import json
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from core.analysis.case import Case, Suspect
from core.analysis.case_file import SUFFIX, manifest_of, read_case, save_case
from core.errors import WriterIdError
from core.formats.saving import save_private
from core.gallery.attachments import ATTACHMENTS, Attachment, attachments_in
from core.gallery.gallery import Gallery

CASES = "cases"  # the kind of attachment
PART = f"part{SUFFIX}"
STATE = "state.json"


class Draft:
    """One attachment KEY for the case, and KEY-NUMBER for each suspect. A dialog holds its lock."""

    def __init__(self, gallery: Path, key: str = "") -> None:
        """Nothing is written until there is something to keep."""
        self.gallery, self._key = Gallery(gallery), key or str(time.time_ns())
        self._main = Attachment(gallery / ATTACHMENTS / CASES / self._key)
        self._numbers = count(time.time_ns())  # of suspects, whose order they keep
        self._lock: FileLock | None = None
        self._places: dict[Suspect, Attachment] = {}
        self._written: dict[Attachment, Any] = {}  # what each holds, so as not to write it again

    @classmethod
    def left(cls, gallery: Path) -> "Draft | None":
        """The latest that no dialog has open."""
        for attachment in reversed(attachments_in(gallery, CASES)):
            if (attachment.folder / STATE).exists():
                with suppress(OSError):
                    (draft := cls(gallery, attachment.folder.name))._hold()
                    return draft
        return None

    def restore(self) -> tuple[Case, Path | None, int]:
        """The case, the file that it came from, and how many suspects have been removed since."""
        try:
            state = json.loads((self._main.folder / STATE).read_bytes())
            file, suspects = state["file"] and Path(state["file"]), int(state["suspects"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise WriterIdError(f"{self._main.folder} is damaged.") from error
        case = read_case(self._main.folder / PART)
        for attachment in self._suspects():
            if (attachment.folder / PART).exists():
                for suspect in read_case(attachment.folder / PART).suspects:
                    suspect.name, self._places[suspect] = attachment.owner(), attachment
                    case.suspects.append(suspect)
        case.link(self.gallery)
        return case, file, suspects - len(case.suspects)

    def follow(self, case: Case) -> int:
        """Gives `case` the gallery's renames and removals. Returns how many suspects have gone."""
        if not self._main.folder.exists():  # a drive that has gone has removed nobody
            self._places = {}
            self.release()
        named = [suspect for suspect in case.suspects if suspect.name]
        for suspect in named:
            if (place := self._places.get(suspect)) and not suspect.writer_id:
                suspect.name = place.owner()
        case.link(self.gallery)
        gone = [suspect for suspect in named if not suspect.name]
        case.suspects = [suspect for suspect in case.suspects if suspect not in gone]
        return len(gone)

    def rename(self, suspect: Suspect, name: str) -> None:
        suspect.name = name
        if place := self._places.get(suspect):
            try:
                place.give_to(name)
            except OSError:  # `keep` will say so; meanwhile `follow` must not undo it
                del self._places[suspect]

    def keep(self, case: Case, file: Path | None) -> None:
        """Raises OSError or WriterIdError if the gallery cannot take it."""
        if not self._lock:
            self.gallery.snapshot()  # refuses a newer format
            self._main.give_to("")
            self._hold()
        self._write(self._main, replace(case, suspects=[]))
        for suspect in case.suspects:
            folder = self._main.folder.with_name(f"{self._key}-{next(self._numbers)}")
            place = self._places.get(suspect, Attachment(folder))
            if not place.folder.exists() or place.owner() != suspect.name:
                place.give_to(suspect.name)
            self._places[suspect] = place
            self._write(place, Case(suspects=[replace(suspect, name="Suspect")]))
        self._places = {suspect: self._places[suspect] for suspect in case.suspects}
        for place in set(self._suspects()) - set(self._places.values()):
            place.delete()
        state = {"file": file and str(file), "suspects": len(case.suspects)}
        save_private(self._main.folder / STATE, json.dumps(state).encode())

    def release(self) -> None:
        """Leaves it for the next time."""
        if self._lock:
            self._lock.release()
            self._lock = None

    def discard(self) -> None:
        self._places, self._written = {}, {}
        if lock := self._lock:
            with suppress(OSError):
                for attachment in (*self._suspects(), self._main):
                    attachment.delete()
                self.release()
                Path(lock.lock_file).unlink()

    def _hold(self) -> None:
        """Raises OSError if another dialog has it."""
        lock = FileLock(self._main.folder.with_suffix(".lock"), blocking=False, mode=0o600)
        lock.acquire()
        self._lock = lock

    def _suspects(self) -> list[Attachment]:
        found = attachments_in(self.gallery.folder, CASES)
        return [each for each in found if each.folder.name.startswith(f"{self._key}-")]

    def _write(self, place: Attachment, part: Case) -> None:
        content = manifest_of(part), part.items
        if self._written.get(place) != content or not (place.folder / PART).exists():
            save_case(part, place.folder / PART)
            self._written[place] = content
