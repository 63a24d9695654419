"""The classifier head: the only part that enrolment trains.

The oldest writers, the founders, set a whitening that discounts what varies within one hand in
this gallery, and their rows are fine-tuned together. Each later writer's row is fine-tuned against
their nearest older neighbours alone, so that enrolling costs the same in a gallery of any size.
A writer with several styles has a row for each.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.gallery.entries import key_of
from core.identity.projection import Floats, Projection, Summaries, unit, whitening_of
from core.progress import Listener, Progress, ignore
from core.windows import Windows

FOUNDERS = 128  # more than a large study has: later rows are ranked less well
NEIGHBOURS = 15
SEATS = 16  # classes in a fine-tuning at least; training writers take those that are left
MOST_WINDOWS = 128  # of one writer, so that nobody swamps the rest
KEPT_STYLES = 256  # whose windows stay in memory during one fit
PRIOR_WINDOWS = 2000  # the weight of the training writers' variation against the gallery's own
STEPS, RATE, MOMENTUM, SCALE = 20, 0.5, 0.8, 20.0
BLOCK_WORDS = 2.0  # writing is sorted into styles this much at a time
FEWEST_WORDS = 4.0  # in a style
UNLIKE = 0.3  # cosine between two styles' means; two lines in one style seldom fall under 0.4
MOST_STYLES = 4
STAGE = "Fine-tuning the head"

Keys = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Head:
    """Depends only on the writers' windows and their order, never on how it was reached."""

    whitening: Floats  # (dimensions, dimensions)
    rows: Floats  # (styles, dimensions) unit vectors in the whitened space
    styles: Summaries  # writer by writer; most have one
    row_keys: Keys  # (styles,) of all the writing that each row was fitted on
    sources: Keys  # (styles, 1 + NEIGHBOURS) each row's writer, then a later writer's neighbours
    counts: NDArray[np.int64]  # (writers,) styles
    keys: Keys  # (writers,) of each writer's writing

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, writers: NDArray[np.bool_]) -> "Head":
        kept = np.repeat(writers, self.counts)
        styles = self.rows[kept], self.styles[kept], self.row_keys[kept], self.sources[kept]
        return Head(self.whitening, *styles, self.counts[writers], self.keys[writers])

    @property
    def firsts(self) -> NDArray[np.int64]:
        """(writers,) the row of each one's first style."""
        return self.counts.cumsum() - self.counts

    def whitened(self, means: Floats) -> Floats:
        """Unit vectors, whose products with `rows` are the scores."""
        return unit(means @ self.whitening)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {k: v for k, v in vars(self).items() if k != "styles"} | vars(self.styles)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Head":
        styles = Summaries(*(arrays[field.name] for field in fields(Summaries)))
        rest = (arrays[name] for name in ("row_keys", "sources", "counts", "keys"))
        return cls(arrays["whitening"], arrays["rows"], styles, *rest)


def fit_head(
    projection: Projection,
    keys: Keys,
    load: Callable[[int], list[Windows]],
    *,
    previous: Head | None = None,
    listener: Listener = ignore,
) -> Head:
    """The head for writers 0, 1, ... whose styles `load` gives. `previous` only saves work."""
    load = lru_cache(FOUNDERS)(load)
    styles, counts = _summaries(projection, keys, load, previous, listener)
    owners = np.repeat(np.arange(len(keys)), counts)
    ranks = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
    style_keys = np.column_stack([keys[owners], ranks.astype(np.uint64)])
    points = lru_cache(KEPT_STYLES)(
        lambda row: _points(projection, load(int(owners[row]))[ranks[row]])
    )
    founding_key = key_of(keys[:FOUNDERS].tobytes())
    rows = np.zeros_like(styles.means)
    row_keys = np.full(len(rows), founding_key, np.uint64)
    sources = np.repeat(keys[owners, None], 1 + NEIGHBOURS, axis=1)
    fitted = {}
    if previous is not None and previous.row_keys[0] == founding_key:
        whitening = previous.whitening
        size = min(len(keys), len(previous.keys))
        done = int(counts[: np.cumprod(keys[:size] == previous.keys[:size]).sum()].sum())
        rows[:done], row_keys[:done] = previous.rows[:done], previous.row_keys[:done]
        sources[:done] = previous.sources[:done]
        fitted = dict(zip(previous.row_keys[done:].tolist(), previous.rows[done:], strict=True))
    else:
        done = int(counts[:FOUNDERS].sum())
        windows = [points(row) for row in range(done)]
        whitening = _whitening(windows)
        rows[:done] = _fine_tune(windows, styles.means[:done], projection, whitening, listener)
    directions = unit(styles.means)
    for row in range(done, len(rows)):
        listener(Progress(STAGE, row - done, len(rows) - done))
        nearest = np.argsort(-(directions[:row] @ directions[row]))[:NEIGHBOURS]
        group = [row, *np.sort(nearest).tolist()]
        sources[row, : len(group)] = keys[owners[group]]
        row_keys[row] = key = key_of(row_keys[0].tobytes() + style_keys[group].tobytes())
        if key not in fitted:
            windows = [points(member) for member in group]
            fitted[key] = _fine_tune(windows, styles.means[group], projection, whitening, ignore)[0]
        rows[row] = fitted[key]
    return Head(whitening, rows, styles, row_keys, sources, counts, keys)


