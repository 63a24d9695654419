"""Finds where the writer changes, as diarisation does for speakers, enrolled or not.

Distances only propose where to cut. A cut stands if the calibrated evidence says that its two
sides are by different people.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import Calibration, probabilities
from core.identity.embedding import Reading
from core.identity.projection import Floats
from core.identity.scoring import Members, Scorer
from core.windows import RunnerName

SEGMENT_WORDS = 1.0  # in ink; in a scan a segment is a line
MOST_SEGMENTS = 300  # beyond which the segments of ink grow
FEWEST_WORDS = 3.5  # by each hand
DIFFERENT = -1.0  # the natural log ratio, one hand against two, below which a cut stands
FURTHER = 2.0  # the same, for later cuts: on a mixed page, another hand is no surprise
SWITCH = 0.3  # what a change of hand costs, in a typical segment's squared distance from its hand
MOST_HANDS = 12
ROUNDS = 3

Indices = NDArray[np.int64]
Chosen = NDArray[np.bool_]  # (segments,)


@dataclass(frozen=True, eq=False)
class Segments:
    """A reading cut into stretches within which the writer is taken not to change.

    They are in reading order, and each holds at least one window of the first runner.
    """

    reading: Reading
    calibrations: Mapping[RunnerName, Calibration]

    @cached_property
    def starts(self) -> Indices:
        """(segments,) the point of the ink, or the line of the scan, at which each begins."""
        name, windows = next(iter(self.reading.windows.items()))
        if self.reading.medium == "scan":
            return np.unique(windows.lines)
        size = max(SEGMENT_WORDS, self.reading.words / MOST_SEGMENTS)
        firsts = np.flatnonzero(np.diff((windows.words.cumsum() - windows.words) // size)) + 1
        middles = self._places(name)
        return np.unique(np.r_[0, (middles[firsts - 1] + middles[firsts] + 1) // 2])

    @cached_property
    def of_windows(self) -> dict[RunnerName, Indices]:
        """The segment of each of every runner's windows."""
        return {
            name: np.searchsorted(self.starts[1:], self._places(name), side="right")
            for name in self.reading.windows
        }

    @cached_property
    def words(self) -> NDArray[np.float64]:
        name, windows = next(iter(self.reading.windows.items()))
        words = np.bincount(self.of_windows[name], windows.words, len(self))
        return np.asarray(words + 1e-6, np.float64)

    @cached_property
    def points(self) -> Floats:
        """(segments, dimensions) where each lies in all the runners' spaces, which count alike."""
        members, parts = self.members(np.eye(len(self), dtype=bool)), []
        for name, windows in self.reading.windows.items():
            projection = self.calibrations[name].projection
            segments = projection.summarise(windows, members[name])
            offsets = segments.means - np.average(
                segments.means, axis=0, weights=segments.words + 1e-9
            )
            offsets[segments.words == 0] = 0
            parts.append(offsets / np.sqrt(offsets.shape[1]))
        return np.hstack(parts).astype(np.float32)

    def __len__(self) -> int:
        return len(self.starts)

    def members(self, chosen: NDArray[np.bool_]) -> Members:
        """The windows in each row of (stretches, segments) `chosen`."""
        return {name: chosen[:, segments] for name, segments in self.of_windows.items()}

    def __getitem__(self, chosen: NDArray[np.bool_]) -> Reading:
        found = {n: w[chosen[self.of_windows[n]]] for n, w in self.reading.windows.items()}
        return Reading(self.reading.medium, {n: w for n, w in found.items() if len(w)})

    def _places(self, name: RunnerName) -> Indices:
        windows = self.reading.windows[name]
        return windows.lines if self.reading.medium == "scan" else windows.spans.sum(axis=1) // 2


