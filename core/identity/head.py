"""The classifier head: the only part that enrolment trains.

A whitening discounts what varies within one hand in this gallery, and what all its hands share.
Everyone's rows are then fine-tuned together, so the order of enrolment does not matter. A writer
with several styles has a row for each.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.identity.projection import (
    Floats,
    Projection,
    Summaries,
    setting_distance,
    unit,
    whitening_of,
    window_points,
)
from core.progress import Listener, Progress, ignore
from core.windows import Windows

# Weights and steps were chosen on eight corpora, whose errors depend little on them.
WITHIN, BETWEEN = 0.03, 0.01  # a style's scatter, and its mean, against the projection's 1
RATE, MOMENTUM, SCALE = 1.0, 0.8, 17.0
STEPS, MOST_STEPS = (3, 12), 768  # the first few do most; MOST_STEPS is shared out among the styles
# A style's windows are pooled into so many points, which bounds the work. It costs about a tenth
# more errors at the fewest, so a gallery gets all that it can of MOST_POINTS between its styles.
POINTS, MOST_POINTS = (12, 96), 3840
REHEARSED, HELD_OUT = 12, 4  # points of a style in the rehearsal, and those asked: a line or so
SEATS = 16  # classes in a fine-tuning at least; training writers take those that are left
CROWD, RIVALS = 128, 40  # among more styles than the first, windows meet only the nearest rows
BLOCK_WORDS = 2.0  # writing is sorted into styles this much at a time
FEWEST_WORDS = 4.0  # in a style
UNLIKE = 6.0  # setting distance; it is under 5 within a script, and over 30 between two
MOST_STYLES = 4
STAGE = "Fine-tuning the head"


@dataclass(frozen=True, eq=False)
class Style:
    """One writer's writing of one kind, such as one script, as much as a fit needs of it."""

    summary: Summaries  # one row
    points: Floats  # (points, dimensions) projected windows, in order

    @classmethod
    def of(cls, projection: Projection, windows: Windows) -> "Style":
        points = _pooled(window_points(projection, windows), POINTS[1])
        return cls(projection.summarise(windows), points)


@dataclass(frozen=True, eq=False)
class Head:
    whitening: Floats  # (dimensions, dimensions)
    rows: Floats  # (styles, dimensions) unit vectors in the whitened space
    styles: Summaries  # writer by writer; most have one
    impostor_scores: Floats  # (styles, 2) the best that each gets from others, and they from it
    counts: NDArray[np.int64]  # (writers,) styles

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, writers: NDArray[np.bool_]) -> "Head":
        kept = np.repeat(writers, self.counts)
        styles = self.rows[kept], self.styles[kept], self.impostor_scores[kept]
        return Head(self.whitening, *styles, self.counts[writers])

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
        return cls(
            arrays["whitening"], arrays["rows"], styles, arrays["impostor_scores"], arrays["counts"]
        )


