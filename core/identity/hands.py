"""Finds where the writer changes, whether or not the writers are enrolled.

Distances only propose where to cut. A cut stands if the calibrated evidence says that its two
sides are by different people.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from core.identity.cells import Cells, Indices
from core.identity.judge import Judge, probabilities
from core.identity.pairs import pair_ratios
from core.identity.panel import Panel
from core.identity.space import Floats
from core.identity.verdict import Verdict
from core.reading.reading import Reading

FEWEST_WORDS = 3.5  # by each hand
DIFFERENT = -1.0  # the natural log ratio, one hand against two, below which a cut stands
FURTHER = 2.0  # the same, for later cuts: on a mixed page, another hand is no surprise
SWITCH = 0.3  # what a change of hand costs, in a typical cell's squared distance from its hand
MOST_HANDS = 12
ROUNDS = 3
SEVERAL_HANDS = "More than one person seems to have written this, so nobody is named."

Chosen = NDArray[np.bool_]  # (cells,)


def verdict_on(panel: Panel, judge: Judge, reading: Reading) -> Verdict:
    """The judge's verdict, unless that would average several hands into a third."""
    verdict = judge.verdict(reading)
    if judge.writers and Hands(panel, judge, reading).several():
        return replace(verdict, decision="undecided", reason=SEVERAL_HANDS, several_hands=True)
    return verdict


class Hands:
    def __init__(self, panel: Panel, judge: Judge, reading: Reading) -> None:
        self._panel, self._judge = panel, judge
        self.cells = Cells(reading, judge.calibrations)

    def several(self) -> bool:
        reading = self.cells.reading
        if reading.fault or reading.words < 2 * FEWEST_WORDS:
            return False
        return self._cut(np.ones(len(self.cells), bool), DIFFERENT) is not None

    def labels(self) -> Indices:
        """(cells,) each one's hand, numbered from 0 in order of appearance."""
        waiting, hands = [np.ones(len(self.cells), bool)], list[Chosen]()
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
        labels = _settled(self.cells.points, self.cells.words, np.argmax(hands, axis=0))
        order = list(dict.fromkeys(labels.tolist()))
        return np.array([order.index(label) for label in labels])

    def one_hand(self, first: Chosen, second: Chosen, *, enough: float = np.inf) -> float:
        """The log ratio for one writer against two. Work stops once it is known to be `enough`.

        One writer is either someone enrolled whom both sides resemble, or a stranger, in which
        case the sides must resemble each other.
        """
        enrolled, strangers, apart = 0.0, 1.0, 1.0
        if count := len(self._judge.writers):
            windows = self.cells.reading.windows
            members = self.cells.members(np.array([first, second]))
            on_both = {name: windows[name] for name in members if members[name].any(axis=1).all()}
            ratios = self._judge.fusion(self._judge.weigh(on_both, members))
            both = probabilities(ratios).prod(axis=0)
            enrolled, strangers = 2 * count * both[:-1].sum(), 2 * both[-1]
            apart = (1 - both[:-1].sum() + 1e-12) / (1 - 1 / (4 * count))
        if enrolled / apart < np.exp(enough):
            sides = sorted((self.cells[first], self.cells[second]), key=lambda side: -side.words)
            strangers *= np.exp(float(pair_ratios(self._panel, sides[:1], sides[1:])[0, 0]))
        return float(np.log((enrolled + strangers) / apart + 1e-30))

    def proposal(self, hand: Chosen) -> Chosen | None:
        """The cells of `hand` that differ most from its others."""
        points, words = self.cells.points[hand], self.cells.words[hand]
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
    """The run of cells whose removal leaves least scatter, with enough writing on either side."""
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
    """Each cell moved to the nearest hand, as long as that is worth the changes of hand."""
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
    """Viterbi over (cells, hands) costs."""
    totals = costs.copy()
    for cell in range(1, len(totals)):
        totals[cell] += np.minimum(totals[cell - 1], totals[cell - 1].min() + switch)
    path = [int(totals[-1].argmin())]
    for before in totals[-2::-1]:
        stays = before[path[-1]] <= before.min() + switch
        path.append(path[-1] if stays else int(before.argmin()))
    return np.array(path[::-1])
