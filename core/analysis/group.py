"""Sorts unlabelled samples by hand.

Calibrated likelihood ratios decide what joins. They are worked out only within neighbourhoods of
similar samples, so their number grows with the pile and not with its square.
"""

from collections.abc import Sequence

import numpy as np

from core.analysis.compare import hands_among
from core.analysis.neighbours import Neighbours
from core.engine import Engine
from core.identity.embedding import Reading, merged
from core.identity.projection import Floats
from core.progress import Listener, Progress, ignore

# Natural log ratios at which groups join. Samples join only where that is sure; those groups are
# then compared afresh as wholes, which have more writing to go by.
SURE, LIKELY = 3.0, 1.0
NEIGHBOURHOOD = 128  # members at most; up to here, their pairs cost less than fitting their heads
LARGE = NEIGHBOURHOOD // 4  # samples
NEAREST = 10  # links from each member, along which neighbourhoods grow


def groups_of(
    engine: Engine, readings: Sequence[Reading], listener: Listener = ignore
) -> list[list[int]]:
    """Positions in `readings`, the largest group first. Ink and scans never share a group."""
    found = []
    for medium in {reading.medium for reading in readings}:
        groups = [[row] for row, reading in enumerate(readings) if reading.medium == medium]
        sure = _joined(engine, readings, groups, SURE, listener)
        groups = _joined(engine, readings, sure, LIKELY, listener)
        if len(sure) > NEIGHBOURHOOD:  # so a large hand may still lie on both sides of a border
            found += [group for group in groups if len(group) < LARGE]
            large = [group for group in groups if len(group) >= LARGE]
            groups = _joined(engine, readings, large, SURE, listener)
        found += groups
    return sorted(found, key=lambda group: (-len(group), group[0]))


def _joined(
    engine: Engine,
    readings: Sequence[Reading],
    groups: list[list[int]],
    least: float,
    listener: Listener,
) -> list[list[int]]:
    def pooled(group: list[int]) -> Reading:
        """A copy counts once: it would pass for more writing, of which more is expected."""
        return merged(list({_content(readings[row]): readings[row] for row in group}.values()))

    if len(groups) < 2:
        return groups
    neighbourhoods = [list(range(len(groups)))]
    if len(groups) > NEIGHBOURHOOD:
        vectors: list[Floats] = []
        for group in groups:
            listener(Progress("Finding similar samples", len(vectors), len(groups)))
            vectors.append(engine.vector(pooled(group)))
        neighbourhoods = _neighbourhoods(Neighbours(np.array(vectors)), listener)
    backend, joined, done = engine.backend(readings[groups[0][0]].medium), [], 0

    def follow(progress: Progress) -> None:
        listener(Progress(progress.stage, done + progress.done, len(groups)))

    for places in neighbourhoods:
        members = [groups[place] for place in places]
        for linked in hands_among(backend.mutual_ratios(list(map(pooled, members)), follow), least):
            joined.append(sorted(row for member in linked for row in members[member]))
        done += len(places)
    return sorted(joined)


def _content(reading: Reading) -> tuple[bytes, ...]:
    return tuple(windows.embeddings.tobytes() for windows in reading.windows.values())


def _neighbourhoods(neighbours: Neighbours, listener: Listener) -> list[list[int]]:
    """Single linkage up to a size: the closest links come first, so a border seldom cuts a hand."""
    from scipy.cluster.hierarchy import DisjointSet

    nearest, cosines = neighbours.graph(NEAREST, listener)
    sets = DisjointSet(range(len(nearest)))
    rows, columns = np.unravel_index(np.argsort(-cosines, axis=None, kind="stable"), nearest.shape)
    for first, second in zip(rows.tolist(), nearest[rows, columns].tolist(), strict=True):
        if sets.subset_size(first) + sets.subset_size(second) <= NEIGHBOURHOOD:
            sets.merge(first, second)
    return list(map(sorted, sets.subsets()))
