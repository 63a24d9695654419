"""The calibration trials, as the window and the report chart them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis.compare import Comparison
from core.identity.calibration import RATIO_EDGES

AXIS = "Likelihood ratio"
MOST_TICKS = 8
KINDS = ("Same writer", "Different writers")


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: NDArray[np.float64]  # (bins + 1,) log10 ratios, from one whole decade to another
    shares: NDArray[np.float64]  # (2, bins) of the trials of each of KINDS
    ticks: list[tuple[int, str]]


def histogram_of(comparison: Comparison) -> Histogram:
    trials = comparison.trials.counts.astype(np.float64)
    used = np.r_[RATIO_EDGES[:-1][trials.any(axis=0)], comparison.bounds].clip(max=RATIO_EDGES[-2])
    low, high = int(np.floor(used.min(initial=-1))), int(np.floor(used.max(initial=0))) + 1
    first, last = np.searchsorted(RATIO_EDGES, [low - 1e-6, high - 1e-6])
    shares = trials[:, first:last] / np.maximum(trials.sum(axis=1, keepdims=True), 1)
    step = 1 + (high - low) // MOST_TICKS
    ticks = [(decade, _power(decade)) for decade in range(low, high + 1) if decade % step == 0]
    return Histogram(RATIO_EDGES[first : last + 1], shares, ticks)


def _power(decade: int) -> str:
    size = abs(decade)
    return "1/" * (decade < 0) + f"{10 ** (size % 3)}" + ("", "k", "M")[size // 3]
