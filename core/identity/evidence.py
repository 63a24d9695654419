"""What lies behind a verdict, window by window, in the form that the views draw."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.identity.verdict import Verdict
from core.windows import RunnerName, Windows

MOST_OVERLAP = 0.5  # windows that share more than this are near-duplicates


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


def thinned(windows: Windows, order: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """The first `count` rows of `order` that do not mostly repeat an earlier one."""
    first, last = windows.spans.T
    kept: list[int] = []
    while len(order) and len(kept) < count:
        kept.append(row := order[0])
        order = order[1:]
        shared = np.minimum(last[order], last[row]) - np.maximum(first[order], first[row])
        repeats = shared > MOST_OVERLAP * np.minimum((last - first)[order], last[row] - first[row])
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