def head_of(
    projection: Projection, writers: Sequence[list[Windows]], listener: Listener = ignore
) -> Head:
    """A head for writers who are in no gallery, each given as their styles."""
    keys = np.arange(len(writers), dtype=np.uint64)
    return fit_head(projection, keys, writers.__getitem__, listener=listener)


def _summaries(
    projection: Projection,
    keys: Keys,
    load: Callable[[int], list[Windows]],
    previous: Head | None,
    listener: Listener,
) -> tuple[Summaries, NDArray[np.int64]]:
    """Of every style, and how many each writer has."""
    known: dict[int, range] = {}
    parts, size = [], 0
    if previous is not None:
        spans = map(range, previous.firsts.tolist(), previous.counts.cumsum().tolist())
        known = dict(zip(previous.keys.tolist(), spans, strict=True))
        parts, size = [previous.styles], len(previous)
    missing = [(writer, key) for writer, key in enumerate(keys.tolist()) if key not in known]
    for done, (writer, key) in enumerate(missing):
        listener(Progress("Reading the enrolled writing", done, len(missing)))
        styles = load(writer)
        parts += map(projection.summarise, styles)
        known[key] = range(size, size := size + len(styles))
    rows = [known[key] for key in keys.tolist()]
    chosen = np.array([row for theirs in rows for row in theirs])
    return Summaries.join(parts)[chosen], np.array([len(theirs) for theirs in rows])


def _points(projection: Projection, windows: Windows) -> Floats:
    chosen = np.linspace(0, len(windows) - 1, min(len(windows), MOST_WINDOWS)).astype(np.int64)
    return projection.project(windows.embeddings[chosen])


def _whitening(writers: Sequence[Floats]) -> Floats:
    deviations = np.concatenate([each - each.sum(0) / max(len(each), 1) for each in writers])
    prior = PRIOR_WINDOWS * np.eye(deviations.shape[1], dtype=np.float32)
    return whitening_of(deviations.T @ deviations + prior)


def _fine_tune(
    writers: Sequence[Floats],
    means: Floats,
    projection: Projection,
    whitening: Floats,
    listener: Listener,
) -> Floats:
    """Gradient descent on the softmax loss from each writer's mean. Writers weigh the same.

    In a small gallery the nearest training writers stand by as fixed classes, so that even a lone
    writer has rivals.
    """
    counts = np.array([len(points) for points in writers])
    labels = np.repeat(np.arange(len(writers)), counts)
    truth = np.arange(len(labels)), labels
    weights = (1 / counts[labels]).astype(np.float32)
    windows, rows = unit(np.concatenate(writers) @ whitening), unit(means @ whitening)
    free_seats = max(SEATS - len(writers), 0)
    nearest = np.argsort(-(unit(means) @ projection.cohort.T).max(axis=0))[:free_seats]
    background = np.exp(SCALE * (windows @ unit(projection.cohort[nearest] @ whitening).T)).sum(
        axis=1
    )

    def assess(rows: Floats) -> tuple[float, Floats]:
        posteriors = np.exp(SCALE * (windows @ rows.T))
        posteriors /= (posteriors.sum(axis=1) + background)[:, None]
        loss = -float(weights @ np.log(posteriors[truth])) / len(writers)
        posteriors[truth] -= 1
        return loss, (posteriors * weights[:, None]).T @ windows

    rate, (loss, gradient) = RATE, assess(rows)
    velocity = gradient
    for step in range(STEPS):
        listener(Progress(STAGE, step + 1, STEPS, loss))
        moved = unit(rows - rate * velocity)
        if (outcome := assess(moved))[0] <= loss:
            rows, (loss, gradient) = moved, outcome
            velocity = gradient + MOMENTUM * velocity
        else:  # where everyone looks alike, a full step overshoots
            rate, velocity = rate / 2, gradient
    return rows


def styles_in(projection: Projection, windows: Windows) -> list[Windows]:
    """Sorts a writer's windows into unlike groups, such as scripts. Usually there is one."""
    found: list[Windows] = []
    waiting = [windows]
    while waiting:
        style = waiting.pop(0)
        halves = _halves(projection, style) if len(found) + len(waiting) + 2 <= MOST_STYLES else []
        waiting += halves
        if not halves:
            found.append(style)
    return found


def _halves(projection: Projection, windows: Windows) -> list[Windows]:
    if windows.words.sum() < 2 * FEWEST_WORDS:
        return []
    points = projection.project(windows.embeddings)
    firsts = np.flatnonzero(np.diff(windows.words.cumsum() // BLOCK_WORDS, prepend=-1))
    blocks = unit(np.add.reduceat(points, firsts))
    oddest = (blocks @ blocks.sum(axis=0)).argmin()
    centres = blocks[[oddest, (blocks @ blocks[oddest]).argmin()]]
    for _ in range(5):
        second = (blocks @ centres.T).argmax(axis=1) == 1
        centres = unit(np.array([blocks[~second].sum(axis=0), blocks[second].sum(axis=0)]))
    if centres[0] @ centres[1] >= UNLIKE:
        return []
    second = (points @ centres.T).argmax(axis=1) == 1
    halves = [windows[second == second[0]], windows[second != second[0]]]
    return halves if min(half.words.sum() for half in halves) >= FEWEST_WORDS else []
