"""What lies on and around pages and is not writing: doodles, ornament, stamps and textures."""

from collections.abc import Callable

import cv2
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from core.ink.render import draw
from core.strips import UNIT, Floats, Picture, shrunk
from core.training.pages.pieces import Piece, Random, any_pen

Strokes = list[Floats]  # in letter heights
TEXTURE = (320, 448)  # pixels


def _wobble(random: Random, count: int, width: float) -> Floats:
    """(count, 2) smooth noise with a deviation of 1."""
    noise = gaussian_filter1d(random.normal(size=(count, 2)), width, axis=0, mode="wrap")
    return np.asarray(noise / noise.std())


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _periodic(random: Random) -> Strokes:
    """A row of loops, waves or teeth."""
    turns = random.integers(6, 30)
    t = np.linspace(0, turns, 24 * turns)
    t = t + random.uniform(0, 0.12) * _wobble(random, len(t), 30)[:, 0]
    xy = _circle(2 * np.pi * t) * (random.choice([0, random.uniform(-0.9, 0.9)]), 0.7)
    if random.random() < 0.35:
        xy[:, 1] = 3 * np.abs(t % 1 - 0.5) - 0.75
    xy *= 1 + random.uniform(0, 0.2) * _wobble(random, len(t), 20)
    xy[:, 0] += random.uniform(0.4, 1.6) * t + random.normal(0, 0.3) * xy[:, 1]
    return [xy + random.uniform(0, 0.15) * _wobble(random, len(t), 25)]


def _squiggle(random: Random) -> Strokes:
    """A pen that wanders along a row, with or without lifts."""
    xy = random.uniform(0.5, 1) * _wobble(random, 600, random.uniform(3, 9))
    xy[:, 0] = xy[:, 0] * random.uniform(1, 2) + np.linspace(0, random.uniform(8, 30), 600)
    return np.split(xy, np.sort(random.integers(1, 599, random.choice([0, 0, 5]))))[::1]


def _repeated(random: Random) -> Strokes:
    """One shape again and again, as in a border or a tally."""
    shape = [_shape, _spiral, lambda _: [random.normal(size=(2, 2))]][random.integers(3)](random)
    points = np.concatenate(shape)
    shape = [(s - points.mean(axis=0)) * 1.6 / np.ptp(points, axis=0).max() for s in shape]
    step, slip = (
        np.ptp(np.concatenate(shape)[:, 0]) + random.uniform(0.2, 1),
        random.uniform(0, 0.1),
    )
    return [s + random.normal((n * step, 0), slip) for n in range(16) for s in shape]


def _tangle(random: Random) -> Strokes:
    count = int(random.integers(80, 700))
    xy = _wobble(random, count, random.uniform(3, 14))
    return [xy * random.uniform(1, 3, 2)]


def _walk(random: Random) -> Strokes:
    count = int(random.integers(100, 700))
    steps = _wobble(random, count, random.choice([0.3, 1, 3, 6]))
    if random.random() < 0.5:
        steps = _circle(np.cumsum(random.uniform(0.1, 0.5) * steps[:, 0]))
    xy = np.cumsum(steps, axis=0)
    return [xy * random.uniform(6, 14) / np.ptp(xy, axis=0).max()]


def _spiral(random: Random) -> Strokes:
    t = np.linspace(random.choice([0, 0.7]), 1, 300)
    xy = t[:, None] * _circle(random.uniform(-50, 50) * t + random.uniform(0, 7))
    return [(xy + random.uniform(0, 0.05) * _wobble(random, 300, 12)) * random.uniform(1.5, 4)]


def _shape(random: Random) -> Strokes:
    """A polygon, star, ring or flower."""
    corners, size = random.choice([3, 4, 5, 6, 10, 60, 120]), random.uniform(2, 5, 2)
    angles = np.linspace(0, 2 * np.pi, corners + 1) * (2 if corners == 5 else 1)
    radii = 1 - random.choice([0, 0.6]) * np.abs(np.sin(angles * random.integers(3, 9) / 2))
    return [radii[:, None] * _circle(angles + random.uniform(0, 7)) * size]


