"""The set-aside writing, embedded once and cut into pieces of about a line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.errors import SampleError
from core.identity.projection import Floats, unit
from core.ink.ink import Ink
from core.ink.passages import passages
from core.models.runner import Runner
from core.progress import Listener, Progress
from core.sample import Medium, Sample
from core.training.calibration.conditions import CONDITIONS, Condition
from core.training.corpus import Item
from core.windows import Windows

PIECES = 7  # of each writer, for enrolment and again for queries
FRAGMENTS = 4
STAGE = "Reading the set-aside writers"


@dataclass(frozen=True, eq=False)
class Writing:
    """One person's, in one condition. Every runner's `Writing` lists the same pieces."""

    earlier: list[Windows]
    later: list[Windows]  # from other pages, where there are any
    fragments: list[Windows]  # a word or two of `later`

    @property
    def points(self) -> Floats:
        """(windows, dimensions) unit embeddings."""
        return unit(Windows.join(self.earlier + self.later).embeddings)

    @property
    def lines(self) -> Floats:
        """(pieces, dimensions) the mean of each."""
        pieces = [piece for piece in self.earlier + self.later if len(piece)]
        return np.array([unit(piece.embeddings).mean(axis=0) for piece in pieces])

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.points.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Pool:
    """Writers on one device in one condition, who could meet in a gallery."""

    source: str
    condition: str
    weight: float
    writers: list[Writing]


def pools_of(
    runner: Runner, items: Sequence[Item], medium: Medium, listener: Listener
) -> list[Pool]:
    people: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        people[item.source, item.writer].append(item)
    found: dict[tuple[str, str], list[Writing]] = defaultdict(list)
    for number, ((source, _), theirs) in enumerate(sorted(people.items())):
        listener(Progress(STAGE, number, len(people)))
        earlier, later = _halves(theirs)
        plain = None
        for name, condition in CONDITIONS[medium].items():
            writing = _writing(runner, earlier, later, condition, number, plain)
            plain = plain or writing
            if writing.earlier and writing.later:
                found[source, name].append(writing)
    return [
        Pool(source, name, CONDITIONS[medium][name].weight * len(writers) ** 0.5, writers)
        for (source, name), writers in found.items()
        if len(writers) > 1
    ]


def _halves(items: list[Item]) -> tuple[list[Sample], list[Sample]]:
    """Samples to enrol and samples to query with. A lone scan has no second half."""
    pages = list(dict.fromkeys(item.page for item in items))
    items = sorted(items, key=lambda item: pages.index(item.page))
    cut = sum(pages.index(item.page) < len(pages) // 2 for item in items) or (len(items) + 1) // 2
    spaced = items[cut:][:: max(len(items[cut:]) // PIECES, 1)]
    earlier, later = (_cut([i.load() for i in half[:PIECES]]) for half in (items[:cut], spaced))
    if not later:
        earlier, later = earlier[: (len(earlier) + 1) // 2], earlier[(len(earlier) + 1) // 2 :]
    return earlier[:PIECES], later[:PIECES]


def _cut(samples: list[Sample]) -> list[Sample]:
    pieces: list[Sample] = []
    for sample in samples:
        pieces += (
            [sample[rows] for rows in passages(sample)] if isinstance(sample, Ink) else [sample]
        )
    return pieces


def _writing(
    runner: Runner,
    earlier: list[Sample],
    later: list[Sample],
    condition: Condition,
    seed: int,
    plain: Writing | None,
) -> Writing:
    def changed(samples: list[Sample], salt: int) -> list[Sample]:
        seeds = [[seed, salt, 0 if condition.later_only else n] for n in range(len(samples))]
        return [
            condition.change(s, np.random.default_rng(n))
            for s, n in zip(samples, seeds, strict=True)
        ]

    def lines(samples: list[Sample]) -> list[Windows]:
        return [piece for sample in samples for piece in _lines(runner, sample)]

    queries = changed(later or earlier, 1)
    second = lines(queries)
    if condition.later_only and plain:
        first = plain.earlier
    else:
        first = lines(changed(earlier, 0)) if later else second[: len(second) // 2]
    if not later:
        second = second[len(second) // 2 :]
    shares = np.random.default_rng(seed).uniform(0.15, 0.6, FRAGMENTS)
    if isinstance(queries[0], Ink):  # little ink is also sized less surely, so it is read afresh
        pairs = zip(queries, shares, strict=False)
        fragments = lines([q[: int(share * len(q))] for q, share in pairs if isinstance(q, Ink)])
    else:
        fragments = [w[: 1 + int(share * len(w))] for w, share in zip(second, shares, strict=False)]
    return Writing(first[: 2 * PIECES], second[: 2 * PIECES], fragments)


def _lines(runner: Runner, sample: Sample) -> Iterator[Windows]:
    with suppress(SampleError):
        windows = runner.embed(sample)
        if isinstance(sample, Ink):
            yield windows
        else:
            yield from (windows[windows.lines == line] for line in np.unique(windows.lines))
