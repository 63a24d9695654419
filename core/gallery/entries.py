"""What a gallery says about its writers, without their writing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.sample import Medium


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


@dataclass(frozen=True)
class Snapshot:
    """The gallery at one moment."""

    revision: str  # differs after every change
    writers: tuple[WriterEntry, ...]  # oldest first
