"""Keeps the attempts: verdicts about which the user has said who really wrote.

Each is an attachment that names its writer, its best candidate and any claimed name, so that it
follows their renaming and goes with any of them. It holds scores, and none of the writing.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Literal

from core.errors import GalleryError
from core.gallery.attachments import ATTACHMENTS, OWNER, Attachment, attachments_in
from core.gallery.disk import explained, write_whole
from core.gallery.gallery import Gallery

KIND, FACTS = "attempts", "attempt.json"
ROLES = {"writer": OWNER, "candidate": "candidate", "claimed": "claimed"}  # by an Attempt's fields

Outcome = Literal[
    "named",
    "missed",
    "misnamed",
    "stranger not named",
    "stranger named",
    "true claim accepted",
    "true claim refused",
    "forgery refused",
    "forgery accepted",
]


@dataclass(frozen=True)
class Attempt:
    """Scores are log10 odds, as they were on the day, and None where there is no such score."""

    date: str  # ISO 8601
    writer: str  # who really wrote; empty for a visitor, who is not enrolled
    candidate: str  # the best one; empty if nobody could be compared
    claimed: str  # the name that was verified; empty for an identification
    decision: str  # the verdict's
    genuine: float | None  # for the real writer
    impostor: float | None  # for the claimed name if it was false, or else the best wrong name
    words: float
    written_with: str  # the kind of input, or else the medium
    false_naming_rate: float

    @property
    def outcome(self) -> Outcome:
        named = self.candidate if self.decision == "identified" else ""
        if self.claimed and self.claimed == self.writer:
            return "true claim accepted" if named == self.claimed else "true claim refused"
        if self.claimed:
            return "forgery accepted" if named == self.claimed else "forgery refused"
        if not self.writer:
            return "stranger named" if named else "stranger not named"
        if not named:
            return "missed"
        return "named" if named == self.writer else "misnamed"


def read_attempts(gallery: Gallery) -> list[Attempt]:
    """Oldest first. One that is damaged, or is just being written or deleted, is left out."""
    found = []
    for attachment in attachments_in(gallery.folder, KIND):
        with suppress(OSError, ValueError, TypeError, KeyError):
            facts, names = json.loads((attachment.folder / FACTS).read_bytes()), attachment.names()
            facts |= {field: names[role] for field, role in ROLES.items()}
            found.append(Attempt(**facts))
    return sorted(found, key=lambda attempt: attempt.date)


def store_attempt(gallery: Gallery, digest: str, attempt: Attempt) -> None:
    """Takes the place of any earlier one with the same writing and the same claim."""
    facts = asdict(attempt)
    names = {role: facts.pop(field) for field, role in ROLES.items()}
    with gallery.store.change() as change:  # for its lock, so that no removal can miss this
        if gone := set(filter(None, names.values())) - change.before.by_name.keys():
            raise GalleryError(f"Nobody called {min(gone)} is enrolled.")
        attachment = _attachment(gallery, digest, attempt.claimed)
        attachment.delete()
        for role, name in names.items():
            attachment.give_to(name, role=role)
        path = attachment.folder / FACTS
        write_whole(path, json.dumps(facts).encode(), draft=path.with_suffix(".part"))


def delete_attempt(gallery: Gallery, digest: str, claimed: str) -> None:
    with explained(f"Cannot change the gallery {gallery.folder}"):
        _attachment(gallery, digest, claimed).delete()


def delete_attempts(gallery: Gallery) -> None:
    with explained(f"Cannot change the gallery {gallery.folder}"):
        for attachment in attachments_in(gallery.folder, KIND):
            attachment.delete()


def _attachment(gallery: Gallery, digest: str, claimed: str) -> Attachment:
    claim = f"-{gallery.writer(claimed).id}" if claimed else ""
    return Attachment(gallery.folder / ATTACHMENTS / KIND / f"{digest}{claim}")
