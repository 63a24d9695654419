"""The contests' protocol: each sample is a query, and all the others are ranked as by `search`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from core.analysis.neighbours import Neighbours
from core.engine import Engine
from core.errors import SampleError
from core.evaluation.report import Findings
from core.evaluation.statistics import Bootstrap, confusions_of
from core.identity.projection import Floats
from core.progress import Listener, Progress, ignore
from core.training.corpus import Item

TOO_FEW = "Retrieval needs two writers with two samples each."


def retrieval_findings(engine: Engine, digests: Mapping[Item, str], listener: Listener) -> Findings:
    """Copies count once. A sample with nothing to read finds nothing, and is never found."""
    items = list({(item.writer, digest): item for item, digest in digests.items()}.values())
    vectors: dict[Item, Floats] = {}
    for done, item in enumerate(items):
        listener(Progress("Reading the writing", done, len(items)))
        with suppress(SampleError):
            vectors[item] = engine.embed(item.load())
    if len(vectors) < 2:
        raise SampleError(TOO_FEW)
    matrix = np.array(list(vectors.values()))
    writers = [item.writer for item in (*vectors, *(i for i in items if i not in vectors))]
    return ranked(Neighbours(matrix), matrix, writers, listener)


def ranked(
    neighbours: Neighbours, vectors: Floats, writers: Sequence[str], listener: Listener = ignore
) -> Findings:
    """`writers` are those of the vectors, and then those of any samples that have none.

    A writer's only sample is no query, but stays among the others to be mistaken for them.
    """
    _, labels, counts = np.unique(writers, return_inverse=True, return_counts=True)
    if (counts > 1).sum() < 2:
        raise SampleError(TOO_FEW)
    queries = np.flatnonzero(counts[labels] > 1)
    ranks, precisions = np.full(len(queries), len(writers) + 5), np.zeros(len(queries))
    pairs = []
    for place, query in enumerate(queries[queries < len(vectors)].tolist()):
        listener(Progress("Searching for each sample", place, len(queries)))
        rows, _ = neighbours.ranking(vectors[query], len(vectors), without=[query])
        pairs.append((writers[query], writers[rows[0]]))
        if len(hits := np.flatnonzero(labels[rows] == labels[query])):
            ranks[place] = hits[0]
            at_each_hit = np.arange(1, len(hits) + 1) / (hits + 1)
            precisions[place] = at_each_hit.sum() / (counts[labels[query]] - 1)
    people, owners = np.unique(labels[queries], return_inverse=True)
    bootstrap = Bootstrap(len(people))
    figures = bootstrap.ranking(ranks, owners) | {"map": bootstrap.rate(precisions, owners)}
    split = {"sample": len(people)}
    return Findings(len(people), len(queries), split, figures, [], None, None, confusions_of(pairs))
