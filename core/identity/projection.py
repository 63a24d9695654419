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
    """The matrix after which points with this scatter vary alike in every direction.

    It is the inverse of the Cholesky factor, worked out by halves. numpy has no triangular inverse,
    and scipy's brings a second BLAS, whose threads hinder numpy's, and takes long to import.
    """
    half = len(scatter) // 2
    if half < 32:  # where the general inverse is as quick
        return np.asarray(np.linalg.inv(np.linalg.cholesky(scatter, upper=True)), np.float32)
    whitening = np.zeros(scatter.shape, np.float32)
    whitening[:half, :half] = first = whitening_of(scatter[:half, :half])
    shared = first.T @ scatter[:half, half:]
    whitening[half:, half:] = second = whitening_of(scatter[half:, half:] - shared.T @ shared)
    whitening[:half, half:] = -(first @ shared) @ second
    return whitening


@dataclass(frozen=True, eq=False)
class Summaries:
    """Stretches of writing, each pooled over its windows."""

    means: Floats  # (stretches, dimensions)
    words: Floats  # (stretches,)
    spread: Floats  # (stretches,) variance of the windows about the mean, for each dimension
    familiarity: Floats  # (stretches,) cosine to the nearest of the training writers
    faults: Floats  # (stretches, kinds) about 1 where the writing has that fault, and 0 where not
    setting: Floats  # (stretches, axes) its script, device and sheet, in which writers vary by 1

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

    Afterwards a typical writer varies alike in every direction, and whatever whole groups share,
    such as a script, a device or a fault, counts for little. Those are measured apart.
    """

    centre: Floats  # (embedding dimensions,)
    projection: Floats  # (embedding dimensions, dimensions)
    cohort: Floats  # (training writers, dimensions) unit means
    fault_probes: Floats  # (embedding dimensions + 1, kinds) linear; the last row is the bias
    setting_axes: Floats  # (embedding dimensions, axes)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of({field.name: getattr(self, field.name) for field in fields(self)})

    def project(self, embeddings: Floats) -> Floats:
        return np.asarray((unit(embeddings) - self.centre) @ self.projection)

    def summarise(self, windows: Windows, members: NDArray[np.bool_] | None = None) -> Summaries:
        """One summary of all the windows, or one for each row of (stretches, windows) `members`."""
        weights = windows.words[None] if members is None else members * windows.words
        words = weights.sum(axis=1)
        shares = weights / np.maximum(words, 1e-6)[:, None]
        points, circumstances = _points(self, windows)
        means = shares @ points
        spread = (shares @ np.vecdot(points, points) - np.vecdot(means, means)) / means.shape[1]
        return self._summaries(means, words, np.maximum(spread, 0), shares @ circumstances)

    def each(self, windows: Windows) -> Summaries:
        """Every window as a stretch of its own, with the typical spread."""
        points, circumstances = _points(self, windows)
        words = np.full(len(points), WINDOW_WORDS, np.float32)
        return self._summaries(points, words, np.ones_like(words), circumstances)

    def _summaries(
        self, means: Floats, words: Floats, spread: Floats, circumstances: Floats
    ) -> Summaries:
        nearest = np.sort(unit(means) @ self.cohort.T, axis=1)[:, -COHORT_NEIGHBOURS:]
        faults, setting = np.split(circumstances, [-self.setting_axes.shape[1]], axis=1)
        return Summaries(means, words, spread, nearest.mean(axis=1), faults, setting)


def setting_distance(first: Floats, second: Floats) -> Floats:
    """About 1 between two people who write one script on one device."""
    return np.asarray(np.square(first - second).mean(axis=-1) / 2)


def window_points(projection: Projection, windows: Windows) -> Floats:
    """`project`, remembered for the last few sets of windows."""
    return _points(projection, windows)[0]


@lru_cache(RECENT_WINDOWS)
def _points(projection: Projection, windows: Windows) -> tuple[Floats, Floats]:
    """Each window in the projection, and its faults and setting side by side."""
    centred, probes = unit(windows.embeddings) - projection.centre, projection.fault_probes
    # Strokes that were joined up from specks look sound, so only the page can tell of that fault.
    faults = centred @ probes[:-1] + probes[-1], windows.specked[:, None]
    return centred @ projection.projection, np.hstack([*faults, centred @ projection.setting_axes])
