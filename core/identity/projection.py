"""The space in which writing is compared, and what stands for a stretch of writing in it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from core.models.files import fingerprint_of
from core.windows import Windows

Floats = NDArray[np.float32]
WINDOW_WORDS = 0.7  # about what one window holds, taken by itself
COHORT_NEIGHBOURS = 5  # so that one chance likeness does not pass for a familiar script
RECENT_WINDOWS = 16  # sets of them; one examination pools the same windows in several ways


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-12))


def whitening_of(scatter: Floats) -> Floats:
    """The matrix after which points with this scatter vary alike in every direction."""
    from scipy.linalg import cholesky, lapack  # slow to import, and a verdict needs no fit

    # Laid out as a cache returns it, or products would round differently.
    return np.ascontiguousarray(lapack.strtri(cholesky(scatter))[0])


@dataclass(frozen=True, eq=False)
class Summaries:
    """Stretches of writing, each pooled over its windows."""

    means: Floats  # (stretches, dimensions)
    words: Floats  # (stretches,)
    spread: Floats  # (stretches,) variance of the windows about the mean, for each dimension
    familiarity: Floats  # (stretches,) cosine to the nearest of the training writers

    @classmethod
    def join(cls, parts: Sequence["Summaries"]) -> "Summaries":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: slice | NDArray[np.int64] | NDArray[np.bool_]) -> "Summaries":
        return Summaries(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Projection:
    """Centres embeddings and applies within-class covariance normalisation (WCCN).

    Afterwards a typical writer varies alike in every direction.
    """

    centre: Floats  # (embedding dimensions,)
    projection: Floats  # (embedding dimensions, dimensions)
    cohort: Floats  # (training writers, dimensions) unit means
    broad: Floats  # (dimensions, axes) the few directions in which training writers differ most

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of({field.name: getattr(self, field.name) for field in fields(self)})

    def project(self, embeddings: Floats) -> Floats:
        return np.asarray((unit(embeddings) - self.centre) @ self.projection)

    def particular(self, means: Floats) -> Floats:
        """What is left of a hand without the traits that whole groups of people share."""
        return np.asarray(means - means @ self.broad @ self.broad.T)

    def summarise(self, windows: Windows, members: NDArray[np.bool_] | None = None) -> Summaries:
        """One summary of all the windows, or one for each row of (stretches, windows) `members`."""
        weights = windows.words[None] if members is None else members * windows.words
        words = weights.sum(axis=1)
        shares = weights / np.maximum(words, 1e-6)[:, None]
        points = _points(self, windows)
        means = shares @ points
        spread = (shares @ np.vecdot(points, points) - np.vecdot(means, means)) / means.shape[1]
        return Summaries(means, words, np.maximum(spread, 0), self._familiarity(means))

    def each(self, windows: Windows) -> Summaries:
        """Every window as a stretch of its own, with the typical spread."""
        points = _points(self, windows)
        words = np.full(len(points), WINDOW_WORDS, np.float32)
        return Summaries(points, words, np.ones_like(words), self._familiarity(points))

    def _familiarity(self, means: Floats) -> Floats:
        cosines = np.sort(unit(means) @ self.cohort.T, axis=1)
        return np.asarray(cosines[:, -COHORT_NEIGHBOURS:].mean(axis=1))


@lru_cache(RECENT_WINDOWS)
def _points(projection: Projection, windows: Windows) -> Floats:
    return projection.project(windows.embeddings)
