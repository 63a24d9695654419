"""Drawings of things, mostly in rows, which showed what the ink reader lacked."""

import numpy as np
from scipy.interpolate import CubicSpline

from tests.benchmarks.consulted_doodles import lines, ring, several


def curve(*knots):
    return CubicSpline(range(len(knots)), knots)(np.linspace(0, len(knots) - 1, 14 * len(knots)))


def both_sides(*strokes):
    return [side for stroke in strokes for side in (-stroke.conj(), stroke)]


def cat(random):
    ear = lines(0.3 - 0.95j, 0.8 - 1j * random.uniform(1.3, 1.8), 0.9 - 0.4j)
    whiskers = [lines(0.3 + 0.3j, 1.6 + 1j * y) for y in np.linspace(0, 0.7, random.integers(2, 4))]
    head = [ring(0, 1, -1.5, -8), *both_sides(ear, ring(0.4 - 0.2j, 0.1), *whiskers)]
    body = curve(-0.6 + 0.8j, -1.2 + 2.4j, 3.3j, 1.2 + 2.4j, 0.6 + 0.8j)
    return head + [body, curve(1 + 2.9j, 2 + 2.7j, 1.9 + 1.7j, 2.4 + 1.2j)] * random.integers(2)


def tulip(random):
    foot = random.normal(0, 0.3) + 1j * random.uniform(2, 3.5)
    cup = np.r_[curve(-0.6 - 1j, -0.5 - 0.2j, 0, 0.5 - 0.2j, 0.6 - 1j),
                lines(0.6 - 1j, 0.3 - 0.6j, -1.1j, -0.3 - 0.6j, -0.6 - 1j)]  # fmt: skip
    leaf = np.r_[curve(0, 0.3 - 0.8j, 0.9 - 1.3j), curve(0.9 - 1.3j, 0.6 - 0.5j, 0)]
    leaves = both_sides(leaf)[random.integers(2) :]
    return [cup, curve(0, foot / 2 + 0.1, foot), *(foot + leaf for leaf in leaves)]


def sun(random):
    ways = 1j ** np.linspace(0, 4, random.integers(7, 15), endpoint=False)
    return [ring(0, 1, -1, -7.5), *(way * lines(1.2, random.uniform(1.7, 2.3)) for way in ways)]


def car(random):
    w, h = random.uniform(2, 3), -1j * random.uniform(1.5, 2)
    body = lines(-w, -w - 0.8j, -1.3 - 0.9j, h - 0.8, h + 0.7, 1.3 - 0.9j, w - 0.7j, w, -w)
    windows = both_sides(lines(0.1 - 0.9j, 0.1 + 0.9 * h, 0.6 + 0.9 * h, 1 - 0.9j, 0.1 - 0.9j))
    return [body, ring(-0.6 * w, 0.45), ring(0.6 * w, 0.45), *windows[: 2 * random.integers(2)]]


def gulls(random):
    wing = curve(0, 0.4 - 1j * random.uniform(0.3, 0.5), 1 - 0.3j)
    bird, places = np.r_[-wing.conj()[::-1], wing], random.random((random.integers(6, 14), 2))
    return [at + bird * complex(*random.normal([1, 0], 0.2)) for at in places @ [12, 5j]]


def snail(random):
    t = np.linspace(0, 2 * np.pi * random.integers(2, 5), 130)
    body = curve(0.7 + 0.7j, 1.3, 1.7 - 0.3j, 1.8 + 0.5j, 1 + 1.2j, -0.5 + 1.2j, -1.7 + 1.1j)
    feelers = [lines(1.6 - 0.3j, x - 1j) for x in (1.4, 2)]
    return [1j * t / t[-1] * np.exp(1j * t), body, *feelers]


def butterfly(random):
    w = random.uniform(1.3, 2)
    wings = np.r_[curve(-0.4j, 0.6 * w - 1.4j, w - 1j, 0.7 * w - 0.2j, 0.1),
                  curve(0.1, 0.7 * w + 0.5j, 0.5 * w + 1.2j, 0.5j)]  # fmt: skip
    body = ring(0, 0.8, -1.6, 4.8)
    feeler = curve(-0.8j, 0.15 - 1.4j, 0.45 - 1.6j)
    return [0.15 * body.real + 1j * body.imag, *both_sides(wings, feeler)]


def umbrella(random):
    count, foot = random.integers(3, 6), 1j * random.uniform(1.5, 2.2)
    hem = [ring(3 * (n + 0.5) / count - 1.5, 1.5 / count, -np.pi, 0)[::3] for n in range(count)]
    handle = np.r_[lines(-0.2j, foot), ring(foot - 0.25, 0.25, 0, 3.2)]
    return [ring(0, 1.5, -np.pi, 0), np.concatenate(hem), handle]


