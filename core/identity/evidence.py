"""What lies behind a verdict, window by window, in the form that the views draw."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import probabilities
from core.identity.embedding import Reading
from core.identity.projection import unit
from core.identity.scoring import Scorer
from core.identity.verdict import Verdict
from core.progress import Listener, Progress, ignore
from core.windows import RunnerName, Windows

MOST_OVERLAP = 0.5  # windows that share more than this are near-duplicates
TELLING = 6  # windows picked out: five or so, and what speaks the other way
TELLING_OVERLAP = 0.2  # so that each is other letters
LEFT_OUT_AT_ONCE = 256  # windows; bounds the memory for many pages
GROWTH_AMOUNTS = 24
GROWTH_WRITERS = 3

_Rows = tuple[Windows, NDArray[np.float64]]
_RECENT: WeakKeyDictionary[Scorer, dict[tuple[RunnerName, str], _Rows]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Evidence:
    """What each window of a sample says about who wrote it.

    Posteriors are taken over the whole gallery and a "nobody enrolled" class. Only the columns of
    `writers` are kept, so a row sums to less than one.
    """

    windows: Windows
    writers: tuple[str, ...]  # in the verdict's order
    posteriors: NDArray[np.float32]  # (windows, writers)

    def average(self) -> NDArray[np.float32]:
        """The papers' ensemble: (writers,) posteriors averaged over the windows."""
        return np.asarray(self.posteriors.sum(axis=0) / max(len(self.windows), 1))

    def most_confident(
        self, writer: str, *, count: int = 30, threshold: float = 0.0
    ) -> NDArray[np.int64]:
        """Rows of the windows that speak most strongly for `writer`, best first, thinned."""
        confidence = self.posteriors[:, self.writers.index(writer)]
        order = np.argsort(-confidence, kind="stable")
        return thinned(self.windows, order[confidence[order] >= threshold], count)


