"""Ink that is not handwriting, or does not lie upright."""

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


def squiggle(seed):
    """Random paths that are sized and spaced like words."""
    random = np.random.default_rng(seed)
    paths = gaussian_filter1d(random.normal(size=(12, 90, 2)), 3, axis=1) * (20, 30)
    return Ink.from_strokes(paths + np.arange(12 * 110).reshape(12, 110, 1)[:, :90] * (0.8, 0))


def drawing(seed):
    """A large grid with tangles on it."""
    random = np.random.default_rng(seed)
    rules = [np.linspace((0, y), (500, y + random.normal(0, 8)), 80) for y in range(0, 250, 12)]
    rules += [np.linspace((x, 0), (x + random.normal(0, 8), 250), 80) for x in range(0, 500, 25)]
    walks = gaussian_filter1d(random.normal(0, 8, (8, 150, 2)).cumsum(axis=1), 3, axis=1)
    return Ink.from_strokes([*rules, *(walks + random.uniform(50, 250, (8, 1, 2)))])


def one_below_another(*inks):
    """Untimed, and without hover."""
    strokes, top = [], 0.0
    for ink in inks:
        touching = ink.xy[ink.down]
        strokes += [stroke - touching.min(axis=0) + (0, top) for stroke in ink.strokes()]
        top += 1.2 * np.ptp(touching[:, 1])
    return Ink.from_strokes(strokes)


def lying(ink, orientation):
    """Upright `ink` turned so that `orientation` would set it right."""
    return ink.transformed(orientation.axes.T)
