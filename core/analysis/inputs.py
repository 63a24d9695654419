"""Samples as an analysis takes them: with a name and a hash."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from core.formats import Hints, read_sample
from core.sample import Sample


@dataclass(frozen=True, eq=False)
class Input:
    name: str
    sample: Sample
    sha256: str = ""  # of its file, if it has one


def read_input(path: Path, hints: Hints) -> Input:
    return Input(path.name, read_sample(path, hints), sha256_of(path))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
