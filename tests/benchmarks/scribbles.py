"""Plain scribbles, such as anyone tries first. The ink reader trains on their like."""

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from core.ink.ink import Ink

TIME = np.linspace(0, 1, 2000)


def _steps(count, random):
    return random.normal(size=(count, 2)) @ [1, 1j]


def _turns(random):
    return 2 * np.pi * random.uniform(4, 25) * TIME


def _to_and_fro(random):
    return np.arcsin(np.sin(_turns(random)))


def random_walks(random):
    count = random.integers(1, 12)
    walks = _steps(2000, random).cumsum()
    return np.array_split(gaussian_filter1d(walks, random.choice([0.1, 5, 20])), count)


def random_paths(random):
    count, advance = random.integers(1, 12), random.choice([0, 3, 6])
    knots = _steps(count * random.integers(5, 12), random).reshape(count, -1)
    places = np.linspace(0, knots.shape[1] - 1, 2000 // count)
    paths = CubicSpline(range(knots.shape[1]), knots, axis=1)(places)
    return list(paths + advance * np.arange(count)[:, None])


def sums_of_waves(random):
    count, advance = random.integers(1, 9), random.uniform(0, 12)
    time = TIME[::count, None]
    strokes = []
    for number in range(count):
        angles = random.uniform(5, 100 / count**0.5, 6) * time + random.uniform(0, 7, 6)
        waves = np.sin(angles) @ (random.uniform(0.3, 1, 6) * np.repeat([1, 1j], 3))
        strokes.append(waves + advance * (time[:, 0] + 1.2 * number))
    return strokes


def lissajous(random):
    across, down = 2 * np.pi * random.choice(np.arange(1, 12), 2, replace=False)
    return [np.sin(across * TIME + random.uniform(0, 3)) + 1j * np.sin(down * TIME)]


def spirals(random):
    count = random.choice([1, 1, 3, 6])
    spiral = TIME * np.exp(random.choice([-1j, 1j]) * _turns(random) / count**0.7)
    return [spiral[::count] + 2.4 * number for number in range(count)]


def loops(random):
    turns = _turns(random)
    return [np.exp(random.choice([-1j, 1j]) * turns) + random.uniform(0, 0.6) * turns]


def zigzags(random):
    rows, width = random.integers(1, 4), random.uniform(8, 50)
    shape = random.choice([np.sin, np.positive])
    return [width * TIME + 1j * (shape(_to_and_fro(random)) + 5 * row) for row in range(rows)]


def hatching(random):
    count, gap = random.integers(8, 40), random.uniform(0.05, 0.4)
    line = TIME[::40] * np.exp(1j * random.uniform(0.6, 2.5))
    ways = [line, line.conj() + 1j * line[-1].imag][: random.integers(1, 3)]
    return [way + gap * number for way in ways for number in range(count)]


def fill(random):
    reach = np.sqrt(1.02 - (2 * TIME - 1) ** 2 * random.integers(2))
    reach *= 1 + gaussian_filter1d(random.normal(0, 2, len(TIME)), 40)
    return [
        (random.uniform(1, 6) * TIME + 1j * reach * _to_and_fro(random)) * 1j ** random.random()
    ]


def polylines(random):
    count = random.integers(1, 8)
    knots = _steps(count * random.integers(5, 15), random).reshape(count, -1)
    knots += random.choice([0, 0.7]) * np.arange(knots.size).reshape(count, -1)
    return [np.interp(TIME[::count], np.linspace(0, 1, len(row)), row) for row in knots]


SCRIBBLES = {
    kind.__name__.replace("_", " "): kind
    for kind in (
        *(random_walks, random_paths, sums_of_waves, polylines),
        *(lissajous, spirals, loops, zigzags, hatching, fill),
    )
}


def sampled(kind, seed):
    """With about 2,000, 700, 300 or 150 points, and half the time a device's noise."""
    random = np.random.default_rng(seed)
    strokes = [stroke[:: (1, 3, 7, 13)[seed % 4]] for stroke in kind(random)]
    noise = random.choice([0, 0.003]) * np.ptp(np.concatenate(strokes).imag)
    strokes = [stroke + noise * _steps(len(stroke), random) for stroke in strokes]
    return Ink.from_strokes([40 * np.column_stack([s.real, s.imag]) for s in strokes])
