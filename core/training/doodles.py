"""Random scribbles and drawings, from which the ink reader learns what handwriting is not.

A doodle is figures of one or several kinds, arranged in some way and drawn by an unsteady hand.
Points are x + iy, and a figure's movements are about 1 long.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.interpolate import make_interp_spline

from core.ink.frames import Points
from core.letter_height import Floats

POINTS = 10  # to a movement
OUTLINES = 6  # kinds
Figure = Callable[[float, Generator], Points]  # a stroke of about so many movements


def between(low: float, high: float, random: Generator) -> float:
    """Evenly spread in its logarithm."""
    return float(low * (high / low) ** random.random())


def noise(count: int, period: float, random: Generator) -> Points:
    """Of unit spread on both axes, swinging about once in `period` points, narrowly or broadly."""
    size = 1 << int(count + 2 * period).bit_length()
    rates = np.abs(np.fft.fftfreq(size)) * period
    gains = [
        np.exp(-0.5 * rates**2),
        np.exp(-0.5 * ((rates - 1) / random.uniform(0.2, 0.7)) ** 2),
        (1 + rates**2) ** -random.uniform(0.8, 2),
        (rates < 1.5) * (rates > random.uniform(0, 0.6)) + 1e-6,
    ][random.choice(4, p=[0.4, 0.25, 0.2, 0.15])]
    white = random.standard_normal(2 * size).view(np.complex128)
    return np.fft.fft(white * gains / np.sqrt(gains @ gains))[:count]


def _drift(count: int, random: Generator) -> Floats:
    """Half of all figures advance like a word."""
    return np.arange(count) / POINTS * random.uniform(0.1, 0.8) * (random.random() < 0.6)


def _tangle(movements: float, random: Generator) -> Points:
    count = int(POINTS * movements) + 3
    path = 0.45 * noise(count, 2.4 * POINTS, random)
    if random.random() < 0.25:  # the axes have rhythms of their own
        path = path.real + 0.45j * noise(count, between(1.2, 5, random) * POINTS, random).imag
    across = between(0.45, 1.3, random) * path.real + _drift(count, random)
    return np.asarray(across + 1j * path.imag, np.complex128)


def _walk(movements: float, random: Generator) -> Points:
    count = int(POINTS * movements) + 3
    velocity = noise(count, between(0.2, 3, random) * POINTS, random) / POINTS
    path = velocity.cumsum() + _drift(count, random)
    return path.real + 1j * (velocity.imag * 4 if random.random() < 0.25 else path.imag)


def _meander(movements: float, random: Generator) -> Points:
    """The heading wanders, and may curl one way or break at corners."""
    count = int(POINTS * movements) + 3
    wander = noise(count, between(0.5, 5, random) * POINTS, random)
    bends = between(0.08, 0.6, random) * wander.real + random.normal(0, 0.2) * random.integers(2)
    if random.random() < 0.35:
        corners = random.random(count) < 1 / POINTS
        angles = random.choice([-np.pi / 2, np.pi / 2], count)
        angles = angles if random.random() < 0.3 else random.uniform(-3, 3, count)
        bends = bends * random.choice([0, 0.1, 1]) + corners * angles
    heading = bends.cumsum() + np.pi / 2 * random.integers(4)
    path = np.exp(1j * heading + random.uniform(0, 0.5) * wander.imag).cumsum() * 1.3 / POINTS
    return path + _drift(count, random)


def _swings(movements: float, random: Generator) -> Points:
    """Loops, waves, zigzags, shading, spirals and rosettes."""
    count = int(POINTS * max(movements, 6))
    sloppy = between(0.02, 0.28, random)
    pace, size, centre = (sloppy * noise(count, 7 * POINTS, random) for _ in range(3))
    phase = np.exp(pace.real).cumsum() * np.pi / POINTS + random.uniform(0, 7)
    lag = random.choice([0, np.pi / 2, -np.pi / 2, random.uniform(0, 7)]) + pace.imag
    ratio = 1 if random.random() < 0.8 else random.choice([0.5, 2, random.uniform(0.3, 3)])
    across, down = np.sin(ratio * phase + lag), np.sin(phase)
    down = [down, down, np.arcsin(down) / 1.5, np.tanh(4 * down), np.abs(down)][random.integers(5)]
    width = random.choice([0, 1, random.random(), random.random()])
    path = 0.5 * (width * across * np.exp(size.real) + 1j * down * np.exp(size.imag))
    if random.random() < 0.15:
        path += random.uniform(0.2, 1) * np.exp(1j * phase * random.uniform(-0.6, 0.6))
    if random.random() < 0.3:
        path *= np.linspace(random.uniform(0, 0.5), 2, count)[:: random.choice([-1, 1])]
    advance = between(0.02, 0.9, random) * (width < 0.3 or random.random() < 0.6)
    course = np.exp(1j * np.linspace(0, random.normal(0, 3) * (random.random() < 0.3), count))
    return np.asarray(path * course + (advance * course).cumsum() / POINTS + centre)


def _joined_dots(movements: float, random: Generator) -> Points:
    """Straight lines or a curve through random places."""
    count = int(1.3 * movements) + 2
    knots = 1.4 * random.random(2 * count).view(np.complex128)
    path = _through(knots.cumsum() - 0.7 * (1 + 1j) * np.arange(count), random)
    path = path if random.random() < 0.25 else _through(knots, random)
    return path + _drift(len(path), random)


def _spline(movements: float, random: Generator) -> Points:
    """Through random places, with uneven hops between them."""
    count = int(1.3 * movements) + 4
    knots = 0.5 * random.normal(size=2 * count).view(np.complex128)
    places = np.arange((count - 1) * POINTS + 1) / POINTS
    path = make_interp_spline(range(count), knots, k=random.choice([1, 1, 3]))(places)
    return np.asarray(path + _drift(len(path), random))


def _harmonics(movements: float, random: Generator) -> Points:
    """A few waves on each axis, as in Lissajous figures."""
    count, waves = int(POINTS * max(movements, 5)), random.integers(1, 5)
    rates = random.uniform(0.12, 1.3, (2, waves, 1)) * np.pi / POINTS
    swings = np.sin(rates * np.arange(count) + random.uniform(0, 7, rates.shape))
    across, down = (swings * random.uniform(0.3, 1, rates.shape)).sum(axis=1) * 0.7 / waves**0.5
    return np.asarray(across + 1j * down + _drift(count, random))


def _ruled(movements: float, random: Generator) -> Points:
    """Straight lines end to end, of very uneven length, square to the page or at any angle."""
    count = max(round(movements), 1)
    angles = random.uniform(0, 4, count)
    if random.random() < 0.5:
        angles = random.integers(4) + random.choice([1, 1, 1, -1], count).cumsum()
        angles = angles * random.choice([-1, 1]) + 0.5 * (random.random(count) < 0.15)
    hops = np.exp(random.normal(0, random.uniform(0.2, 1), count)) * 1j**angles
    return _through(np.append(0, hops.cumsum()), random, curved=0.1)


def _periodic(movements: float, random: Generator) -> Points:
    """A border: one short figure over and over, without a lift."""
    figure = (_ruled, _joined_dots, _tangle)[random.integers(3)](random.uniform(2, 6), random)
    figure = figure - np.linspace(figure[0], figure[-1] - random.uniform(0.5, 3), len(figure))
    count = int(movements * POINTS / len(figure)) + 4
    return np.append(0, np.tile(np.diff(figure), count).cumsum())


def _outline(movements: float, random: Generator, liking: Floats | None = None) -> Points:
    """A line, an arc, an ellipse, a polygon, a star or a blob."""
    kind, corners = random.choice(OUTLINES, p=liking), random.choice([3, 4, 4, 4, 5, 5, 6, 7, 9])
    if kind == 0:
        path = np.linspace(-0.5, 0.5, 2 * POINTS) + 0j
    elif kind < 3:
        sweep = random.uniform(0.5, 5) if kind == 1 else random.uniform(6, 7.3)
        path = 0.5 * np.exp(1j * (np.linspace(0, sweep, 4 * POINTS) + random.uniform(0, 7)))
    elif kind == 3:
        skip = 2 if corners > 4 and random.random() < 0.6 else 1
        angles = 2 * np.pi * (skip * np.arange(corners + 1) + 0.5) / corners
        path = _through(0.6 * np.exp(1j * angles), random, curved=0)
    else:
        radii = np.tile([1, random.uniform(0.1, 0.8)], corners) if kind == 4 else 1
        radii = radii * np.exp(random.normal(0, 0.04 if kind == 4 else 0.25, 2 * corners))
        knots = radii * np.exp(1j * np.pi * np.arange(2 * corners) / corners)
        path = _through(np.append(knots, knots[0]), random)
    aspect = 1 if random.random() < 0.5 else between(0.3, 3, random)
    path = path.real + 1j * aspect * random.choice([-1, 1]) * path.imag
    return np.asarray(path * _any_turn(random))


def _any_turn(random: Generator) -> complex:
    """Half the time it is square to the page, as much of a drawing is."""
    quarters = random.integers(4) if random.random() < 0.5 else random.uniform(0, 4)
    return complex(1j**quarters)


def _through(knots: Points, random: Generator, curved: float = 0.6) -> Points:
    places = np.arange((len(knots) - 1) * POINTS + 1) / POINTS
    path = np.interp(places, np.arange(len(knots)), knots)
    return smoothed(path, int(random.integers(2, POINTS))) if random.random() < curved else path


def smoothed(path: Points, radius: int) -> Points:
    window = np.hanning(2 * radius + 3)[1:-1]
    padded = path.take(np.arange(-radius, len(path) + radius), mode="clip")
    return np.asarray(np.convolve(padded, window / window.sum(), "valid"))


SCRIBBLES: tuple[Figure, ...] = (
    *(_tangle, _swings) * 2,
    *(_walk, _meander, _joined_dots, _ruled, _spline, _harmonics),
)


def _scribble(random: Generator) -> Figure:
    return SCRIBBLES[random.integers(len(SCRIBBLES))]


def _unbroken(movements: float, random: Generator) -> list[Points]:
    figure = (_periodic, _ruled, _scribble(random))[min(int(random.integers(6)), 2)]
    path = figure(movements * random.choice([0.3, 1, 1]), random)
    lifts = random.integers(1, 12) * (random.random() < 0.3)
    return np.split(path, np.unique(random.integers(2, len(path) - 1, lifts)))


def _like_words(movements: float, random: Generator) -> list[Points]:
    figure, length, gap = _scribble(random), between(3, 20, random), between(0.1, 4, random)
    figure = _outline if random.random() < 0.1 else figure
    strokes, left = [], 0.0
    for _ in range(int(movements / length) + 1):
        path = figure(length * random.uniform(0.6, 1.4), random)
        strokes.append(path - path.real.min() + left - 1j * path.imag.mean())
        left = strokes[-1].real.max() + gap * random.uniform(0.6, 1.4)
    return strokes


def _repeated(movements: float, random: Generator) -> list[Points]:
    """One figure in a row, in rows, round a centre, or within itself."""
    short = _scribble(random)(random.uniform(2, 6), random)
    path = _outline(0, random) if random.random() < 0.75 else short
    path, count = path - path.mean(), int(movements * POINTS / len(path)) + 4
    order, kind = np.arange(count), random.random()
    if kind < 0.65:
        columns = count if random.random() < 0.6 else random.integers(3, 9)
        pitch = (np.ptp(path.real) + 0.3) * random.uniform(0.3, 1.8)
        copies = path + (pitch * (order % columns + 1j * (order // columns)))[:, None]
    elif kind < 0.85:
        turns = np.exp(2j * np.pi * order / random.uniform(5, 16))
        copies = (path + random.uniform(0.4, 2)) * turns[:, None]
    else:
        copies = path * (1 + order * random.uniform(0.1, 0.6))[:, None]
    size, place = between(0.01, 0.15, random) * random.normal(size=(2, count, 2)) @ [1, 1j]
    return list(copies * (1 + size[:, None]) + place[:, None])


def _hatching(movements: float, random: Generator) -> list[Points]:
    """Straight strokes side by side, in one direction or several, as also in tables and rules."""
    strokes: list[Points] = []
    turn, sets = _any_turn(random), random.integers(1, 4)
    for _ in range(sets):
        count = int(movements / 2 / sets * random.random()) + 1
        gap = between(0.02, 1, random) if sets == 1 else between(0.5, 2, random) / count
        rows = np.arange(count) - count / 2
        rows = rows if random.random() < 0.75 else random.permutation(rows)
        ends = np.array([-0.5, 0.5]) + (1j + random.normal(0, 0.4)) * gap * rows[:, None]
        ends += between(0.005, 0.15, random) * random.normal(size=(count, 2, 2)) @ [1, 0.4j]
        if random.random() < 0.25:
            ends[::2] = ends[::2, ::-1]
        strokes += list(turn * np.linspace(ends[:, 0], ends[:, 1], 2 * POINTS, axis=1))
        turn *= 1j if random.random() < 0.6 else _any_turn(random)
    return strokes


def _picture(movements: float, random: Generator) -> list[Points]:
    """Figures of many sizes, strewn about or starting from one another."""
    strokes: list[Points] = []
    room, variety = between(0.3, 3, random), random.uniform(0.1, 0.9)
    outlines, attached = random.choice([0, 0.6, 0.85, 1, 1]), random.random()
    liking = random.dirichlet(np.full(OUTLINES, 0.5))
    while sum(map(len, strokes)) < POINTS * movements:
        if random.random() < 0.1:
            parts = (_hatching if random.random() < 0.5 else _repeated)(10, random)
        elif random.random() < outlines:
            parts = [_outline(0, random, liking)]
        else:
            parts = [_scribble(random)(between(1.5, 12, random), random) * _any_turn(random) / 2]
        place, size = room * complex(*random.normal(size=2)), np.exp(random.normal(0, variety))
        if strokes and random.random() < attached:
            other = strokes[-min(random.geometric(0.5), len(strokes))]
            place = (
                other[random.choice([0, -1, int(random.integers(len(other)))])] - size * parts[0][0]
            )
        strokes += [place + size * part for part in parts]
    return strokes


def _sketch(count: int, random: Generator) -> list[Points]:
    """Lines, corners, boxes and rings, each of which starts on or near an earlier one."""
    strokes: list[Points] = []
    liking, apart = random.dirichlet([2, 1.5, 1, 0.7]), random.choice([0, 0, 0.3])
    for kind in random.choice(4, count, p=liking):
        if kind < 2:
            path = _ruled(1 if kind == 0 else int(random.integers(2, 5)), random)
        elif kind == 2:
            width, height = np.exp(random.normal(0, 0.5, 2)) * (1, 1j)
            corners = np.array([0, width, width + height, height, 0])[: random.integers(4, 6)]
            path = _through(corners[:: random.choice([-1, 1])], random, 0) * 1j ** random.integers(
                4
            )
        else:
            path = 0.4 * np.exp(1j * (np.linspace(0, random.choice([-6.4, 6.4]), 30) + 7 * count))
        other = strokes[-min(random.geometric(0.5), len(strokes))] if strokes else path
        start = other[random.choice([0, -1, len(other) // 2, int(random.integers(len(other)))])]
        strokes.append(path - path[0] + start + apart * complex(*random.normal(size=2)))
    return strokes


def _diagram(movements: float, random: Generator) -> list[Points]:
    """One large sketch, or a small one many times over, along a row or a wandering way."""
    if random.random() < 0.35:
        return _sketch(int(movements / 4) + 3, random)
    motif, strokes, place = _sketch(int(random.integers(1, 7)), random), [], 0j
    points, varied = np.concatenate(motif), between(0.03, 0.5, random)
    ways = [1] if random.random() < 0.6 else [1, 1j]
    for _ in range(int(movements / 4 / len(motif)) + 2):
        across, down = np.exp(random.normal(0, varied, 2))
        strokes += [place + across * part.real + 1j * down * part.imag for part in motif]
        way = random.choice(ways)
        place += way * (np.ptp((points / way).real) + 0.3) * random.uniform(1, 1.5)
    return strokes


ARRANGEMENTS = {
    _unbroken: 0.28,
    _like_words: 0.35,
    _repeated: 0.08,
    _hatching: 0.05,
    _picture: 0.1,
    _diagram: 0.14,
}


def doodle(random: Generator) -> list[Points]:
    """Its strokes: up to about as much movement as a line of writing has."""
    arrange = list(ARRANGEMENTS)[random.choice(len(ARRANGEMENTS), p=list(ARRANGEMENTS.values()))]
    return by_hand(arrange(between(15, 110, random), random), random)


def by_hand(strokes: list[Points], random: Generator) -> list[Points]:
    """With a hand's wobble, hooks and rounded corners, so that neatness gives nothing away."""
    if random.random() < 0.25:
        return strokes
    ends = np.cumsum([len(stroke) for stroke in strokes])
    wobble = noise(ends[-1], between(1, 6, random) * POINTS, random) * between(0.03, 0.6, random)
    hooks, radius, drawn = random.random() * random.integers(2), random.integers(3), []
    for stroke, shake in zip(strokes, np.split(wobble, ends[:-1]), strict=True):
        pace = np.abs(np.diff(stroke)).sum() / len(stroke)
        path = smoothed(stroke, int(radius)) + pace * shake
        for end in (0, -1):
            if random.random() < hooks:
                path[end] += pace * complex(*random.normal(size=2))
        drawn.append(path)
    return drawn
