"""A pile's vectors as a table for R or a spreadsheet, or as arrays for numpy."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np

from core.analysis.pile import Pile
from core.engine import Engine
from core.formats.saving import save_private
from core.formats.spreadsheet import write_table

DECIMALS = 7  # about all that single precision holds of a unit vector


def write_vectors(path: Path, engine: Engine, pile: Pile) -> None:
    """Ink comes first. Where the media differ in length, the shorter vectors end in blanks."""
    files = [file for embedded in pile.media.values() for file in embedded.files]
    media = [medium for medium, embedded in pile.media.items() for _ in embedded.files]
    width = max(embedded.vectors.shape[1] for embedded in pile.media.values())
    if path.suffix.lower() == ".csv":
        header = ["file", "medium", "error", *(f"v{number + 1}" for number in range(width))]
        write_table(path, header, _rows(pile, width))
        return
    padded = [
        np.pad(each.vectors, ((0, 0), (0, width - each.vectors.shape[1])), constant_values=np.nan)
        for each in pile.media.values()
    ]
    models = {name: m for medium in pile.media for name, m in engine.models(medium).items()}
    np.savez(
        content := BytesIO(),
        files=np.array(files),
        media=np.array(media),
        vectors=np.concatenate(padded),
        unusable=np.array(list(pile.problems), str),
        errors=np.array(list(map(str, pile.problems.values())), str),
        models=np.array([f"{name} {model.fingerprint}" for name, model in models.items()]),
    )
    save_private(path, content.getvalue())


def _rows(pile: Pile, width: int) -> Iterator[list[object]]:
    for medium, embedded in pile.media.items():
        for file, vector in zip(embedded.files, embedded.vectors, strict=True):
            values = vector.astype(np.float64).round(DECIMALS).tolist()
            yield [file, medium, "", *values, *[""] * (width - len(values))]
    for file, error in pile.problems.items():
        yield [file, "", str(error), *[""] * width]
