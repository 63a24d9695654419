"""How well likelihood ratios and groupings agree with the truth."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


def equal_error_rate(same: Scores, different: Scores) -> float:
    """From 0 to 1: the least, over all thresholds, of the greater of the two error rates."""
    thresholds = np.unique(np.r_[same, different])
    missed = np.searchsorted(np.sort(same), thresholds) / len(same)
    accepted = 1 - np.searchsorted(np.sort(different), thresholds) / len(different)
    return float(np.maximum(missed, accepted).min())


def cllr(same: Scores, different: Scores) -> float:
    """The cost in bits of log10 ratios: 0 if they are perfect, and 1 if they always say 1."""
    return float(np.log2(1 + 10.0**-same).mean() + np.log2(1 + 10.0**different).mean()) / 2


def adjusted_rand_index(truth: NDArray[np.int64], found: NDArray[np.int64]) -> float:
    """1 for the same grouping under any labels, and about 0 for a random one."""
    pairs = np.triu_indices(len(truth), 1)
    first, second = ((labels[:, None] == labels)[pairs] for labels in (truth, found))
    by_chance = first.sum() * second.mean()
    room = (first.sum() + second.sum()) / 2 - by_chance
    return float(((first & second).sum() - by_chance) / room) if room else 1.0
