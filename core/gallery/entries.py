"""What a gallery says about its writers, without their writing."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.sample import Medium

INPUT_KINDS = {"pen": "pen", "touch": "finger", "mouse": "mouse"}  # by how a `device` starts


def key_of(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


@dataclass(frozen=True)
class Provenance:
    """Where a sample came from. Empty means not known."""

    date: str = ""  # ISO 8601; the gallery fills it in
    session: str = ""
    prompt: str = ""
    device: str = ""  # from the window, such as "pen: Wacom Intuos" or "mouse"
    screen: str = ""  # how the tablet was mapped to the screens
    file: str = ""  # the name of the file that it was read from

    @property
    def input_kind(self) -> str:
        """What it was written with: "pen", "finger" or "mouse". Files do not say."""
        return INPUT_KINDS.get(self.device.partition(":")[0], "")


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

    @cached_property
    def input_kinds(self) -> frozenset[str]:
        """What their ink was written with. It holds "" if that is not known of some."""
        return frozenset(entry.provenance.input_kind for entry in self.samples_in("ink"))

    @cached_property
    def days(self) -> frozenset[str]:
        """The dates on which they added writing."""
        return frozenset(entry.provenance.date.partition("T")[0] for entry in self.samples)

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

    def with_other_input(self, input_kind: str) -> dict[str, frozenset[str]]:
        """The writers all of whose ink is known to be of other kinds of input, with those kinds."""
        return {
            name: kinds
            for kinds, names in (self._names_by_input.items() if input_kind else ())
            if kinds and kinds.isdisjoint((input_kind, ""))
            for name in names
        }

    @cached_property
    def _names_by_input(self) -> dict[frozenset[str], list[str]]:
        """Worked out once, since every live verdict asks."""
        names: dict[frozenset[str], list[str]] = {}
        for writer in self.writers:
            names.setdefault(writer.input_kinds, []).append(writer.name)
        return names
