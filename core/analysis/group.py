"""Sorts unlabelled samples by hand."""

from collections.abc import Sequence

import numpy as np

from core.engine import Engine
from core.errors import SampleError
from core.identity.embedding import Reading, merged
from core.identity.scoring import Backend
from core.progress import Listener, ignore
from core.wording import counted

MOST_SAMPLES = 3000
# Natural log ratios at which groups join. Samples join only where that is sure; those groups are
# then compared afresh as wholes, which have more writing to go by.
JOINING = (3.0, 1.0)


def check_count(samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise SampleError(
            f"That is {counted(samples, 'sample')}. At most {MOST_SAMPLES:,} can be grouped."
        )


def groups_of(
    engine: Engine, readings: Sequence[Reading], listener: Listener = ignore
) -> list[list[int]]:
    """Positions in `readings`, the largest group first. Ink and scans never share a group."""
    check_count(len(readings))
    found = []
    for medium in {reading.medium for reading in readings}:
        groups = [[row] for row, reading in enumerate(readings) if reading.medium == medium]
        for least in JOINING:
            pooled = [merged([readings[row] for row in group]) for group in groups]
            groups = [
                sorted(row for member in members for row in groups[member])
                for members in _linked(engine.backend(medium), pooled, least, listener)
            ]
        found += groups
    return sorted(found, key=lambda group: (-len(group), group[0]))


def _linked(
    backend: Backend, readings: Sequence[Reading], least: float, listener: Listener
) -> list[list[int]]:
    """Average linkage, for as long as the mean ratio between two clusters is at least `least`."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(readings) == 1:
        return [[0]]
    ratios = backend.mutual_ratios(readings, listener)[np.triu_indices(len(readings), 1)]
    top = float(ratios.max())
    labels = fcluster(linkage(top - ratios, "average"), top - least, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
