"""Doodles that have had no say in the ink reader's training or limits, for measuring alone.

A kind whose result guides a change moves to the consulted ones. A figure is strokes between
slashes, each a curve through knots of two digits, x and y. A knot with a star is a corner.
"""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from core.ink.ink import Ink

FIGURES = {
    "jellyfish": "14 21 40 61 74* 14 / 24 16 27 19 / 44 36 47 39 / 64 56 67 69",
    "octopuses": "35 22 40 62 55 77 97* 68 56* 59* 46* 29* 36* 18 06* 26 35 / 33 33 / 53 53",
    "swans": "02* 11 20 31 24 16 38 78 95* 66 45* 43 41 20 / 46 57 76",
    "snakes": "07 25 47 65 77 85 82 91 93 96 79 66 49 26 07 / 91 90",
    "hedgehogs": "07* 25* 23* 34* 42* 54* 62* 64* 83* 75* 95* 87* 07 / 37 38 / 67 68 / 26 26",
    "turtles": "16 33 53 76* 16 / 75 84 95 86 76 / 26 28 38 36 / 56 58 68 66 / 16 07",
    "whales": "06 13 43 66 85* 73* 84* 93* 87 58 18 06 / 23 21 10 / 23 31 40 / 15 15",
    "rabbits": "34 21 30 44* 54* 60 71 64* 76 58 38 26 34 / 36 36 / 56 56 / 47 57",
    "igloos": "08 14 42 74 88* 08 / 38 36 46 58 / 14 74 / 06 36 / 56 86",
    "tadpoles": "35 23 04 06 27 35* 54 66 84 95",
    "combs": "02* 92* 94* 04* 02 / 14 17 / 34 37 / 54 57 / 74 77 / 94 97",
    "pretzels": "27 55 72 51 43 56 78 95 72* 41 12 05 28 45 33",
    "giraffes": "01* 20* 31* 45* 85* 89* 79* 77* 47* 49* 39* 22* 02* 01 / 85 97",
    "penguins": "40 22 16 28 68 76 62 40 / 33 26 47 66 53 / 32* 43* 52 / 28 19 / 68 79",
    "brooms": "80 45 / 34* 56* 39* 06* 34 / 35 17 / 46 28",
    "top hats": "07 97 / 27* 21* 71* 77 / 25 75",
    "palms": "49 45 53 / 53 31 02 / 53 33 15 / 53 61 91 / 53 73 95",
    "ducks": "03* 22 31 42 44* 64 93* 86 58 27 24* 03 / 32 32",
    "bats": "43 22 01* 15* 25 36* 45 57* 65 76* 85* 91* 72 53* 52* 43",
    "kettles": "28 14 33 63 84 78* 28 / 33 41 51 63 / 15* 03* 17",
    "slugs": "08 36 66 73 84 87 68 08 / 73 61 / 83 91",
    "wigwams": "08* 60 / 30* 98* 08 / 38* 45* 68",
}
BORDERS = {  # each goes on from where it ends, without a lift
    "breakers": "08 36 43 62 73 64* 66 98",
    "Greek key": "08* 01* 71* 75* 45* 43* 23* 28* 98",
    "bunting": "01* 71* 47* 11* 91",
    "barbed wire": "05* 45* 33* 67* 55* 63* 37* 55* 95",
}


def _knots(stroke):
    words = stroke.split()
    return np.array([complex(int(w[0]), int(w[1])) for w in words]), ["*" in w for w in words]


def _curve(knots, corners):
    cuts = sorted({0, *np.flatnonzero(corners), len(knots) - 1})
    pieces = [
        CubicSpline(range(last - first + 1), knots[first : last + 1])(
            np.linspace(0, last - first, 20 * (last - first))
        )
        for first, last in pairwise(cuts)
    ]
    return np.concatenate(pieces)


def _slips(count, clumsy, random):
    return random.normal(0, clumsy, (count, 2)) @ [1, 1j]


def figures(text, random):
    """One to six of them, each drawn anew, in a row or anywhere."""
    parts, clumsy = list(map(_knots, text.split("/"))), random.uniform(0.08, 0.35)
    ways, in_a_row = random.choice([1, 1, -1], len(parts)), random.random() < 0.7
    strokes = []
    for number in range(random.integers(1, 7)):
        place = 12 * number if in_a_row else 35 * complex(*random.random(2))
        size = np.exp(_slips(1, 0.1, random))
        for (knots, corners), way in zip(parts, ways, strict=True):
            path = _curve(knots + _slips(len(knots), clumsy, random), corners)
            strokes.append(place + size * path[::way])
    return strokes


def border(text, random):
    (knots, corners), count = _knots(text), random.integers(4, 11)
    knots = np.concatenate([knots[:-1] + 9 * number for number in range(count)])
    slips = _slips(len(knots), random.uniform(0.08, 0.35), random)
    return [_curve(knots + slips, corners[:-1] * count)]


def dragon_curve(random):
    folds = np.arange(1, random.integers(40, 130))
    knots = 4 * (1j ** np.where(((folds & -folds) << 1) & folds, 1, -1).cumsum()).cumsum()
    return [_curve(knots + _slips(len(knots), 0.3, random), [random.random() < 0.5] * len(knots))]


def string_art(random):
    pins, skip = random.integers(12, 30), random.integers(2, 5)
    ends = 9 * np.exp(2j * np.pi * np.outer(np.arange(1, pins), [1, skip]) / pins)
    return [_curve(pair + _slips(2, 0.3, random), []) for pair in ends]


UNSEEN = {
    **{name: partial(figures, text) for name, text in FIGURES.items()},
    **{name: partial(border, text) for name, text in BORDERS.items()},
    "dragon curve": dragon_curve,
    "string art": string_art,
}


def drawn_in_time(kind, seed):
    """By a pen that slows in bends, on a tablet of 40, 100 or 200 points a second."""
    random, rate, strokes = np.random.default_rng(seed), (40, 100, 200)[seed % 3], []
    for stroke in kind(random):
        path = gaussian_filter1d(stroke, 1.5, mode="nearest")
        moves = np.diff(path)
        bends = np.abs(np.angle(moves * np.r_[moves[0], moves[:-1]].conj()))
        seconds = np.r_[0, np.abs(moves) ** (2 / 3) * (bends + 0.01) ** (1 / 3)].cumsum() / 18
        points = np.interp(np.linspace(0, seconds[-1], 2 + int(rate * seconds[-1])), seconds, path)
        strokes.append(np.rint(20 * np.column_stack([points.real, points.imag])))
    return Ink.from_strokes(strokes)
