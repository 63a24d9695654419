"""How often a suspect's known samples are said not to be by one hand, rightly and wrongly.

python -m tests.benchmarks.cautions CORPUS...
"""

import sys
from contextlib import suppress
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.analysis.compare import hands_among, score_matrix
from core.engine import Engine
from core.errors import SampleError
from core.training.corpus import by_writer, read_corpus

WRITERS, SAMPLES = 20, 6


def measure(engine, corpus):
    readings, own = [], []
    for items in list(by_writer(read_corpus(corpus)).values())[:WRITERS]:
        first = len(readings)
        for row in np.unique(np.linspace(0, len(items) - 1, SAMPLES).astype(int)):
            with suppress(SampleError):
                readings.append(engine.read(items[row].load()))
        if len(readings) - first > 1:
            own.append(list(range(first, len(readings))))
    ratios = score_matrix(engine.backend(readings[0].medium), readings)

    def cautioned(rows):
        return len(hands_among(ratios[np.ix_(rows, rows)])) > 1

    mixed = np.mean([cautioned([*ours, theirs[0]]) for ours, theirs in permutations(own, 2)])
    return f"| {corpus.stem} | {len(own)} | {sum(map(cautioned, own))} | {mixed:.0%} |"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        engine = Engine(Path(folder))
        for corpus in sys.argv[1:]:
            print(measure(engine, Path(corpus)), flush=True)