class HandSplitter:
    def __init__(self, scorer: Scorer, reading: Reading) -> None:
        self._scorer = scorer
        self.segments = Segments(reading, scorer.backend.calibrations)

    def several(self) -> bool:
        reading = self.segments.reading
        if reading.words < 2 * FEWEST_WORDS:
            return False
        return self._cut(np.ones(len(self.segments), bool), DIFFERENT) is not None

    def labels(self) -> Indices:
        """(segments,) each one's hand, numbered from 0 in order of appearance."""
        waiting, hands = [np.ones(len(self.segments), bool)], list[Chosen]()
        while waiting:
            hand = waiting.pop(0)
            below = DIFFERENT if hand.all() else FURTHER
            side = self._cut(hand, below) if len(waiting) + len(hands) + 1 < MOST_HANDS else None
            if side is None:
                hands.append(hand)
            else:
                waiting += [side, hand & ~side]
        while len(hands) > 2:  # an early cut may have parted one hand's writing
            pairs = list(combinations(range(len(hands)), 2))
            ratios = [self.one_hand(hands[a], hands[b]) for a, b in pairs]
            if max(ratios) < FURTHER:
                break
            first, second = pairs[int(np.argmax(ratios))]
            hands[first] = hands[first] | hands.pop(second)
        labels = _settled(self.segments.points, self.segments.words, np.argmax(hands, axis=0))
        order = list(dict.fromkeys(labels.tolist()))
        return np.array([order.index(label) for label in labels])

    def one_hand(self, first: Chosen, second: Chosen, *, enough: float = np.inf) -> float:
        """The log ratio for one writer against two. Work stops once it is known to be `enough`.

        One writer is either someone enrolled whom both sides resemble, or a stranger, in which
        case the sides must resemble each other.
        """
        enrolled, strangers, apart = 0.0, 1.0, 1.0
        if count := len(self._scorer.writers):
            windows = self.segments.reading.windows
            members = self.segments.members(np.array([first, second]))
            on_both = {name: windows[name] for name in members if members[name].any(axis=1).all()}
            ratios = self._scorer.ratios(on_both, members)
            both = probabilities(ratios).prod(axis=0)
            enrolled, strangers = 2 * count * both[:-1].sum(), 2 * both[-1]
            apart = (1 - both[:-1].sum() + 1e-12) / (1 - 1 / (4 * count))
        if enrolled / apart < np.exp(enough):
            sides = sorted(
                (self.segments[first], self.segments[second]), key=lambda side: -side.words
            )
            strangers *= np.exp(float(self._scorer.backend.pair_ratios(sides[:1], sides[1:])[0, 0]))
        return float(np.log((enrolled + strangers) / apart + 1e-30))

    def proposal(self, hand: Chosen) -> Chosen | None:
        """The segments of `hand` that differ most from its others."""
        points, words = self.segments.points[hand], self.segments.words[hand]
        inside = _oddest_run(points, words)
        if inside is None:
            return None
        side = np.zeros_like(hand)
        side[hand] = _settled(points, words, inside.astype(np.int64)) == 1
        return side

    def _cut(self, hand: Chosen, below: float) -> Chosen | None:
        side = self.proposal(hand)
        if side is None or self.one_hand(side, hand & ~side, enough=below) >= below:
            return None
        return side


def _oddest_run(points: Floats, words: NDArray[np.float64]) -> Chosen | None:
    """The run of segments whose removal leaves least scatter, and enough on either side."""
    weighted = words[:, None] * (points - words @ points / words.sum())
    sums = np.vstack([np.zeros(points.shape[1]), weighted.cumsum(axis=0)])
    products, before = sums @ sums.T, np.r_[0, words.cumsum()]
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    inside = before - before[:, None]  # (first, end)
    outside = before[-1] - inside
    allowed = np.minimum(inside, outside) >= FEWEST_WORDS
    if not allowed.any():
        return None
    gains = np.where(allowed, squares / np.where(allowed, inside * outside, 1), -1)
    first, end = np.unravel_index(gains.argmax(), gains.shape)
    return np.asarray((np.arange(len(words)) >= first) & (np.arange(len(words)) < end))


def _settled(points: Floats, words: NDArray[np.float64], labels: Indices) -> Indices:
    """Each segment moved to the nearest hand, where that is worth the changes of hand."""
    count = labels.max() + 1
    for _ in range(ROUNDS):
        weights = (labels == np.arange(count)[:, None]) * words
        centres = weights @ points / weights.sum(axis=1, keepdims=True)
        costs = words[:, None] * np.square(points[:, None] - centres).sum(axis=2)
        typical = float(np.median(costs[np.arange(len(labels)), labels]))
        moved = _cheapest_path(costs, SWITCH * typical)
        if (moved == labels).all() or np.bincount(moved, words, count).min() < FEWEST_WORDS:
            break
        labels = moved
    return labels


def _cheapest_path(costs: NDArray[np.float64], switch: float) -> Indices:
    """Viterbi over (segments, hands) costs."""
    totals = costs.copy()
    for segment in range(1, len(totals)):
        totals[segment] += np.minimum(totals[segment - 1], totals[segment - 1].min() + switch)
    path = [int(totals[-1].argmin())]
    for before in totals[-2::-1]:
        stays = before[path[-1]] <= before.min() + switch
        path.append(path[-1] if stays else int(before.argmin()))
    return np.array(path[::-1])
