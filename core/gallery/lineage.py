"""Whose writing went into a gallery-wide cache, so that a removal deletes only their part of it."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
Keys = NDArray[np.uint64]  # each a `WriterEntry.writing_key`

_ROW, _SOURCES, _ROW_SOURCES = "row/", "lineage/common", "lineage/rows"


def traced(common: Arrays, sources: Keys, rows: Arrays, row_sources: Keys) -> Arrays:
    """A cache that can outlive a removal. `rows` is a table.

    `row_sources` (rows, any) gives each row's owner, and then whatever else went into it.
    `sources` are the owners whose writing went into everything, and without whom nothing is kept.
    """
    table = {_ROW + name: column for name, column in rows.items()}
    return {**common, **table, _SOURCES: sources, _ROW_SOURCES: row_sources}


def untraced(arrays: Arrays) -> tuple[Arrays, Keys]:
    """What `traced` was given: the arrays of both kinds, and `row_sources`."""
    return {name.removeprefix(_ROW): array for name, array in arrays.items()}, arrays[_ROW_SOURCES]


def surviving(arrays: Arrays, enrolled: Collection[int]) -> Arrays | None:
    """The part that owes nothing to any other writing. One owner's rows stay or go together."""
    if _SOURCES not in arrays:
        return None
    keys, sources = np.array(list(enrolled), np.uint64), arrays[_ROW_SOURCES]
    owners = sources[:, 0]
    kept = ~np.isin(owners, owners[~np.isin(sources, keys).all(axis=1)])
    if not np.isin(arrays[_SOURCES], owners[kept]).all():
        return None
    return {
        name: array[kept] if name.startswith((_ROW, _ROW_SOURCES)) else array
        for name, array in arrays.items()
    }
