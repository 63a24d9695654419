"""Labelled handwriting for training and evaluation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np

from core.ink.ink import Ink
from core.sample import Medium, Sample


@dataclass(frozen=True)
class Item:
    """One labelled sample, read on demand."""

    corpus: str
    writer: str
    page: str
    source: str  # the collection or device; writers are compared within one
    load: Callable[[], Sample]
    medium: Medium = "ink"


def read_packed(path: Path) -> list[Item]:
    """The samples of a packed HDF5 ink corpus."""
    with h5py.File(path) as file:
        data = {name: file[name][:] for name in file}

    def load(index: int) -> Ink:
        rows = slice(*data["offsets"][index : index + 2])
        return Ink(
            np.column_stack([data["x"][rows], data["y"][rows]]).astype(np.float64),
            data["down"][rows] == 1,
            data["start"][rows] == 1,
            data["time_ms"][rows].astype(np.float64) if "time_ms" in data else None,
        )

    labels = zip(data["writer"], data["doc"], data["source"], strict=True)
    return [
        Item(path.stem, writer.decode(), page.decode(), source.decode(), partial(load, index))
        for index, (writer, page, source) in enumerate(labels)
    ]
