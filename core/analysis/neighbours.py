"""Which samples of a pile are nearest to one another in hand. No labels are needed.

The pile is its own reference. Samples that are each other's nearest are mostly by one writer, so
what differs between them, such as the text or the script, is discounted by a whitening. A query
and its best candidates are then each averaged with their own reciprocal neighbours. Everything goes
by ranks or by shares of the pile's variance, so nothing depends on a model's scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.identity.projection import Floats, unit, whitening_of
from core.progress import Listener, Progress, ignore

Rows = NDArray[np.int64]

MOST_FITTED = 1500  # samples from which the whitening is fitted; the cost grows with their square
RUN = 10  # of them are taken in a row, since a writer's files often lie together
CANDIDATES = 1000  # for each query; a cheaper score picks them from a larger pile
PAIRED, AVERAGED = 8, 16  # nearest samples; those further off would weigh almost nothing
BLOCK = 2**24  # cosines held at once


@dataclass(frozen=True)
class Method:
    """Chosen on the 100 training writers of ICDAR 2013, and on ink and scans of single lines."""

    # Ridges are in mean eigenvalues. The first whitening, by all that varies in the pile, is weak
    # because it also discounts what tells its writers apart. It only finds the neighbours.
    total_ridge: float = 2.0
    within_ridge: float = 1.0
    prior: int = 500  # samples; a smaller pile than this says little, and is whitened less
    reranked: int = 128  # candidates
    steps: int = 2  # of averaging, so that a neighbour's neighbour counts too


class Neighbours:
    """Ranks a pile's (samples, dimensions) unit `vectors`, all of one medium."""

    def __init__(self, vectors: Floats, method: Method = Method()) -> None:
        self._vectors, self._method = vectors, method
        self._centre, self._whitening = _fit(vectors[_fitted_rows(len(vectors))], method)

    def ranking(
        self, query: Floats, count: int, *, without: Sequence[int] = ()
    ) -> tuple[Rows, Floats]:
        """The `count` best rows and their scores, best first. `without` are the query's own."""
        point, rows = self._whitened(query), np.arange(len(self._vectors))
        if len(rows) > (wanted := max(count, CANDIDATES) + len(without)):
            # The whitened cosine, but for each candidate's length.
            rough = self._vectors @ (self._whitening @ point)
            rows = np.sort(np.argpartition(-rough, wanted)[:wanted])
            points = self._whitened(self._vectors[rows])
        else:
            points = self._points
        others = np.flatnonzero(~np.isin(rows, without))
        scores = _reranked(point, points, others, self._method)
        best = others[np.argsort(-scores[others], kind="stable")[:count]]
        return rows[best], scores[best]

    def graph(self, count: int, listener: Listener = ignore) -> tuple[Rows, Floats]:
        """(samples, count at most) each sample's nearest others in no order, and their cosines."""
        points, size = self._points, len(self._vectors)
        count, step = min(count, size - 1), max(BLOCK // size, 1)
        nearest, cosines = np.empty((size, count), np.int64), np.empty((size, count), np.float32)
        for first in range(0, size, step):
            listener(Progress("Finding similar samples", first, size))
            block = points[here := slice(first, first + step)] @ -points.T
            np.fill_diagonal(block[:, first:], np.inf)
            nearest[here] = np.argpartition(block, count, axis=1)[:, :count]
            cosines[here] = -np.take_along_axis(block, nearest[here], axis=1)
        return nearest, cosines

    def _whitened(self, vectors: Floats) -> Floats:
        return unit((vectors - self._centre) @ self._whitening)

    @cached_property
    def _points(self) -> Floats:
        """Every sample whitened, which for 100,000 would take longer than the rest of a search."""
        return self._whitened(self._vectors)


def _fitted_rows(size: int) -> Rows:
    if size <= MOST_FITTED:
        return np.arange(size)
    firsts = np.linspace(0, size - RUN, MOST_FITTED // RUN).astype(np.int64)
    return (firsts[:, None] + np.arange(RUN)).ravel()


def _fit(vectors: Floats, method: Method) -> tuple[Floats, Floats]:
    """The centre and the whitening. Both fade to nothing as the pile gets smaller."""
    size = len(vectors)
    centre = vectors.sum(axis=0) / (size + method.prior / 10)
    centred, doubt = vectors - centre, 1 + method.prior / size
    points = unit(centred @ _whitening(centred.T @ centred, method.total_ridge * doubt))
    # The graph's Laplacian sums the outer products of the differences between neighbours.
    weights = np.sqrt(_reciprocity(points @ points.T, most=PAIRED))
    within = centred.T @ ((np.diag(weights.sum(axis=1)) - weights) @ centred)
    return centre, _whitening(within, method.within_ridge * doubt)


def _whitening(scatter: Floats, ridge: float) -> Floats:
    size = len(scatter)
    # In a pile of copies the scatter is only rounding, which must not be scaled up.
    mean_eigenvalue = max(float(np.trace(scatter)), 1e-2) / size
    return whitening_of(scatter / (ridge * mean_eigenvalue) + np.eye(size, dtype=np.float32))


def _reciprocity(cosines: Floats, *, most: int) -> Floats:
    """For each pair, one over the product of their ranks among each other's `most` nearest."""
    distances = -cosines
    np.fill_diagonal(distances, np.inf)
    most = min(most, len(cosines) - 1)
    nearest = np.argpartition(distances, most, axis=1)[:, :most]
    order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1)
    weights = np.zeros_like(cosines)
    ranked = np.take_along_axis(nearest, order, axis=1)
    np.put_along_axis(weights, ranked, 1 / np.arange(1, most + 1), axis=1)
    return np.asarray(weights * weights.T)


def _reranked(query: Floats, points: Floats, others: Rows, method: Method) -> Floats:
    """Each point's cosine to the query, once both are averaged with their reciprocal neighbours.

    Averaging finds a writer's other pages, but blurs which is the nearest, and draws even a
    stranger's nearest up to 1. So the scores are moved back until the best has its own cosine
    again, and the nearest stays first with its own. Only the rows of `others` take part.
    """
    direct = points @ query
    best = others[np.argsort(-direct[others], kind="stable")[: method.reranked]]
    members = np.vstack([query, points[best]])
    shares = _reciprocity(members @ members.T, most=AVERAGED) + np.eye(
        len(members), dtype=np.float32
    )
    shares /= shares.sum(axis=1, keepdims=True)
    averaged = unit(np.linalg.matrix_power(shares, method.steps) @ members)
    scores = points @ averaged[0]
    scores[best] = averaged[1:] @ averaged[0]
    leader = others[scores[others].argmax()]
    scores += direct[leader] - scores[leader]
    scores[best[0]] = np.nextafter(max(direct[best[0]], scores[leader]), np.float32(np.inf))
    return np.asarray(scores)
