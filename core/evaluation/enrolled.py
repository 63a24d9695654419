"""The application's protocol: enrol writers whom the models never saw, and ask who wrote what."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.engine import Engine
from core.errors import SampleError
from core.evaluation.report import WINDOW_NAMES, Curve, Figure, Findings
from core.evaluation.splicing import stacked
from core.evaluation.split import Split, shortened
from core.evaluation.statistics import (
    Bootstrap,
    accuracy_by_count,
    confusions_of,
    random_subsets,
)
from core.identity.embedding import Reading, merged
from core.identity.identifier import MOST_CANDIDATES, Identifier
from core.identity.verdict import OUTCOMES, Verdict
from core.progress import Listener, Progress
from core.sample import Medium, Sample, medium_of
from core.windows import RunnerName

SMALL_GALLERIES = (1, 2, 3, 5, 1, 2, 3)


@dataclass(frozen=True, eq=False)
class _Query:
    writer: int
    page: str
    reading: Reading


@dataclass(frozen=True, eq=False)
class _Answers:
    """One row for each query put to each gallery."""

    owners: np.ndarray  # the writer's number
    enrolled: np.ndarray  # whether the writer is in that gallery
    ranks: np.ndarray  # of the writer among the candidates, from 0
    best: np.ndarray  # the best candidate's number, or -1
    probability: np.ndarray  # the best candidate's
    outcomes: np.ndarray  # each a `Verdict.outcomes`


class Experiment:
    """Every sample is embedded once, and then meets one gallery after another."""

    def __init__(
        self, engine: Engine, splits: Sequence[Split], medium: Medium, listener: Listener
    ) -> None:
        self._engine, self._splits, self._medium, self._listener = engine, splits, medium, listener
        self._names = [split.writer for split in splits]
        self._bootstrap = Bootstrap(len(splits))
        self._enrolments: list[Reading] = []
        self._queries: list[_Query] = []
        self._short: list[_Query] = []
        self._long: list[_Query] = []
        for number, split in enumerate(splits):
            listener(Progress("Reading the writing", number, len(splits)))
            self._enrolments.append(merged([self._read(item.load()) for item in split.enrolled]))
            for item in split.queries:
                self._queries.append(_Query(number, item.page, self._read(sample := item.load())))
                self._short.append(_Query(number, item.page, self._read(shortened(sample))))
            for items in split.long:
                page = stacked([item.load() for item in items])
                self._long.append(_Query(number, items[0].page, self._read(page)))
        if sum(bool(reading.windows) for reading in self._enrolments) < 2:
            raise SampleError("Fewer than two writers have any writing that can be read.")

    def findings(self) -> Findings:
        everyone, bootstrap = np.arange(len(self._names)), self._bootstrap
        identifier = self._identifier(everyone)
        whole, short = (
            self._answers([identifier], asked) for asked in (self._queries, self._short)
        )
        either_half = [self._identifier(everyone[first::2]) for first in (0, 1)]
        halves = self._answers(either_half, self._queries)
        shuffled = np.random.default_rng(0).permutation(everyone)
        groups = np.split(shuffled, np.cumsum(SMALL_GALLERIES))[:-1]
        small = self._answers(
            [self._identifier(np.sort(group)) for group in groups if len(group)], self._queries
        )

        right, known = halves.ranks == 0, halves.enrolled
        genuine = np.where(right, halves.probability, -np.inf)
        equal_error, det = bootstrap.det(
            genuine[known], halves.owners[known], halves.probability[~known], halves.owners[~known]
        )
        calibration_error, curve = bootstrap.calibration(halves.probability, right, halves.owners)
        figures = {
            **bootstrap.ranking(whole.ranks, whole.owners),
            "line_error": bootstrap.rate(whole.ranks > 0, whole.owners),
            "short_error": bootstrap.rate(short.ranks > 0, short.owners),
            **dict(self._open_set("open", halves)),
            **dict(self._open_set("small", small)),
            **dict(
                self._open_set("long", self._answers(either_half, self._long)) if self._long else ()
            ),
            "equal_error": equal_error,
            "calibration_error": calibration_error,
        }
        pairs = zip(whole.owners, whole.best, strict=True)
        return Findings(
            len(everyone),
            len(self._queries),
            dict(Counter(split.by for split in self._splits)),
            figures,
            [
                found
                for name in identifier.scorer.heads
                for found in self._amounts(identifier, name)
            ],
            det,
            curve,
            confusions_of([(self._names[a], self._names[b]) for a, b in pairs if b >= 0]),
        )

    def _read(self, sample: Sample) -> Reading:
        """A sample that is refused stays in, as a wrong answer."""
        try:
            return self._engine.read(sample)
        except SampleError:
            return Reading(medium_of(sample), {})

    def _identifier(self, writers: np.ndarray) -> Identifier:
        readings = {self._names[number]: self._enrolments[number] for number in writers}
        return self._engine.identifier_of(
            self._medium, {n: r for n, r in readings.items() if r.windows}
        )

    def _answers(self, identifiers: Sequence[Identifier], queries: Sequence[_Query]) -> _Answers:
        numbers = {name: number for number, name in enumerate(self._names)}
        rows: list[tuple[int, bool, int, int, float, dict[str, bool]]] = []
        for identifier in identifiers:
            for query in queries:
                total = len(identifiers) * len(queries)
                self._listener(Progress("Asking who wrote it", len(rows), total))
                verdict = identifier.verdict(query.reading)
                enrolled = self._names[query.writer] in identifier.writers
                outcomes = verdict.outcomes(self._names[query.writer], enrolled=enrolled)
                ranking = _ranking(verdict, query.writer, numbers)
                rows.append((query.writer, enrolled, *ranking, outcomes))
        return _Answers(*map(np.array, zip(*rows, strict=True)))

    def _open_set(self, prefix: str, answers: _Answers) -> Iterator[tuple[str, Figure]]:
        for name in OUTCOMES:
            rows = np.array([name in each for each in answers.outcomes], bool)
            flags = np.array([each[name] for each in answers.outcomes[rows]], bool)
            yield f"{prefix}_{name}", self._bootstrap.rate(flags, answers.owners[rows])

    def _amounts(self, identifier: Identifier, runner: RunnerName) -> Iterator[Curve]:
        """One runner by itself, on windows drawn at random from the queries of each page."""
        pages: dict[tuple[int, str], list[Reading]] = {}
        for query in self._queries:
            if runner in query.reading.windows and self._names[query.writer] in identifier.writers:
                pages.setdefault((query.writer, query.page), []).append(query.reading)
        random, right, sizes = np.random.default_rng(0), [], []
        for done, ((writer, _), readings) in enumerate(pages.items()):
            self._listener(Progress("Trying less writing", done, len(pages)))
            windows = merged(readings).windows[runner]
            ratios = identifier.scorer.weigh(
                {runner: windows}, {runner: random_subsets(len(windows), random)}
            )
            right.append(
                accuracy_by_count(ratios[runner], identifier.writers.index(self._names[writer]))
            )
            sizes.append(len(windows))
        if pages:
            owners = np.array([writer for writer, _ in pages])
            yield self._bootstrap.amounts(WINDOW_NAMES[runner], np.array(right), sizes, owners)


def _ranking(verdict: Verdict, writer: int, numbers: Mapping[str, int]) -> tuple[int, int, float]:
    order = [numbers[candidate.writer] for candidate in verdict.candidates]
    if not order:
        return MOST_CANDIDATES, -1, 0.0
    rank = order.index(writer) if writer in order else MOST_CANDIDATES
    return rank, order[0], verdict.candidates[0].probability