@dataclass(frozen=True, eq=False)
class Weights:
    """How each of a sample's windows weighs for one writer or against them.

    A window's weight is the log odds that the writer would have if all the writing were like it.
    Unlike posteriors, weights average to the verdict's own log odds, so they cannot contradict it.
    """

    windows: Windows
    log_odds: NDArray[np.float64]  # (windows,) above 0 is for the writer

    @property
    def overall(self) -> float:
        return float(np.average(self.log_odds, weights=self.windows.words + 1e-9))

    def telling(self, count: int = TELLING) -> NDArray[np.int64]:
        """Rows of those that weigh most on the verdict's side, then of any on the other side."""
        agreement = self.log_odds if self.overall > 0 else -self.log_odds
        order = np.argsort(-agreement, kind="stable")
        agreeing, dissenting = order[agreement[order] > 0], order[agreement[order] < 0][::-1]
        dissenting = thinned(self.windows, dissenting, count // 3, TELLING_OVERLAP)
        room = count - max(len(dissenting), 1)
        # Nor may they be most of a short sample, in which nothing would then stand out.
        room = min(room, max(len(thinned(self.windows, order, 2 * count, TELLING_OVERLAP)) // 2, 1))
        agreeing = thinned(self.windows, agreeing, room, TELLING_OVERLAP)
        return thinned(self.windows, np.r_[agreeing, dissenting], count)


def weights_for(
    scorer: Scorer,
    reading: Reading,
    writer: str,
    listener: Listener = ignore,
    *,
    deciding: Collection[RunnerName] = (),
    only: RunnerName | None = None,
) -> dict[RunnerName, Weights]:
    """Weighs each window by what the writer's score loses without it: the jackknife.

    `deciding` are the runners that had a say in the verdict, if not all of the reading's did.
    """
    if not reading.windows:
        return {}
    column = scorer.writers.index(writer)
    deciders = _by(deciding or reading.windows, reading).windows
    decided = scorer.ratios(deciders)[0].astype(np.float64)
    rivals = np.r_[np.delete(decided, column), np.log(len(decided))]  # as in `probabilities`
    overall = decided[column] - np.logaddexp.reduce(rivals)
    found = {}
    for name, windows in reading.windows.items():
        if only not in (None, name):
            continue
        readers = {**deciders, name: windows}
        whole = float(scorer.ratios(readers)[0, column])
        shares = (windows.words + 1e-9) / (windows.words + 1e-9).sum()
        losses = np.zeros(len(windows))
        for first in range(0, len(windows) if len(windows) > 1 else 0, LEFT_OUT_AT_ONCE):
            listener(Progress("Weighing the writing", first, len(windows)))
            rows = np.arange(first, min(first + LEFT_OUT_AT_ONCE, len(windows)))
            members = {n: np.ones((len(rows), len(w)), bool) for n, w in readers.items()}
            members[name][np.arange(len(rows)), rows] = False
            losses[rows] = whole - scorer.ratios(readers, members)[:, column]
        # Some loss comes of there being less writing, whichever window goes.
        pull = (
            (losses - shares * losses.sum()) * (1 - shares) / np.maximum(shares, shares.mean() / 2)
        )
        found[name] = Weights(windows, overall + pull - shares @ pull)
    return found


def thinned(
    windows: Windows, order: NDArray[np.int64], count: int, overlap: float = MOST_OVERLAP
) -> NDArray[np.int64]:
    """The first `count` rows of `order` that share no more than `overlap` with an earlier one."""
    first, last = windows.spans.T
    kept: list[int] = []
    while len(order) and len(kept) < count:
        kept.append(row := order[0])
        order = order[1:]
        shared = np.minimum(last[order], last[row]) - np.maximum(first[order], first[row])
        repeats = shared > overlap * np.minimum((last - first)[order], last[row] - first[row])
        order = order[~(repeats & (windows.lines[order] == windows.lines[row]))]
    return np.array(kept, np.int64)


@dataclass(frozen=True, eq=False)
class Growth:
    """The leading candidates' probabilities after each amount of writing, up to the verdict's."""

    words: NDArray[np.float64]  # (amounts,) rising
    writers: tuple[str, ...]
    probabilities: NDArray[np.float64]  # (amounts, writers)
    unknown: NDArray[np.float64]  # (amounts,)


@dataclass(frozen=True, eq=False)
class Examination:
    """A verdict with everything that the window shows about it."""

    verdict: Verdict
    evidence: Mapping[RunnerName, Evidence]  # the evenly spaced windows behind the verdict
    sampled: Mapping[RunnerName, Evidence]  # the papers' random windows, in reading order
    growth: Growth
    runners: tuple[RunnerName, ...] = ()  # whose evidence can be had, asked for or not


def examination_of(
    scorer: Scorer,
    reading: Reading,
    verdict: Verdict,
    even: Mapping[RunnerName, Windows],
    sampled: Mapping[RunnerName, Windows],
    focus: str | None,
) -> Examination:
    """`even` are those of the reading's windows whose evidence is wanted."""
    writers = tuple(candidate.writer for candidate in verdict.candidates)
    if not writers:
        return Examination(verdict, {}, {}, Growth(np.empty(0), (), np.empty((0, 0)), np.empty(0)))
    if focus is not None and focus in scorer.writers and focus not in writers:
        writers += (focus,)
    columns = [scorer.writers.index(writer) for writer in writers]

    def evidence(found: Mapping[RunnerName, Windows], kind: str) -> dict[RunnerName, Evidence]:
        chances = {name: _posteriors(scorer, name, kind, w) for name, w in found.items()}
        return {
            name: Evidence(w, writers, chances[name][:, columns].astype(np.float32))
            for name, w in found.items()
        }

    growth = growth_of(scorer, _by(verdict.opinions, reading), writers[:GROWTH_WRITERS])
    return Examination(
        verdict, evidence(even, "even"), evidence(sampled, "random"), growth, tuple(scorer.heads)
    )


def _by(runners: Collection[RunnerName], reading: Reading) -> Reading:
    return replace(reading, windows={name: reading.windows[name] for name in runners})


def _posteriors(
    scorer: Scorer, name: RunnerName, kind: str, windows: Windows
) -> NDArray[np.float64]:
    """Live ink grows at its end, so the windows that it began with last time keep their rows."""
    recent = _RECENT.setdefault(scorer, {})
    earlier, rows = recent.get((name, kind), (windows[:0], np.empty((0, len(scorer.writers) + 1))))
    size = min(len(earlier), len(windows))
    same = int((earlier.embeddings[:size] == windows.embeddings[:size]).all(axis=1).cumprod().sum())
    rows = rows[:same]
    if same < len(windows):
        rows = np.vstack([rows, scorer.posteriors(name, windows[same:])])
    recent[name, kind] = windows, rows
    return rows


def growth_of(scorer: Scorer, reading: Reading, writers: tuple[str, ...]) -> Growth:
    count = min(GROWTH_AMOUNTS, *(len(windows) for windows in reading.windows.values()))
    shares = np.arange(1, count + 1) / count
    members = {
        name: np.arange(len(windows)) < np.rint(shares * len(windows))[:, None]
        for name, windows in reading.windows.items()
    }
    chances = probabilities(scorer.ratios(reading.windows, members))
    columns = [scorer.writers.index(writer) for writer in writers]
    return Growth(shares * reading.words, writers, chances[:, columns], chances[:, -1])


@dataclass(frozen=True, eq=False)
class GalleryMap:
    """Writers on a plane on which near means alike."""

    writers: tuple[str, ...]
    places: NDArray[np.float64]  # (writers, 2)
    query: NDArray[np.float64] | None  # (2,)


class Atlas:
    """The two directions in which one scorer's writers differ most."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._runner = next(iter(scorer.heads))
        head = scorer.heads[self._runner]
        means = unit(np.add.reduceat(head.styles.means, head.firsts))
        self._centre = means.mean(axis=0)
        offsets = means - self._centre
        axes = np.linalg.eigh(offsets.T @ offsets)[1][:, :-3:-1]
        self._axes = axes * np.where(offsets[0] @ axes > 0, -1, 1)  # no flips as writers join
        self._places = (offsets @ self._axes).astype(np.float64)

    def map(self, reading: Reading | None) -> GalleryMap:
        query = None
        if reading is not None and self._runner in reading.windows:
            projection = self.scorer.backend.calibrations[self._runner].projection
            mean = projection.summarise(reading.windows[self._runner]).means[0]
            query = ((unit(mean) - self._centre) @ self._axes).astype(np.float64)
        return GalleryMap(self.scorer.writers, self._places, query)
