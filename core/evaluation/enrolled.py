"""The application's protocol: enrol writers whom the models never saw, and ask who wrote what."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import SampleError
from core.evaluation.report import WINDOW_NAMES, Curve, Figure, Findings
from core.evaluation.split import Split, shortened
from core.evaluation.statistics import (
    Bootstrap,
    accuracy_by_count,
    confusions_of,
    random_subsets,
)
from core.identity.hands import verdict_on
from core.identity.judge import MOST_CANDIDATES, Judge
from core.identity.panel import Panel
from core.identity.verdict import Verdict
from core.progress import Listener, Progress
from core.reading.reading import Reading, joined
from core.sample import Medium, Sample, medium_of
from core.windows import RunnerName

SMALL_GALLERIES = (1, 2, 3, 5, 1, 2, 3)


@dataclass(frozen=True, eq=False)
class _Query:
    writer: int
    page: str
    whole: Reading
    short: Reading


@dataclass(frozen=True, eq=False)
class _Answers:
    """One row for each query put to each gallery."""

    owners: np.ndarray  # the writer's number
    enrolled: np.ndarray  # whether the writer is in that gallery
    ranks: np.ndarray  # of the writer among the candidates, from 0
    best: np.ndarray  # the best candidate's number, or -1
    probability: np.ndarray  # the best candidate's
    named: np.ndarray


class Trial:
    """Every sample is embedded once, and then meets one gallery after another."""

    def __init__(
        self, panel: Panel, splits: Sequence[Split], medium: Medium, listener: Listener
    ) -> None:
        self._panel, self._splits, self._medium, self._listener = panel, splits, medium, listener
        self._names = [split.writer for split in splits]
        self._bootstrap = Bootstrap(len(splits))
        self._enrolments: list[Reading] = []
        self._queries: list[_Query] = []
        for number, split in enumerate(splits):
            listener(Progress("Reading the writing", number, len(splits)))
            self._enrolments.append(joined([self._read(item.load()) for item in split.enrolled]))
            for item in split.queries:
                sample = item.load()
                readings = self._read(sample), self._read(shortened(sample))
                self._queries.append(_Query(number, item.page, *readings))
        if sum(bool(reading.windows) for reading in self._enrolments) < 2:
            raise SampleError("Fewer than two writers have any writing that can be read.")

    def findings(self) -> Findings:
        everyone, bootstrap = np.arange(len(self._names)), self._bootstrap
        judge = self._judge(everyone)
        whole, short = (self._answers([judge], short=short) for short in (False, True))
        halves = self._answers([self._judge(everyone[first::2]) for first in (0, 1)])
        shuffled = np.random.default_rng(0).permutation(everyone)
        groups = np.split(shuffled, np.cumsum(SMALL_GALLERIES))[:-1]
        small = self._answers([self._judge(np.sort(group)) for group in groups if len(group)])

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
            "equal_error": equal_error,
            "calibration_error": calibration_error,
        }
        pairs = zip(whole.owners, whole.best, strict=True)
        return Findings(
            len(everyone),
            len(self._queries),
            dict(Counter(split.by for split in self._splits)),
            figures,
            [found for name in judge.heads for found in self._amounts(judge, name)],
            det,
            curve,
            confusions_of([(self._names[a], self._names[b]) for a, b in pairs if b >= 0]),
        )

    def _read(self, sample: Sample) -> Reading:
        """A sample that is refused stays in, as a wrong answer."""
        try:
            return self._panel.read(sample)
        except SampleError:
            return Reading(medium_of(sample), {})

    def _judge(self, writers: np.ndarray) -> Judge:
        readings = {self._names[number]: self._enrolments[number] for number in writers}
        windows = {name: reading.windows for name, reading in readings.items() if reading.windows}
        if not windows:
            return self._panel.judge(self._medium, [], {})
        return self._panel.judge_of(self._medium, windows)

    def _answers(self, judges: Sequence[Judge], *, short: bool = False) -> _Answers:
        numbers = {name: number for number, name in enumerate(self._names)}
        rows: list[tuple[int, bool, int, int, float, bool]] = []
        for judge in judges:
            for query in self._queries:
                total = len(judges) * len(self._queries)
                self._listener(Progress("Asking who wrote it", len(rows), total))
                verdict = verdict_on(self._panel, judge, query.short if short else query.whole)
                enrolled = self._names[query.writer] in judge.writers
                rows.append((query.writer, enrolled, *_outcome(verdict, query.writer, numbers)))
        return _Answers(*map(np.array, zip(*rows, strict=True)))

    def _open_set(self, prefix: str, answers: _Answers) -> Iterator[tuple[str, Figure]]:
        for name, flags, rows in (
            ("named", answers.named & (answers.ranks == 0), answers.enrolled),
            ("misnamed", answers.named & (answers.ranks > 0), answers.enrolled),
            ("strangers_named", answers.named, ~answers.enrolled),
        ):
            yield f"{prefix}_{name}", self._bootstrap.rate(flags[rows], answers.owners[rows])

    def _amounts(self, judge: Judge, runner: RunnerName) -> Iterator[Curve]:
        """One runner by itself, on windows drawn at random from the queries of each page."""
        pages: dict[tuple[int, str], list[Reading]] = {}
        for query in self._queries:
            if runner in query.whole.windows and self._names[query.writer] in judge.writers:
                pages.setdefault((query.writer, query.page), []).append(query.whole)
        random, right, sizes = np.random.default_rng(0), [], []
        for done, ((writer, _), readings) in enumerate(pages.items()):
            self._listener(Progress("Trying less writing", done, len(pages)))
            windows = joined(readings).windows[runner]
            ratios = judge.weigh({runner: windows}, {runner: random_subsets(len(windows), random)})
            right.append(
                accuracy_by_count(ratios[runner], judge.writers.index(self._names[writer]))
            )
            sizes.append(len(windows))
        if pages:
            owners = np.array([writer for writer, _ in pages])
            yield self._bootstrap.amounts(WINDOW_NAMES[runner], np.array(right), sizes, owners)


def _outcome(
    verdict: Verdict, writer: int, numbers: Mapping[str, int]
) -> tuple[int, int, float, bool]:
    order = [numbers[candidate.writer] for candidate in verdict.candidates]
    if not order:
        return MOST_CANDIDATES, -1, 0.0, False
    rank = order.index(writer) if writer in order else MOST_CANDIDATES
    return rank, order[0], verdict.candidates[0].probability, verdict.writer is not None
