"""Ink that is not handwriting."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from core.ink.ink import Ink


def junk(seed):
    random = np.random.default_rng(seed)
    t = np.linspace(0, 1, random.integers(300, 900))
    turns = 2 * np.pi * random.uniform(5, 14) * t
    along = np.linspace(0, 1, 60)[:, None]

    def wobble(size, width=15, count=None):
        noise = random.normal(size=(count or len(t), 2))
        return gaussian_filter1d(noise, width, axis=0) * size * np.sqrt(width)

    shapes = {
        "spiral": [100 * np.c_[t * np.cos(turns), t * np.sin(turns)] + wobble(2)],
        "loops": [np.c_[25 * np.cos(2 * turns) + 400 * t, 30 * np.sin(2 * turns)] + wobble(4)],
        "zigzag": [np.c_[500 * t, 40 * np.abs(turns / 2 % 2 - 1)] + wobble(1)],
        "tangle": [wobble(80, 5)],
        "random walk": [10 * np.cumsum(random.normal(size=(len(t), 2)), axis=0)],
        "line": [along * [500, 5] + wobble(1, 5, 60)],
        "bars": [along * [5, 60] + wobble(0.5, 5, 60) + [20 * n, 0] for n in range(24)],
    }
    return {name: Ink.from_strokes(strokes) for name, strokes in shapes.items()}
