"""Simulated galleries, each queried by its own writers and by strangers on the same device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import quality_features
from core.identity.head import head_of
from core.identity.projection import Floats, Projection, Summaries, unit
from core.training.calibration.conditions import Random
from core.training.calibration.pools import Pool, Writing
from core.windows import Windows

GALLERY_SIZES = (1, 1, 1, 2, 3, 5, 8, 12, 16, 24)
ENROLLED_PIECES = (1, 2, 3, 4, 4, 4, 4, 5, 7, 14)
QUERIED_PIECES = (0, 0, 0, 1, 1, 1, 1, 2, 4, 14)  # 0 is a fragment
QUERIES = 16  # of enrolled writers, and as many of strangers
MIXED = 0.3  # share of galleries that also hold writers from other devices
OUTSIDERS = (1, 1, 2, 3, 5, 12, 30)
CROWDED, KEPT = 0.2, (0.55, 0.95)  # share of galleries, and the range of `_Blend.kept`
DRIFTED, UNCHANGED = 0.2, (0.7, 1.0)  # the same, for queries whose writer's style has moved on


@dataclass(frozen=True, eq=False)
class SimulatedGallery:
    scores: Floats  # (queries, writers)
    features: Floats  # (queries, features)
    words: Floats  # (queries,)
    truth: NDArray[np.int64]  # (queries,) the writer's column, or -1 for a stranger


@dataclass(frozen=True, eq=False)
class _Blend:
    """Replaces part of a writer's style.

    Toward one mean for all, it draws writers together, as a script does that hides much of each
    one's style. Toward a mean for each, it stands for the drift that one sitting does not show.
    """

    kept: float  # share of a writer's own mean
    toward: Floats | float  # the mean that takes its place

    def __call__(self, writing: Writing, windows: Windows) -> Windows:
        shift = np.sqrt(1 - self.kept**2) * self.toward - (1 - self.kept) * writing.mean
        return replace(windows, embeddings=(unit(windows.embeddings) + shift).astype(np.float32))


def trials_of(
    projection: Projection, pools: Sequence[Pool], count: int
) -> Iterator[SimulatedGallery]:
    """The same trials for any runner that has read the same ink."""
    for number in range(count):
        yield _trial(projection, pools, np.random.default_rng(number))


def _trial(projection: Projection, pools: Sequence[Pool], random: Random) -> SimulatedGallery:
    chances = np.array([pool.weight for pool in pools])
    pool = pools[random.choice(len(pools), p=chances / chances.sum())]
    people = [pool.writers[n] for n in random.permutation(len(pool.writers))]
    others = [w for other in pools if other.source != pool.source for w in other.writers]
    others = [others[n] for n in random.permutation(len(others))]
    crowded = _Blend(1.0, 0.0)
    if random.random() < CROWDED:
        toward = sum(writing.mean for writing in (others or people)[-2:]) / np.sqrt(2.5)
        crowded = _Blend(random.uniform(*KEPT), toward)

    size = min(random.choice(GALLERY_SIZES), 3 * len(people) // 4)
    usual = random.choice(ENROLLED_PIECES)

    def enrolment(writing: Writing) -> Windows:
        amount = usual if random.random() < 0.8 else random.choice(ENROLLED_PIECES)
        return _some(writing.earlier, amount, random)

    gallery = [crowded(writing, enrolment(writing)) for writing in people[:size]]
    if random.random() < MIXED:
        gallery += map(enrolment, others[: random.choice(OUTSIDERS)])
    head = head_of(projection, [[windows] for windows in gallery])

    authors = np.r_[
        random.integers(size, size=QUERIES), random.integers(size, len(people), QUERIES)
    ]
    asked = [crowded(people[n], _query(people[n], random)) for n in authors]
    if others and random.random() < DRIFTED:
        towards = random.integers(len(others), size=len(people))
        drifts = [_Blend(random.uniform(*UNCHANGED), others[n].mean) for n in towards]
        asked = [drifts[n](people[n], windows) for n, windows in zip(authors, asked, strict=True)]
    queries = Summaries.join([projection.summarise(windows) for windows in asked])
    scores, features = quality_features(projection, head, queries)
    return SimulatedGallery(scores, features, queries.words, np.where(authors < size, authors, -1))


def _query(writing: Writing, random: Random) -> Windows:
    if amount := random.choice(QUERIED_PIECES):
        return _some(writing.later, amount, random)
    return _some(writing.fragments, 1, random)


def _some(pieces: list[Windows], count: int, random: Random) -> Windows:
    return Windows.join([pieces[n] for n in random.permutation(len(pieces))[:count]])
