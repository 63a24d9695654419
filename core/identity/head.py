"""The classifier head: the only part that enrolment trains.

The oldest writers, the founders, set a whitening that discounts what varies within one hand in
this gallery, and their rows are fine-tuned together. Each later writer's row is fine-tuned against
their nearest older neighbours alone, so that enrolling costs the same in a gallery of any size.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.identity.space import Floats, Space, Summaries, unit
from core.progress import Listener, Progress, ignore
from core.windows import Windows

FOUNDERS = 64
NEIGHBOURS = 15
BACKGROUND = 32
MOST_WINDOWS = 128  # of one writer, so that nobody swamps the rest
PRIOR_WINDOWS = 400  # the weight of the training writers' variation against the gallery's own
STEPS, RATE, SCALE = 30, 0.5, 20.0
STAGE = "Fine-tuning the head"

Keys = NDArray[np.uint64]


def key_of(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class Head:
    """Depends only on the writers' windows and their order, never on how it was reached."""

    whitening: Floats  # (dimensions, dimensions)
    rows: Floats  # (writers, dimensions) unit vectors in the whitened space
    writers: Summaries  # of all that each has enrolled
    keys: Keys  # (writers,) of each writer's writing
    row_keys: Keys  # (writers,) of all the writing that each row was fitted on

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: NDArray[np.int64] | NDArray[np.bool_]) -> "Head":
        parts = (self.rows, self.writers, self.keys, self.row_keys)
        return Head(self.whitening, *(part[chosen] for part in parts))  # type: ignore[arg-type]

    def scores(self, means: Floats) -> Floats:
        """(stretches, writers) cosines."""
        return np.asarray(unit(means @ self.whitening) @ self.rows.T)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {k: v for k, v in vars(self).items() if k != "writers"} | vars(self.writers)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Head":
        writers = Summaries(*(arrays[field.name] for field in fields(Summaries)))
        return cls(arrays["whitening"], arrays["rows"], writers, arrays["keys"], arrays["row_keys"])


def fit_head(
    space: Space,
    keys: Keys,
    load: Callable[[int], Windows],
    *,
    previous: Head | None = None,
    listener: Listener = ignore,
) -> Head:
    """The head for writers 0, 1, ... whose windows `load` gives. `previous` only saves work."""
    load = lru_cache(2 * FOUNDERS)(load)
    points = lru_cache(4 * FOUNDERS)(lambda writer: _points(space, load(writer)))
    writers = _summaries(space, keys, load, previous, listener)
    founders = min(len(keys), FOUNDERS)
    founding_key = key_of(keys[:founders].tobytes())
    rows = np.zeros_like(writers.means)
    row_keys = np.full(len(keys), founding_key, np.uint64)
    if previous is not None and previous.row_keys[0] == founding_key:
        whitening = previous.whitening
        size = min(len(keys), len(previous))
        done = int(np.cumprod(keys[:size] == previous.keys[:size]).sum())
        rows[:done], row_keys[:done] = previous.rows[:done], previous.row_keys[:done]
    else:
        windows, done = [points(writer) for writer in range(founders)], founders
        whitening = _whitening(windows)
        rows[:done] = _fine_tune(windows, writers.means[:done], space, whitening, listener)
    fitted = (
        {}
        if previous is None
        else dict(zip(previous.row_keys.tolist(), previous.rows, strict=True))
    )
    directions = unit(writers.means)
    for writer in range(done, len(keys)):
        listener(Progress(STAGE, writer - done, len(keys) - done))
        nearest = np.argsort(-(directions[:writer] @ directions[writer]))[:NEIGHBOURS]
        group = [writer, *np.sort(nearest).tolist()]
        row_keys[writer] = key = key_of(row_keys[0].tobytes() + keys[group].tobytes())
        if key not in fitted:
            windows = [points(member) for member in group]
            fitted[key] = _fine_tune(windows, writers.means[group], space, whitening, ignore)[0]
        rows[writer] = fitted[key]
    return Head(whitening, rows, writers, keys, row_keys)


def head_of(space: Space, writers: Sequence[Windows], listener: Listener = ignore) -> Head:
    """A head for writers who are in no gallery."""
    keys = np.arange(len(writers), dtype=np.uint64)
    return fit_head(space, keys, writers.__getitem__, listener=listener)


def _summaries(
    space: Space,
    keys: Keys,
    load: Callable[[int], Windows],
    previous: Head | None,
    listener: Listener,
) -> Summaries:
    known = {} if previous is None else {key: row for row, key in enumerate(previous.keys.tolist())}
    parts = [] if previous is None else [previous.writers]
    missing = [(writer, key) for writer, key in enumerate(keys.tolist()) if key not in known]
    for done, (writer, key) in enumerate(missing):
        listener(Progress("Reading the enrolled writing", done, len(missing)))
        known[key] = done + (0 if previous is None else len(previous))
        parts.append(space.summarise(load(writer)))
    return Summaries.join(parts)[np.array([known[key] for key in keys.tolist()])]


def _points(space: Space, windows: Windows) -> Floats:
    chosen = np.linspace(0, len(windows) - 1, min(len(windows), MOST_WINDOWS)).astype(np.int64)
    return space.project(windows.embeddings[chosen])


def _whitening(writers: Sequence[Floats]) -> Floats:
    deviations = np.concatenate(
        [points - points.sum(0) / max(len(points), 1) for points in writers]
    )
    scatter = deviations.T @ deviations + PRIOR_WINDOWS * np.eye(
        deviations.shape[1], dtype=np.float32
    )
    # Laid out as a cache returns it, or products would round differently.
    return np.ascontiguousarray(np.linalg.inv(np.linalg.cholesky(scatter)).T)


def _fine_tune(
    writers: Sequence[Floats], means: Floats, space: Space, whitening: Floats, listener: Listener
) -> Floats:
    """Gradient descent on the softmax loss from each writer's mean. Writers weigh the same.

    The nearest training writers stand by as fixed classes, so even a lone writer has rivals.
    """
    counts = np.array([len(points) for points in writers])
    labels = np.repeat(np.arange(len(writers)), counts)
    truth = np.arange(len(labels)), labels
    weights = (1 / counts[labels]).astype(np.float32)
    windows, rows = unit(np.concatenate(writers) @ whitening), unit(means @ whitening)
    nearest = np.argsort(-(unit(means) @ space.cohort.T).max(axis=0))[:BACKGROUND]
    background = np.exp(SCALE * (windows @ unit(space.cohort[nearest] @ whitening).T)).sum(axis=1)

    def assess(rows: Floats) -> tuple[float, Floats]:
        posteriors = np.exp(SCALE * (windows @ rows.T))
        posteriors /= (posteriors.sum(axis=1) + background)[:, None]
        loss = -float(weights @ np.log(posteriors[truth])) / len(writers)
        posteriors[truth] -= 1
        return loss, (posteriors * weights[:, None]).T @ windows

    rate, (loss, gradient) = RATE, assess(rows)
    for step in range(STEPS):
        listener(Progress(STAGE, step + 1, STEPS, loss))
        moved = unit(rows - rate * gradient)
        if (outcome := assess(moved))[0] <= loss:
            rows, (loss, gradient) = moved, outcome
        else:  # where everyone looks alike, a full step overshoots
            rate /= 2
    return rows
