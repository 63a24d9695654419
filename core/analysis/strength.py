"""How strong a comparison may claim to be, and what that means in words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.identity.calibration import RATIO_EDGES
from core.identity.projection import Floats
from core.identity.scoring import Fusion

FULL_WORDS = 4.0  # with less on either side, the log ratio shrinks in proportion
NEUTRAL = 0.3  # log10; a ratio between 1/2 and 2
# The ENFSI guideline's verbal scale: the log10 ratio up to which each grade goes.
GRADES = {
    "Weak": 1.0,
    "Moderate": 2.0,
    "Moderately strong": 3.0,
    "Strong": 4.0,
    "Very strong": 6.0,
    "Extremely strong": np.inf,
}


@dataclass(frozen=True, eq=False)
class Trials:
    """The calibration's comparisons, whose answers are known, for one amount of writing."""

    counts: Floats  # (2, bins) of same-writer and different-writer trials in RATIO_EDGES
    pooled: bool  # the calibration had no trials with this amount, so these are of every amount

    @classmethod
    def of(cls, fusion: Fusion, words: float) -> "Trials":
        counts = fusion.comparisons_for(words)
        pooled = not counts.any(axis=1).all()
        return cls(fusion.comparisons if pooled else counts, pooled)

    @property
    def totals(self) -> tuple[int, int]:
        same, different = np.rint(self.counts.sum(axis=1)).astype(int).tolist()
        return same, different

    @property
    def equal_error_rate(self) -> float:
        same, different = shares_below(self.counts)
        return float(np.interp(0, same + different - 1, same))

    def misleading(self, log10_ratio: float = 0.0) -> tuple[float, float]:
        """The shares of each kind of trial that pointed the wrong way, at least this strongly.

        The bin in which the ratio lies counts whole, so that no rate is understated.
        """
        same, different = shares_below(self.counts)
        size = abs(log10_ratio) + 1e-6
        low = np.searchsorted(RATIO_EDGES, -size)
        high = np.searchsorted(RATIO_EDGES, size) - 1
        return float(same[low]), float(1 - different[high])


def shares_below(counts: Floats, *, extra: int = 0) -> NDArray[np.float64]:
    """(2, edges) of same-writer and different-writer trials below each of RATIO_EDGES.

    `extra` trials are added to each kind, as misleading as can be.
    """
    below = np.pad(counts.cumsum(axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    totals = np.maximum(below[:, -1:] + extra, 1)
    return np.asarray((below + np.array([[extra], [0]])) / totals)


def bounds_of(fusion: Fusion) -> tuple[float, float]:
    """The least and greatest log10 ratios that the calibration trials support.

    These are the empirical lower and upper bounds (ELUB). A ratio is supported if acting on it at
    the matching odds would have cost no more than ignoring the handwriting, even had one more trial
    of each kind been grossly misleading.
    """
    same, different = shares_below(fusion.comparisons, extra=1)
    odds = 10**RATIO_EDGES
    useful = same + odds * (1 - different) <= np.minimum(odds, 1)
    even, step = int(np.abs(RATIO_EDGES).argmin()), RATIO_EDGES[1] - RATIO_EDGES[0]
    down, up = (np.cumprod(side).sum() for side in (useful[:even][::-1], useful[even + 1 :]))
    return -float(down * step), float(up * step)


def reported(natural: ArrayLike, words: ArrayLike, fusion: Fusion) -> NDArray[np.float64]:
    """Log10 ratios to report, from natural log ratios and the `words` of each shorter side."""
    bounded = np.clip(np.divide(natural, np.log(10)), *bounds_of(fusion))
    return np.asarray(bounded * np.minimum(np.divide(words, FULL_WORDS), 1), np.float64)


def grade_of(log10_ratio: float) -> str:
    """Its strength on the verbal scale, whichever way it points; empty if it points neither way."""
    size = abs(log10_ratio)
    return "" if size < NEUTRAL else next(name for name, most in GRADES.items() if size <= most)


def verbal_scale() -> list[tuple[str, str]]:
    """Each range of ratios, or of their inverses, with its reading."""
    ends = [f"{10**end:,.0f}" for end in (NEUTRAL, *GRADES.values())][:-1]
    ranges = [*(f"{low} to {high}" for low, high in pairwise(ends)), f"over {ends[-1]}"]
    readings = [f"{grade} support" for grade in GRADES]
    return [(f"under {ends[0]}", headline_of(0)), *zip(ranges, readings, strict=True)]


def headline_of(log10_ratio: float) -> str:
    if not (grade := grade_of(log10_ratio)):
        return "No support either way"
    return f"{grade} support for {'the same writer' if log10_ratio > 0 else 'different writers'}"


def ratio_text(log10_ratio: float) -> str:
    """To two figures, such as 1,800 or 1/35."""
    times = f"{float(f'{10 ** abs(log10_ratio):.2g}'):,.7g}"
    return f"1/{times}" if log10_ratio < 0 and times != "1" else times


def meaning_of(log10_ratio: float, *, at_bound: bool) -> str:
    if abs(log10_ratio) < NEUTRAL:
        return "These findings are about as probable from one writer as from two."
    times = ratio_text(abs(log10_ratio))
    one, two = "one person wrote both", "different people did"
    if log10_ratio < 0:
        one, two = "different people wrote them", "one person did"
    sentence = f"These findings are about {times} times more probable if {one} than if {two}."
    return sentence + " That is the most that the calibration data can support." * at_bound