def _hatching(random: Random) -> Strokes:
    count = random.integers(6, 40)
    across = (np.arange(count) % 2 - 0.5) * random.uniform(3, 8) * random.normal(1, 0.15, count)
    xy = np.column_stack([np.linspace(0, random.uniform(2, 9), count), across])
    turn = _circle(random.uniform(0, 7) + np.array([0, np.pi / 2]))
    return np.split(xy @ turn, range(2, count - 1, 2) if random.random() < 0.4 else [])


def _sketch(random: Random) -> Strokes:
    """Several of the others, and straight strokes, as in a diagram."""
    strokes = [random.uniform(-5, 5, (random.integers(2, 5), 2)) for _ in range(random.integers(5))]
    for _ in range(random.integers(2, 7)):
        part = [_shape, _shape, _hatching, _spiral, _walk][random.integers(5)](random)
        scale, place = random.uniform(0.2, 0.9), random.uniform(-4, 4, 2)
        strokes += [stroke * scale + place for stroke in part]
    return strokes


def _stamp(random: Random) -> Strokes:
    ring = _circle(np.linspace(0, 2 * np.pi, 60)) * (random.uniform(1, 1.4), 1)
    inside = random.normal(0, 1.1, (random.integers(10, 70), 1, 2))
    marks = inside + random.normal(0, 0.25, (len(inside), 3, 2))
    return [3.6 * ring, random.uniform(2.6, 3.5) * ring, *marks]


def _curves(random: Random) -> Strokes:
    """Curves through random points, as anything is drawn freehand."""
    strokes = []
    for _ in range(random.integers(1, 9)):
        count, reach = random.integers(3, 12), random.uniform(0.5, 2.2)
        points = np.cumsum(random.normal(0, reach, (count, 2)), axis=0)
        curve = CubicSpline(np.arange(count), points - points.mean(axis=0))
        path = curve(np.linspace(0, count - 1, count * random.choice([1, 12, 12])))
        strokes.append(path + random.normal(0, 1.5, 2))
    return strokes


def _flourish(random: Random) -> Strokes:
    """A sweep of the pen over or under words, perhaps with a loop."""
    t = np.linspace(0, 1, 80)
    loops = random.uniform(0.3, 1.1) * _circle(random.uniform(-13, 13) * t + random.uniform(0, 7))
    arc = np.column_stack([random.uniform(2, 9) * t, random.normal(0, 2.5) * t * (1 - t)])
    return [arc + loops * (t ** random.uniform(0, 3))[:, None] * random.choice([0, 1, 1])]


def _icons(random: Random) -> Strokes:
    """A row of small pictures."""
    strokes, size = [], random.uniform(2, 4.5)
    for place in np.cumsum(size * random.uniform(1, 1.8, 7)):
        icon = [_sketch, _sketch, _shape, _tangle, _spiral][random.integers(5)](random)
        points = np.concatenate(icon)
        scale = size / np.ptp(points, axis=0).max()
        strokes += [
            (stroke - points.mean(axis=0)) * scale + np.array([place, 0]) for stroke in icon
        ]
    return strokes


def _trace(random: Random) -> Strokes:
    """A line that only ever goes on, as a skyline or a gauge's does."""
    y = _wobble(random, 400, random.uniform(1, 6))[:, 0]
    y = np.sign(y) * np.abs(y) ** random.uniform(0.3, 2)
    return [np.column_stack([np.linspace(0, random.uniform(12, 40), 400), 0.6 * y])]


def _strewn(random: Random) -> Strokes:
    """Many of one small thing, in no order."""
    kind = [_shape, _curves, _spiral, _flourish, _hatching][random.integers(5)]
    return [
        stroke * scale + place
        for place in random.uniform(-7, 7, (random.integers(5, 45), 2))
        for scale in [random.uniform(0.1, 0.4)]
        for stroke in kind(random)[:2]
    ]


FLOURISHES = (_flourish,)
IN_ROWS = (_periodic, _periodic, _squiggle, _squiggle, _repeated, _icons, _trace)
APART = (
    *(_tangle, _walk, _sketch, _strewn) * 2,
    *(_curves,) * 3,
    _spiral,
    _shape,
    _hatching,
    _stamp,
)


