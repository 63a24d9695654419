"""Error of the rule that finds which way y grows. With --fit, first refits its weights.

python tests/benchmarks/y_direction.py DATA/ink [--fit]
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from core.formats.direction import SURE, WEIGHTS, measures
from core.training.corpus import read_packed

SAMPLES = 1000  # of each corpus
PARTS = {"line": 1, "third": 3, "fifteenth": 15}


def whole_strokes(ink, share, random):
    """About one part in `share` of the ink, from a random stroke on."""
    starts, length = np.flatnonzero(ink.start), len(ink) // share
    first = random.choice(starts[starts <= max(len(ink) - length, starts[0])])
    return ink[first : next(iter(starts[starts >= first + max(length, 1)]), len(ink))]


def measure_corpus(path):
    """For each size of part, (2, samples, measures) of the ink upright and mirrored."""
    random, items = np.random.default_rng(0), read_packed(path)
    inks = [items[i].load() for i in random.permutation(len(items))[:SAMPLES]]
    found = {}
    for part, share in PARTS.items():
        pieces = [whole_strokes(ink, share, random) for ink in inks]
        turns = [np.diag([1.0, sign]) for sign in (1, -1)]
        found[part] = np.array([[measures(p.transformed(turn)) for p in pieces] for turn in turns])
    return found


def main():
    corpora = {path: measure_corpus(path) for path in sorted(Path(sys.argv[1]).glob("*/*.h5"))}
    weights = WEIGHTS
    if "--fit" in sys.argv:
        training = [parts for path, parts in corpora.items() if path.parent.name == "train"]
        rows = np.vstack([both[0] for parts in training for both in parts.values()])
        fit = minimize(lambda w: np.logaddexp(0, -rows @ w).mean() + 0.003 * w @ w, 0 * WEIGHTS)
        weights = fit.x.round(2)
        print("WEIGHTS", weights.tolist())
    for path, parts in corpora.items():
        for part, both in parts.items():
            margin = (both @ weights) * [[1], [-1]]
            print(
                f"{path.parent.name}/{path.stem:9} {part:9} {margin.size} trials: "
                f"mirrored {np.mean(margin < -SURE):.2%}, asked {np.mean(abs(margin) <= SURE):.1%}"
            )


if __name__ == "__main__":
    main()
