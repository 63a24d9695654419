"""Long ink is read a passage at a time, so that writing more never changes what was read before."""

from itertools import pairwise

import numpy as np

from core.ink.ink import Ink
from core.letter_height import vertical_runs

RUNS = 80  # pen movements up or down in a passage: about a line
FEWEST_RUNS = 40  # a shorter remainder stays with the passage before it
JITTER = 0.25  # of a stroke's tallest run; lower runs are not counted


def passages(ink: Ink) -> list[slice]:
    """Consecutive stretches of whole strokes that together are `ink`."""
    touching = np.flatnonzero(ink.down)
    start = ink.start[touching]
    heights, firsts = vertical_runs(ink.xy[touching], start)
    stroke = np.cumsum(start)[firsts] - 1
    tallest = np.zeros(ink.stroke_count)
    np.maximum.at(tallest, stroke, heights)
    counts = np.bincount(stroke[heights > JITTER * tallest[stroke]], minlength=len(tallest))
    before = np.r_[0, np.cumsum(counts)]  # runs before each stroke
    cuts = [0]
    while True:
        cut = int(np.searchsorted(before, before[cuts[-1]] + RUNS))
        if cut >= len(tallest) or before[-1] - before[cut] < FEWEST_RUNS:
            break
        cuts.append(cut)
    points = [0, *touching[start][cuts[1:]].tolist(), len(ink)]
    return [slice(first, end) for first, end in pairwise(points)]
