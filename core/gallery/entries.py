"""What a gallery says about its writers, without their writing."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.sample import Medium


def key_of(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


@dataclass(frozen=True)
class Provenance:
    """Where a sample came from. Empty means not known."""

    date: str = ""  # ISO 8601; the gallery fills it in
    session: str = ""
    prompt: str = ""
    device: str = ""
    screen: str = ""  # how the tablet was mapped to the screens
    file: str = ""  # the name of the file that it was read from


@dataclass(frozen=True)
class SampleEntry:
    id: str  # generated; the writing under an id never changes
    medium: Medium
    digest: str  # of the writing, so that the same sample counts once
    provenance: Provenance


@dataclass(frozen=True)
class WriterEntry:
    id: str  # generated; survives renaming
    name: str
    samples: tuple[SampleEntry, ...]  # oldest first

    def samples_in(self, medium: Medium) -> list[SampleEntry]:
        return [entry for entry in self.samples if entry.medium == medium]

    def writing_key(self, medium: Medium) -> int:
        """64 bits that stand for all their writing in `medium`, and change when it does."""
        return key_of(" ".join(entry.digest for entry in self.samples_in(medium)).encode())


@dataclass(frozen=True)
class Snapshot:
    """The gallery at one moment."""

    revision: str  # differs after every change
    writers: tuple[WriterEntry, ...]  # oldest first
