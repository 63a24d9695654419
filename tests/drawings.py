"""Drawings and textures of kinds that the page reader was not trained on."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d
from scipy.spatial import Voronoi

from tests.scanned import write_on

SHAPE = (600, 900)


def _ring(count=60, turns=1):
    t = np.linspace(0, 2 * np.pi * turns, count)
    return np.c_[np.cos(t), np.sin(t)]


def lissajous(random):
    t = np.linspace(0, 2 * np.pi, 900)[:, None]
    return [np.sin(t * random.choice(range(2, 10), 2, replace=False) + random.random(2))]


def spirograph(random):
    return [_ring(1500) + random.uniform(0.3, 0.9) * _ring(1500, random.integers(5, 20))]


def tree(random):
    strokes, tips = [], [(np.zeros(2), -np.pi / 2, 1.0)]
    for start, angle, length in tips:
        end = start + length * np.array([np.cos(angle), np.sin(angle)])
        strokes.append(np.array([start, end]))
        if length > 0.2:
            tips += [
                (end, angle + side * random.uniform(0.2, 0.8), 0.7 * length) for side in (-1, 1)
            ]
    return strokes


def maze(random):
    side = random.integers(6, 20)
    corners = [np.array([x, y]) for x in range(side) for y in range(side)]
    return [np.array([corner, corner + np.eye(2)[random.integers(2)]]) for corner in corners]


def stick_figures(random):
    strokes = []
    for x in 2.5 * np.arange(random.integers(1, 7)):
        limbs = [[(0, 0.5), (0, 2)]]
        limbs += [
            [(0, y), (side, y + random.uniform(0, 1))] for y in (0.9, 2) for side in (-0.8, 0.8)
        ]
        strokes += [np.add(part, (x, 0)) for part in (0.5 * _ring(), *limbs)]
    return strokes


def houses(random):
    house = [
        [(0, 0), (0, 2), (2, 2), (2, 0), (1, -1), (0, 0), (2, 0)],
        [(1, 2), (1, 1), (1.5, 1), (1.5, 2)],
    ]
    places = [(3 * n, random.normal(0, 0.4)) for n in range(random.integers(1, 5))]
    return [random.normal(np.add(part, place), 0.05) for place in places for part in house]


def faces(random):
    face = [_ring(), 0.6 * _ring()[5:26], *(0.1 * _ring() + (x, -0.3) for x in (-0.35, 0.35))]
    return [
        part + place for place in random.uniform(0, 9, (random.integers(1, 7), 2)) for part in face
    ]


def chart(random):
    traces = gaussian_filter1d(random.normal(size=(random.integers(1, 4), 300)), 1.5) ** 3
    axes = np.array([(0, -4), (0, 4), (20, 4)])
    return [
        axes,
        *(np.c_[np.linspace(0, 20, 300), 3 * y + 2 * n - 2] for n, y in enumerate(traces)),
    ]


def cracks(random):
    cells = Voronoi(random.uniform(-0.2, 1.2, (random.integers(60, 900), 2)))
    edges = [cells.vertices[ends] for ends in cells.ridge_vertices if min(ends) >= 0]
    return [edge * (1.5, 1) for edge in edges if ((edge > 0) & (edge < 1)).all()]


def grass(random):
    t = np.linspace(0, 1, 8)[:, None]
    roots = random.uniform(0, (30, random.choice([1, 20])), (random.integers(100, 600), 2))
    return [
        root + t * (0, -random.uniform(1, 2)) + t**2 * (random.normal(0, 0.6), 0) for root in roots
    ]


def bubbles(random):
    places = random.uniform(0, (30, 20), (random.integers(30, 300), 2))
    return [place + random.uniform(0.2, 1.2) * _ring() for place in places]


def hearts(random):
    t = np.linspace(0, 2 * np.pi, 80)
    heart = np.c_[np.sin(t) ** 3, 0.3 * np.cos(2 * t) + 0.12 * np.cos(3 * t) - 0.8 * np.cos(t)]
    places = random.uniform(0, 10, (random.integers(1, 12), 2))
    return [random.uniform(0.5, 1.5) * heart + place for place in places]


def cubes(random):
    side = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    back = side + random.uniform(0.2, 0.5, 2)
    cube = [side, back, *np.stack([side, back], axis=1)]
    return [part + np.array([2 * n, 0]) for n in range(random.integers(1, 5)) for part in cube]


def clouds(random):
    t = np.linspace(0, 2 * np.pi, 300)[:, None]
    cloud = _ring(300) * (1.7, 1) * (1 + 0.25 * np.abs(np.sin(t * random.integers(3, 8))))
    rain = random.uniform((-2, 1.5), (2, 3), (random.integers(30), 1, 2)) + np.array(
        [(0, 0), (-0.1, 0.3)]
    )
    return [cloud, *rain]


def dragon(random):
    points = np.array([0, 1], complex)
    for _ in range(random.integers(6, 11)):
        points = np.r_[points, points[-1] + 1j * (points[-2::-1] - points[-1])]
    return [gaussian_filter1d(np.c_[points.real, points.imag].repeat(4, axis=0), 1.5, axis=0)]


def arcs(random):
    """Truchet's tiles."""
    ring, side, strokes = _ring(41) / 2, random.integers(6, 22), []
    for x, y, way in ((x, y, random.integers(2)) for x in range(side) for y in range(side)):
        strokes.append(ring[10 * way :][:11] + np.array([x + way, y]))
        strokes.append(ring[20 + 10 * way :][:11] + np.array([x + 1 - way, y + 1]))
    return strokes


def network(random):
    nodes = random.uniform(0, (15, 10), (random.integers(5, 25), 2))
    links = nodes[random.integers(len(nodes), size=(len(nodes), 2))]
    return [*links, *(node + 0.4 * _ring() for node in nodes)]


