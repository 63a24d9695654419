"""Simulated galleries, each queried by its own writers and by strangers on the same device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import LARGEST_TRIAL, Features, quality_features
from core.identity.head import Style, fit_head
from core.identity.projection import Floats, Projection, Summaries, unit
from core.training.calibration.conditions import AS_WRITTEN, Random
from core.training.calibration.pools import Page, Pool, Writing
from core.windows import Windows

GALLERY_SIZES = (1, 1, 1, 2, 3, 5, 8, 12, 16, 24, 40, LARGEST_TRIAL)
ENROLLED_PIECES = (1, 2, 3, 4, 4, 4, 4, 5, 7, 14)
QUERIED_PIECES = (0, 0, 1, 1, 1, 1, 2, 3, 3, 14)  # 0 is a fragment
QUERIES = 16  # of enrolled writers, and as many of strangers
# Shares of the galleries, by the kind of condition of the enrolments and of the queries.
MEETINGS = {
    ("plain", "plain"): 0.52,
    ("plain", "drift"): 0.11,
    ("fault", "fault"): 0.18,
    ("plain", "fault"): 0.12,
    ("fault", "plain"): 0.04,
    ("plain", "script"): 0.03,
}
MIXED = 0.2  # share of galleries that also hold writers from other devices
OUTSIDERS = (1, 1, 1, 2, 2, 3, 3, 5, 5, 8, 8, 12, 12, 30, 30, 200)
ELSEWHERE = 0.03  # share whose queries are from another source, and show nothing either way
# A lone writer is in an unknown script this often, and one of n writers 1/n as often: a larger
# gallery shows by itself what its script shares, and learns more from a stand-in's real scripts.
UNKNOWN_SCRIPT = 0.45
KEPT, SHARED = (0.65, 1.0), (0.2, 3.0)  # of a hand's mean; the script's variance over a hand's
DRIFTED, UNCHANGED = 0.15, (0.7, 1.0)  # share of galleries whose writers' style has moved on


@dataclass(frozen=True, eq=False)
class SimulatedGallery:
    scores: Floats  # (queries, writers)
    features: Features
    words: Floats  # (queries,) of the query, or of the first writer if they have less
    truth: NDArray[np.int64]  # (queries,) the writer's column, or -1 for a stranger

    def without(self, features: Sequence[str]) -> "SimulatedGallery":
        """With some features held at 0, so that nothing fitted to it depends on them."""
        return replace(self, features=self.features | dict.fromkeys(features, 0 * self.words))


@dataclass(frozen=True, eq=False)
class _Blend:
    """Shrinks a writer's style and adds another.

    The same for all, that stands for a script which hides part of each one's style. One for each,
    it stands for the drift that one sitting does not show.
    """

    kept: float  # share of a writer's own mean
    added: Floats | float
    centre: Floats

    def __call__(self, writing: Writing, windows: Windows) -> Windows:
        shift = self.added - (1 - self.kept) * (writing.mean - self.centre)
        return replace(windows, embeddings=(unit(windows.embeddings) + shift).astype(np.float32))


def trials_of(
    projection: Projection, pools: Sequence[Pool], count: int
) -> Iterator[SimulatedGallery]:
    """The same galleries for any runner that has read the same ink."""
    for number in range(count):
        yield _trial(projection, pools, np.random.default_rng(number))


def _meeting(pool: Pool, random: Random) -> tuple[list[Writing], list[Writing]]:
    """The pool's writers in random order, as they enrol and as they come back."""
    kinds = list(MEETINGS)[random.choice(len(MEETINGS), p=list(MEETINGS.values()))]
    names = {
        k: random.choice([n for n, c in pool.conditions.items() if c.kind == k] or [AS_WRITTEN])
        for k in sorted(set(kinds))
    }
    first, second = (names[kind] for kind in kinds)
    people = [person for person in pool.people if first in person and second in person]
    if len(people) < 2:
        people, first, second = pool.people, AS_WRITTEN, AS_WRITTEN
    people = [people[n] for n in random.permutation(len(people))]
    return [person[first] for person in people], [person[second] for person in people]


def _trial(projection: Projection, pools: Sequence[Pool], random: Random) -> SimulatedGallery:
    chances = np.array([pool.weight * (len(pool.people) > 1) for pool in pools])
    pool = pools[random.choice(len(pools), p=chances / chances.sum())]
    enrolling, returning = _meeting(pool, random)
    others = [p[AS_WRITTEN] for other in pools if other is not pool for p in other.people]
    others = [others[n] for n in random.permutation(len(others))]
    size, centre = min(random.choice(GALLERY_SIZES), 3 * len(enrolling) // 4), projection.centre
    script = _Blend(1.0, 0.0, centre)
    if others and random.random() < UNKNOWN_SCRIPT / size:
        hands = np.array([writing.mean - centre for writing in others[-6:]])
        variance = np.exp(random.uniform(*np.log(SHARED))) / len(hands)
        shared = np.sqrt(variance) * random.choice([-1, 1], len(hands)) @ hands
        script = _Blend(random.uniform(*KEPT), shared, centre)

    usual = random.choice(ENROLLED_PIECES)
    asked = [int(random.integers(len(writing.pages))) for writing in returning]

    def enrolment(writing: Writing, kept_back: int) -> Windows:
        """From one page on, as much as is asked for."""
        pages = [page for number, page in enumerate(writing.pages) if number != kept_back]
        lines = [line for n in random.permutation(len(pages)) for line in pages[n].lines]
        return Windows.join(
            lines[: usual if random.random() < 0.8 else random.choice(ENROLLED_PIECES)]
        )

    gallery = [
        script(w, enrolment(w, page)) for w, page in zip(enrolling[:size], asked, strict=False)
    ]
    outsiders = random.choice(OUTSIDERS) * (random.random() < MIXED)
    gallery += [enrolment(writing, 0) for writing in others[:outsiders]]
    head = fit_head(projection, [[Style.of(projection, windows)] for windows in gallery])

    if not outsiders and len(others) >= len(returning) and random.random() < ELSEWHERE:
        returning, asked = others[: len(returning)], [0] * len(returning)
    authors = np.r_[random.integers(size, size=QUERIES), random.integers(size, len(asked), QUERIES)]
    queries = [script(returning[n], _query(returning[n].pages[asked[n]], random)) for n in authors]
    if others and random.random() < DRIFTED:
        towards = random.integers(len(others), size=len(returning))
        drifts = [
            _Blend(kept, np.sqrt(1 - kept**2) * (others[n].mean - centre), centre)
            for n, kept in zip(towards, random.uniform(*UNCHANGED, len(towards)), strict=True)
        ]
        queries = [drifts[n](returning[n], w) for n, w in zip(authors, queries, strict=True)]
    summaries = _summaries(projection, queries)
    words = np.minimum(summaries.words, head.styles.words[0])
    truth = np.where(authors < size, authors, -1)
    return SimulatedGallery(*quality_features(head, summaries), words, truth)


def _query(page: Page, random: Random) -> Windows:
    if amount := random.choice(QUERIED_PIECES):
        return Windows.join([page.lines[n] for n in random.permutation(len(page.lines))[:amount]])
    return page.fragment


def _summaries(projection: Projection, queries: list[Windows]) -> Summaries:
    owners = np.repeat(np.arange(len(queries)), list(map(len, queries)))
    return projection.summarise(Windows.join(queries), owners == np.arange(len(queries))[:, None])