def doodles(kinds: tuple[Callable[[Random], Strokes], ...], count: int) -> list[Piece]:
    """Drawn as ink is, so that only their shapes tell them from writing."""
    random, pieces = np.random.default_rng(len(kinds)), []
    for number in range(count):
        strokes = [stroke for stroke in kinds[number % len(kinds)](random) if len(stroke)]
        xy = np.concatenate(strokes)
        start = np.concatenate([np.arange(len(stroke)) == 0 for stroke in strokes])
        xy -= xy[:, 0].min() - 0.3, (xy[:, 1].min() + xy[:, 1].max()) / 2
        width, height = (2 * int((side + 0.6) * UNIT / 2) for side in np.ptp(xy, axis=0))
        fine = draw(xy.astype(np.float32), start, (height, width), any_pen(random))
        pieces.append(Piece.of(shrunk(fine)))
    return [piece for piece in pieces if piece]


def noise(random: Random, grain: tuple[float, float], shape: tuple[int, int] = TEXTURE) -> Picture:
    """Smooth, with a deviation of about 1, and features `grain` pixels high and wide."""
    rows, columns = (int(side / size) + 2 for side, size in zip(shape, grain, strict=True))
    coarse = random.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def texture(random: Random) -> Picture:
    """Darkness like that of wood, cloth, stone, stains, tiles or a picture."""
    side, kind = 560, random.integers(12)
    size = np.exp(random.uniform(0.5, 3.4))
    grain = size, size * random.choice([1, 1, 1, 3, 15] if kind < 9 else [3, 6, 15])
    field = noise(random, grain, (side, side))
    field += random.uniform(0, 0.6) * noise(random, (size / 3 + 1, size / 3 + 1), (side, side))
    y, x = np.indices(field.shape, np.float32) / np.float32(size / 2 + 1)
    if kind == 0:  # blotches
        field = (field > random.uniform(-0.5, 1.5)).astype(np.float32)
    elif kind == 1:  # veins
        field = np.exp(-np.square(field * random.uniform(2, 8)))
    elif kind == 2:  # grain
        field = (
            np.sin(y + random.uniform(1, 6) * noise(random, (50, 120), (side, side))) + field / 3
        )
    elif kind == 3:  # weave or dots
        field = np.sin(x) * np.sin(y * random.uniform(0.5, 2)) + random.uniform(0, 0.6) * field
    elif kind == 4:  # tiles
        bond = random.choice([0, 0.5]) * (y // 3)
        field = ((y % 3 < 0.4) | ((x / 7 + bond) % 1 < 0.06)) + random.uniform(0, 0.2) * field
    elif kind in (5, 6):  # things strewn about
        field *= random.uniform(0, 0.1)
        reach, bias = random.uniform(2, 30), random.normal(0, 8, 2) * random.integers(2)
        for _ in range(random.integers(60, 900)):
            steps = random.normal(bias, reach, (random.integers(2, 5), 2))
            points = (random.uniform(0, side, 2) + np.cumsum(steps, axis=0)).astype(np.int32)
            if kind == 5:
                cv2.polylines(field, [points], False, random.uniform(0.4, 1), 1 + int(size) % 3)
            else:
                cv2.fillPoly(field, [points], random.uniform(0, 1))
    elif kind == 7:  # clouds
        field += 2 * noise(random, (4 * size, 4 * size), (side, side))
    elif kind > 9:  # streaks
        field = np.maximum(field, random.uniform(-0.5, 1))
    degrees = random.choice([0, 90, *random.uniform(0, 180, 2)])
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), degrees, 1)
    turn[:, 2] -= (side - np.array(TEXTURE[::-1])) / 2
    field = cv2.GaussianBlur(
        cv2.warpAffine(field.astype(np.float32), turn, TEXTURE[::-1]), (3, 3), 0
    )
    low, high = np.quantile(field[::4, ::4], (0.01, 0.995))
    return np.asarray(255 * np.clip((field - low) / (high - low + 1e-3), 0, 1), np.uint8)