def balloon(random):
    skin, u = ring(0, 0.8, 1.6, -4.8), np.linspace(0, 1, 40)
    string = 0.15 * np.sin(random.uniform(4, 12) * u) + 1j * (1.2 + random.uniform(1.5, 3) * u)
    knot = lines(1j, -0.15 + 1.2j, 0.15 + 1.2j, 1j)
    return [skin.real + 1.25j * skin.imag, knot, string]


def eye(random):
    h = random.uniform(0.6, 0.9)
    upper, lower = curve(-1.6, -1j * h, 1.6), curve(-1.6, 0.8j * h, 1.6)
    roots = upper[6 : -4 : random.integers(4, 8)]
    lashes = [lines(at, at + 0.25 * at.real - 0.45j) for at in roots]
    return [upper, lower, ring(0, 0.75 * h), ring(0, 0.25 * h), *lashes]


def vine(random):
    x = np.linspace(0, random.uniform(8, 16), 160)
    stem = x + 0.5j * np.sin(random.uniform(0.6, 1.3) * x)
    leaf = np.r_[curve(0, 0.5 - 0.25j, 1.1), curve(1.1, 0.5 + 0.25j, 0)]
    roots = enumerate(stem[8 :: random.integers(10, 20)])
    return [stem, *(at + leaf * np.exp(1j * random.normal((-1) ** n, 0.2)) for n, at in roots)]


def lightning(random):
    corners = np.array([0, -0.8 + 1.5j, -0.1 + 1.4j, -0.8 + 3j, 0.9 + 0.9j, 0.2 + 1j, 0.9, 0])
    return [lines(*corners + random.normal(0, 0.07, (8, 2)) @ [1, 1j])]


def skyline(random):
    count = random.integers(6, 14)
    walls, roofs = random.uniform(0.7, 1.6, count + 1).cumsum(), -1j * random.uniform(1, 5, count)
    outline = lines(*walls.repeat(2) + np.r_[0, roofs.repeat(2), 0])
    windows = walls[:-1] + 0.25 + roofs + 0.3j
    pane = 0.25 * lines(0, 1j, 1 + 1j, 1, 0)
    return [outline, *(at + pane for at in windows[random.random(count) < random.random()])]


def snowman(random):
    balls = [ring(y * 1j, r, -1.5, -7.9) for y, r in ((0, 0.5), (1.2, 0.7), (2.8, 0.95))]
    arm = lines(0.7 + 1.1j, 1.6 + 1j * random.uniform(0.3, 1.2))
    hat = [lines(-0.6 - 0.5j, 0.6 - 0.5j), lines(-0.3 - 0.5j, -0.3 - 1.1j, 0.3 - 1.1j, 0.3 - 0.5j)]
    buttons = [ring(1j * y, 0.06) for y in (0.9, 1.2, 1.5)]
    return [*balls, *both_sides(ring(0.18 - 0.1j, 0.04), arm), *buttons, *hat * random.integers(2)]


def cup(random):
    rim, h = ring(0, 1), 1j * random.uniform(1.2, 2)
    steam = [x + curve(-0.4j, 0.15 - 0.7j, -0.1 - 1.1j, 0.1 - 1.5j) for x in (-0.4, 0, 0.4)]
    bowl = curve(-1, -0.8 + 0.8 * h, h, 0.8 + 0.8 * h, 1)
    handle = ring(1 + 0.4 * h, 0.4, -1.5, 1.8)
    return [rim.real + 0.25j * rim.imag, bowl, handle, *steam[random.integers(4) :]]


def mushroom(random):
    w, h = random.uniform(1, 1.5), 1j * random.uniform(1, 1.8)
    cap = np.r_[curve(-w, -0.6 * w - 0.8j, -1.1j, 0.6 * w - 0.8j, w), lines(w, -w)]
    spots = [ring(x - 1j * random.uniform(0.3, 0.7), 0.13) for x in (-0.5, 0, 0.5)]
    return [cap, curve(-0.3, -0.4 + 0.8 * h, h, 0.4 + 0.8 * h, 0.3), *spots[random.integers(4) :]]


THINGS = {
    "cats": several(cat, 1, 3),
    "tulips": several(tulip, 2, 6),
    "suns": several(sun, 1, 2),
    "cars": several(car, 1, 4),
    "gulls": gulls,
    "snails": several(snail, 1, 3),
    "butterflies": several(butterfly, 1, 4),
    "umbrellas": several(umbrella, 2, 5),
    "balloons": several(balloon, 2, 6),
    "eyes": several(eye, 1, 3),
    "vine": vine,
    "lightning": several(lightning, 3, 8),
    "skyline": skyline,
    "snowmen": several(snowman, 1, 3),
    "cups": several(cup, 1, 4),
    "mushrooms": several(mushroom, 2, 6),
}
