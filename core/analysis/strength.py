"""How strong a comparison may claim to be, and what that means in words."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.identity.calibration import RATIO_EDGES, Fusion

FULL_WORDS = 4.0  # with less on either side, the log ratio shrinks in proportion
NEUTRAL = 0.3  # log10; a ratio between 1/2 and 2
GRADES = ("Weak", "Moderate", "Moderately strong", "Strong", "Very strong")  # a decade each


def shares_below(fusion: Fusion, *, extra: int = 0) -> NDArray[np.float64]:
    """(2, edges) of same-writer and different-writer trials below each of RATIO_EDGES.

    `extra` trials are added to each kind, as misleading as can be.
    """
    below = np.pad(fusion.comparisons.cumsum(axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    totals = np.maximum(below[:, -1:] + extra, 1)
    return np.asarray((below + np.array([[extra], [0]])) / totals)


def bounds_of(fusion: Fusion) -> tuple[float, float]:
    """The least and greatest log10 ratios that the calibration trials support.

    These are the empirical lower and upper bounds (ELUB). A ratio is supported if acting on it at
    the matching odds would have cost no more than ignoring the handwriting, even had one more trial
    of each kind been grossly misleading.
    """
    same, different = shares_below(fusion, extra=1)
    odds = 10**RATIO_EDGES
    useful = same + odds * (1 - different) <= np.minimum(odds, 1)
    even, step = int(np.abs(RATIO_EDGES).argmin()), RATIO_EDGES[1] - RATIO_EDGES[0]
    down, up = (np.cumprod(side).sum() for side in (useful[:even][::-1], useful[even + 1 :]))
    return -float(down * step), float(up * step)


def reported(natural: ArrayLike, words: ArrayLike, fusion: Fusion) -> NDArray[np.float64]:
    """Log10 ratios to report, from natural log ratios and the `words` of each shorter side."""
    bounded = np.clip(np.divide(natural, np.log(10)), *bounds_of(fusion))
    return np.asarray(bounded * np.minimum(np.divide(words, FULL_WORDS), 1), np.float64)


def headline_of(log10_ratio: float) -> str:
    if abs(log10_ratio) < NEUTRAL:
        return "No support either way"
    grade = GRADES[min(int(np.ceil(abs(log10_ratio))), len(GRADES)) - 1]
    return f"{grade} support for {'the same writer' if log10_ratio > 0 else 'different writers'}"


def meaning_of(log10_ratio: float, *, at_bound: bool) -> str:
    if abs(log10_ratio) < NEUTRAL:
        return "These findings are about as probable from one writer as from two."
    times = float(f"{10 ** abs(log10_ratio):.2g}")
    one, two = "one person wrote both", "different people did"
    if log10_ratio < 0:
        one, two = "different people wrote them", "one person did"
    sentence = f"These findings are about {times:,g} times more probable if {one} than if {two}."
    return sentence + " That is the most that the calibration data can support." * at_bound