def plaid(random):
    stripes = (random.random(40).repeat(random.integers(2, 40, 40)) for _ in range(2))
    return np.uint8(40 + 100 * np.add.outer(*stripes))


def ripples(random):
    y, x = np.indices(SHAPE) / random.uniform(2, 6)
    waves = sum(np.sin(np.hypot(x - a, y - b)) for a, b in random.uniform(0, 200, (5, 2)))
    return np.uint8(128 + 25 * waves)


def matrix_code(random):
    bits = random.integers(0, 2, (random.integers(21, 60),) * 2, np.uint8)
    code = cv2.resize(255 * bits, (400, 400), interpolation=cv2.INTER_NEAREST)
    return np.pad(code, 100, constant_values=255)


def bar_code(random):
    bars = np.repeat(255 * (np.arange(91) % 2), 3 * random.integers(1, 4, 91)).astype(np.uint8)
    return np.pad(np.tile(bars, (random.integers(30, 200), 1)), 60, constant_values=255)


def halftone(random):
    y, x = np.indices(SHAPE) / random.uniform(1, 3)
    picture = gaussian_filter(random.normal(size=SHAPE), 25)
    return np.uint8(255) * (picture / picture.std() / 2 + np.sin(x + y) * np.sin(x - y) > -0.3)


def fingerprint(random):
    field, scale = random.normal(size=SHAPE).astype(np.float32), random.uniform(2, 5)
    for _ in range(6):
        field = np.tanh(
            9
            * (cv2.GaussianBlur(field, (0, 0), scale) - cv2.GaussianBlur(field, (0, 0), 2 * scale))
        )
    return (140 + 100 * field).astype(np.uint8)


def suns(random):
    rays = _ring(random.integers(8, 20))[:, None] * np.array([[1.3], [random.uniform(1.7, 2.5)]])
    return [
        part + at
        for at in random.uniform(0, 14, (random.integers(1, 5), 2))
        for part in (_ring(), *rays)
    ]


def fish(random):
    t = np.linspace(0, 2 * np.pi, 90)
    outline = np.c_[np.cos(t) - np.sin(t) ** 2 / 1.4, np.cos(t) * np.sin(t)]
    return [
        outline * (random.choice([-1, 1]), 1) + at
        for at in random.uniform(0, 7, (random.integers(1, 9), 2))
    ]


def arrows(random):
    arrow = np.array([0, 1, 0.8 + 0.15j, 1, 0.8 - 0.15j])
    turns, places = (random.normal(size=(14, 2)) @ (1, 1j) for _ in range(2))
    return [np.c_[z.real, z.imag] for z in arrow * turns[:, None] + 2 * places[:, None]][
        : random.integers(3, 15)
    ]


def noughts_and_crosses(random):
    grid = [np.array([(n, 0), (n, 3)])[:, ::way] for n in (1, 2) for way in (1, -1)]
    cross = [0.3 * np.array([(-1, side), (1, -side)]) for side in (-1, 1)]
    moves = [
        (np.array(divmod(n, 3)) + 0.5, cross if k % 2 else [0.3 * _ring()])
        for k, n in enumerate(random.permutation(9)[:7])
    ]
    return [
        random.normal(s, 0.01) for s in grid + [at + part for at, mark in moves for part in mark]
    ]


def snowflake(random):
    z = np.exp(2j * np.pi * np.arange(4) / 3)
    for _ in range(random.integers(1, 4)):
        z = np.r_[
            (z[:-1, None] + np.diff(z)[:, None] * [0, 1 / 3, 0.5 - 0.29j, 2 / 3]).ravel(), z[-1]
        ]
    return [np.c_[z.real, z.imag]]


def pursuit(random):
    """The path of a pen that darts from one random point toward the next."""
    targets = random.uniform(0, (3, 1), (random.integers(8, 40), 2)).repeat(20, axis=0)
    return [gaussian_filter1d(targets, random.uniform(3, 10), axis=0)]


def scales(random):
    half, count = _ring(41)[:21], random.integers(8, 30)
    return [half + np.array([2 * x + y % 2, y]) for x in range(count) for y in range(count)]


def pebbles(random):
    seeds = np.uint8(random.random(SHAPE) > random.uniform(0.0003, 0.004))
    return cv2.convertScaleAbs(230 - 6 * cv2.distanceTransform(seeds, cv2.DIST_L2, 5).clip(0, 35))


# The reader's thresholds were chosen with these in view, and some of its doodles resemble them.
STROKES = [lissajous, spirograph, tree, maze, stick_figures, houses, faces, chart, cracks, grass]
STROKES += [bubbles, hearts, cubes, clouds, dragon, arcs, network]
PICTURES = [matrix_code, bar_code, halftone, fingerprint, plaid, ripples]
# These were first shown to it once it was finished.
FRESH_STROKES = [suns, fish, arrows, noughts_and_crosses, snowflake, pursuit, scales]
FRESH_PICTURES = [pebbles]


def on_paper(strokes, random):
    points = np.concatenate(strokes)
    scale = random.uniform(0.35, 0.9) * np.min(SHAPE[::-1] / np.ptp(points, axis=0))
    placed = [(stroke - points.min(axis=0)) * scale + 25 for stroke in strokes]
    return write_on(np.full(SHAPE, 245, np.uint8), placed, width=int(random.integers(1, 4)))


def drawings(seed, *, fresh=False):
    random = np.random.default_rng(seed)
    strokes, pictures = (FRESH_STROKES, FRESH_PICTURES) if fresh else (STROKES, PICTURES)
    drawn = {kind.__name__: on_paper(kind(random), random) for kind in strokes}
    return drawn | {kind.__name__: kind(random) for kind in pictures}
