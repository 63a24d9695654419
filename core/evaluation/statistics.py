"""Rates and curves, with confidence intervals from resampling whole writers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.evaluation.report import Curve, Figure

RESAMPLES = 1000
Z = 1.96
BINS = 10  # of equal width in probability
THRESHOLDS = 200  # from each kind of score
COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)  # windows
DRAWS = 16  # of each count from each query

Owners = NDArray[np.int64]  # the number of the writer of each query
Floats = NDArray[np.floating[Any]]


class Bootstrap:
    """One person's queries fail together, so it is people who are drawn with replacement."""

    def __init__(self, writers: int) -> None:
        drawn = np.random.default_rng(0).multinomial(writers, [1 / writers] * writers, RESAMPLES)
        self._weights = np.vstack([np.ones(writers), drawn])  # the first row is the corpus itself

    def rate(self, flags: ArrayLike, owners: Owners) -> Figure:
        return _rate(_ratio(self._sums(owners, flags), self._sums(owners))[:, 0], len(owners))

    def ranking(self, ranks: NDArray[np.int64], owners: Owners) -> dict[str, Figure]:
        """`ranks` is the place of each query's writer among its candidates, from 0."""
        return {f"top_{count}": self.rate(ranks < count, owners) for count in (1, 5)}

    def det(
        self, genuine: Floats, owners: Owners, impostor: Floats, impostor_owners: Owners
    ) -> tuple[Figure, Curve]:
        """The equal error rate and the curve. A genuine score of -inf is always a miss."""
        shares = np.linspace(0, 1, THRESHOLDS)
        finite = [scores[np.isfinite(scores)] for scores in (genuine, impostor)]
        marks = [np.quantile(s, shares, method="nearest") for s in finite if len(s)]
        thresholds = np.unique(np.concatenate([*marks, [np.inf]]))

        def below(scores: Floats, owners: Owners) -> Floats:
            places = np.searchsorted(thresholds, scores, side="right")
            counts = self._sums(owners, bins=places, size=len(thresholds)).cumsum(axis=1)
            return _ratio(counts, counts[:, -1:])

        misses, accepted = below(genuine, owners), 1 - below(impostor, impostor_owners)
        curve = Curve(
            "", [_percent(x) for x in accepted[0]], [_rate(y, len(genuine)) for y in misses.T]
        )
        return _rate(np.maximum(misses, accepted).min(axis=1), len(genuine)), curve

    def calibration(
        self, probabilities: Floats, right: NDArray[np.bool_], owners: Owners
    ) -> tuple[Figure, Curve]:
        """The expected calibration error of the best candidates' probabilities, and the curve."""
        bins = np.minimum(probabilities * BINS, BINS - 1).astype(np.int64)
        gaps = self._sums(owners, probabilities - right, bins, BINS)
        error = _ratio(np.abs(gaps).sum(axis=1), self._sums(owners)[:, 0])
        members = [bins == number for number in np.unique(bins)]
        stated = [_percent(probabilities[rows].mean()) for rows in members]
        return _figure(error), Curve("", stated, [self.rate(right[r], owners[r]) for r in members])

    def amounts(self, name: str, right: Floats, sizes: Sequence[int], owners: Owners) -> Curve:
        """From each query's (COUNTS,) accuracy, as far as the median query has windows."""
        counts = [count for count in COUNTS if count <= max(np.median(sizes), 1)]
        figures = [self.rate(right[:, column], owners) for column in range(len(counts))]
        return Curve(name, list(counts), figures)

    def _sums(
        self, owners: Owners, values: ArrayLike = 1, bins: Owners | int = 0, size: int = 1
    ) -> Floats:
        """(resamples + 1, size) totals of `values` in each bin."""
        table = np.zeros((self._weights.shape[1], size))
        np.add.at(table.reshape(-1), owners * size + bins, np.asarray(values, np.float64))
        return np.asarray(self._weights @ table)


def random_subsets(windows: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """(COUNTS × DRAWS, windows) members. A count above `windows` takes them all."""
    order = random.permuted(np.tile(np.arange(windows), (DRAWS, 1)), axis=1)
    return np.concatenate([order < count for count in COUNTS])


def accuracy_by_count(scores: Floats, writer: int) -> Floats:
    """(COUNTS,) from the (subsets, writers) scores of `random_subsets`."""
    return np.asarray((scores.argmax(axis=1) == writer).reshape(len(COUNTS), DRAWS).mean(axis=1))


def confusions_of(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str, int]]:
    wrong = Counter((writer, said) for writer, said in pairs if writer != said)
    return [(*pair, count) for pair, count in wrong.most_common()]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN for a resample that drew none of the writers concerned."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def _percent(share: Any) -> float:
    return round(100 * float(share), 2)


def _figure(resampled: Floats) -> Figure:
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return Figure(*map(_percent, (resampled[0], min(low, resampled[0]), max(high, resampled[0]))))


def _rate(resampled: Floats, queries: int) -> Figure:
    """No narrower than Wilson's interval, as resampling sees no doubt in a rate of 0 or 1."""
    found, share, slack = _figure(resampled), float(np.clip(resampled[0], 0, 1)), Z**2 / queries
    half = np.sqrt(slack * share * (1 - share) + slack**2 / 4)
    low, high = (_percent((share + slack / 2 + side) / (1 + slack)) for side in (-half, half))
    return Figure(found.value, min(found.low, abs(low)), max(found.high, high))