def fit_head(
    projection: Projection, writers: Sequence[Sequence[Style]], listener: Listener = ignore
) -> Head:
    styles = [style for theirs in writers for style in theirs]
    summaries = Summaries.join([style.summary for style in styles])
    points = [_pooled(style.points, max(MOST_POINTS // len(styles), POINTS[0])) for style in styles]
    whitening = _whitening(points, summaries.means)
    rows = _fine_tune(points, summaries.means, projection.cohort, whitening, listener)
    counts = np.array(list(map(len, writers)))
    return Head(whitening, rows, summaries, _impostor_scores(points, projection.cohort), counts)


def _pooled(points: Floats, most: int) -> Floats:
    """The means of at most so many equal runs of the points."""
    if len(points) <= most:
        return points
    edges = np.linspace(0, len(points), most + 1, dtype=np.float32)[:, None]
    shares = np.diff((edges - np.arange(len(points), dtype=np.float32)).clip(0, 1), axis=0)
    return np.asarray(shares @ points * np.float32(most / len(points)))


def _impostor_scores(styles: Sequence[Floats], cohort: Floats) -> Floats:
    """How each style's last part and the other rows score, in a head fitted without those parts.

    Each writer is a stranger to the rest, so a gallery is its own reference population. What the
    part gets from its own row is left aside: that follows the words more than the hand.
    """
    if len(styles) == 1:
        return np.zeros((1, 2), np.float32)
    pooled = (_pooled(points, REHEARSED) for points in styles)
    parts = [np.split(each, [len(each) - HELD_OUT * len(each) // REHEARSED]) for each in pooled]
    kept, asked = [first for first, _ in parts], np.array([last.sum(axis=0) for _, last in parts])
    means = np.array([points.sum(axis=0) / max(len(points), 1) for points in kept])
    whitening = _whitening(kept, means)
    scores = unit(asked @ whitening) @ _fine_tune(kept, means, cohort, whitening, ignore).T
    np.fill_diagonal(scores, 0)
    return np.column_stack([scores.max(axis=1), scores.max(axis=0)])


def styles_in(projection: Projection, windows: Windows) -> list[Style]:
    """Sorts a writer's windows by setting, since the mean of two scripts resembles neither."""
    found: list[Windows] = []
    waiting = [windows]
    while waiting:
        style = waiting.pop(0)
        halves = _halves(projection, style) if len(found) + len(waiting) + 2 <= MOST_STYLES else []
        waiting += halves
        if not halves:
            found.append(style)
    return [Style.of(projection, style) for style in found]


def _halves(projection: Projection, windows: Windows) -> list[Windows]:
    """Two-means over blocks of windows; nothing unless the two are far apart."""
    if windows.words.sum() < 2 * FEWEST_WORDS:
        return []
    block = np.unique(windows.words.cumsum() // BLOCK_WORDS, return_inverse=True)[1]
    blocks = projection.summarise(windows, block == np.arange(block[-1] + 1)[:, None]).setting
    offsets = blocks - blocks.mean(axis=0)
    second = offsets @ np.linalg.svd(offsets, full_matrices=False)[2][0] > 0
    for _ in range(5):
        if second.all() or not second.any():
            return []
        centres = np.array([blocks[~second].mean(axis=0), blocks[second].mean(axis=0)])
        second = setting_distance(blocks[:, None], centres).argmin(axis=1) == 1
    if setting_distance(*centres) < UNLIKE:
        return []
    halves = [windows[second[block] == second[0]], windows[second[block] != second[0]]]
    return halves if min(half.words.sum() for half in halves) >= FEWEST_WORDS else []


def _whitening(styles: Sequence[Floats], means: Floats) -> Floats:
    within = [
        (p - mean) * np.float32(WITHIN / max(len(p), 1)) ** 0.5
        for p, mean in zip(styles, means, strict=True)
    ]
    centre = means.mean(axis=0, keepdims=True)
    shared = (len(means) - 1) ** 0.5 * centre  # but a lone writer's is their own hand
    offsets = np.concatenate([*within, BETWEEN**0.5 * np.vstack([means - centre, shared])])
    return whitening_of(offsets.T @ offsets + np.eye(means.shape[1], dtype=np.float32))


def _fine_tune(
    styles: Sequence[Floats], means: Floats, cohort: Floats, whitening: Floats, listener: Listener
) -> Floats:
    """Gradient descent on the softmax loss from each style's mean. Styles weigh the same.

    In a small gallery the nearest training writers stand by as fixed classes, so that even a lone
    writer has rivals.
    """
    counts = np.array([len(points) for points in styles])
    labels = np.repeat(np.arange(len(styles)), counts)
    weights = (1 / counts[labels]).astype(np.float32)
    windows, rows = unit(np.concatenate(styles) @ whitening), unit(means @ whitening)
    nearest = np.argsort(-(unit(means) @ cohort.T).max(axis=0))[: max(SEATS - len(styles), 0)]
    background = np.exp(SCALE * (windows @ unit(cohort[nearest] @ whitening).T)).sum(axis=1)
    contests = _contests(rows, counts, labels)

    def assess(rows: Floats) -> tuple[float, Floats]:
        loss, gradient = 0.0, np.zeros_like(rows)
        for span, rivals, truth in contests:
            posteriors = np.exp(SCALE * (windows[span] @ rows[rivals].T))
            posteriors /= (posteriors.sum(axis=1) + background[span])[:, None]
            right = np.arange(len(truth)), truth
            loss -= float(weights[span] @ np.log(posteriors[right])) / len(styles)
            posteriors[right] -= 1
            gradient[rivals] += (posteriors * weights[span, None]).T @ windows[span]
        return loss, gradient

    rate, (loss, gradient) = RATE, assess(rows)
    velocity, steps = gradient, int(np.clip(MOST_STEPS // len(styles), *STEPS))
    for step in range(steps):
        listener(Progress(STAGE, step + 1, steps, loss))
        moved = unit(rows - rate * velocity)
        if (outcome := assess(moved))[0] <= loss:
            rows, (loss, gradient) = moved, outcome
            velocity = gradient + MOMENTUM * velocity
        else:  # where everyone looks alike, a full step overshoots
            rate, velocity = rate / 2, gradient
    return rows


def _contests(
    rows: Floats, counts: NDArray[np.int64], labels: NDArray[np.int64]
) -> list[tuple[slice, NDArray[np.int64], NDArray[np.int64]]]:
    """Runs of windows, the rows that compete for them, and the right one's place among those."""
    if len(rows) <= CROWD:
        return [(slice(None), np.arange(len(rows)), labels)]
    likeness = rows @ rows.T
    np.fill_diagonal(likeness, np.inf)
    rivals = np.argpartition(-likeness, [0, RIVALS], axis=1)[:, : RIVALS + 1]
    return [
        (slice(end - count, end), near, np.zeros(count, np.int64))
        for end, count, near in zip(counts.cumsum(), counts, rivals, strict=True)
    ]
