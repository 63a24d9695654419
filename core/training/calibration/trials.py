"""Simulated galleries, each queried by its own writers and by strangers on the same device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import circumstances
from core.identity.head import head_of
from core.identity.space import Floats, Space, Summaries
from core.training.calibration.pools import Pool, Writing
from core.windows import Windows

GALLERY_SIZES = (1, 1, 2, 3, 5, 8, 12, 16, 24)
ENROLLED_PIECES = (1, 2, 3, 4, 4, 4, 4, 5, 7, 14)
QUERIED_PIECES = (0, 0, 0, 1, 1, 1, 1, 2, 4, 14)  # 0 is a fragment
QUERIES = 16  # of enrolled writers, and as many of strangers
MIXED = 0.2  # share of galleries that also hold writers from other devices


@dataclass(frozen=True, eq=False)
class Trial:
    pool: int
    scores: Floats  # (queries, writers)
    features: Floats  # (queries, features)
    words: Floats  # (queries,)
    truth: NDArray[np.int64]  # (queries,) the writer's column, or -1 for a stranger


def trials_of(space: Space, pools: Sequence[Pool], count: int) -> Iterator[Trial]:
    """The same trials for any runner that has read the same ink."""
    chances = np.array([pool.weight for pool in pools])
    for number in range(count):
        random = np.random.default_rng(number)
        chosen = int(random.choice(len(pools), p=chances / chances.sum()))
        pool = pools[chosen]
        people = [pool.writers[n] for n in random.permutation(len(pool.writers))]
        size = min(random.choice(GALLERY_SIZES), 3 * len(people) // 4)
        gallery = people[:size]
        others = [w for other in pools if other.source != pool.source for w in other.writers]
        if random.random() < MIXED:
            gallery += [
                others[n] for n in random.permutation(len(others))[: random.integers(1, 40)]
            ]
        usual = random.choice(ENROLLED_PIECES)
        amounts = [
            usual if random.random() < 0.8 else random.choice(ENROLLED_PIECES) for _ in gallery
        ]
        head = head_of(
            space, [_some(w.earlier, n, random) for w, n in zip(gallery, amounts, strict=True)]
        )

        authors = np.r_[
            random.integers(size, size=QUERIES), random.integers(size, len(people), QUERIES)
        ]
        queries = Summaries.join([space.summarise(_query(people[n], random)) for n in authors])
        scores = head.scores(queries.means)
        features = circumstances(head, queries, scores)
        yield Trial(chosen, scores, features, queries.words, np.where(authors < size, authors, -1))


def _query(writing: Writing, random: np.random.Generator) -> Windows:
    if amount := random.choice(QUERIED_PIECES):
        return _some(writing.later, amount, random)
    return _some(writing.fragments, 1, random)


def _some(pieces: list[Windows], count: int, random: np.random.Generator) -> Windows:
    return Windows.join([pieces[n] for n in random.permutation(len(pieces))[:count]])
