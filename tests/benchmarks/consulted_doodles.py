"""Doodles from other code than that which the ink reader trains on, which showed what it lacked.

Its figures on them are therefore hopeful.
Each kind takes a random generator and gives strokes as x + iy.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.stats import lognorm

from core.ink.ink import Ink


def lines(*corners):
    """Straight from corner to corner, slowing into each as an arm does."""
    u = np.linspace(0, 1, 14, endpoint=False)
    corners = np.array(corners, complex)
    eased = corners[:-1, None] + np.diff(corners)[:, None] * u**3 * (10 - 15 * u + 6 * u * u)
    return np.r_[eased.ravel(), corners[-1]]


def ring(centre, radius, first=0.0, last=6.4):
    return centre + radius * np.exp(1j * np.linspace(first, last, 40))


def house(random):
    w, h = random.uniform(2, 4), random.uniform(1.5, 2.5) * 1j
    strokes = [lines(0, h, w + h, w, 0), lines(-0.2, w / 2 - 0.6 * h, w + 0.2)]
    strokes.append(lines(w / 2 + h, w / 2 + h / 2, w / 2 + 0.5 + h / 2, w / 2 + 0.5 + h))
    for at in (0.2 + 0.3j, w - 0.7 + 0.3j):
        strokes += [at + 0.5 * lines(0, 1j, 1 + 1j, 1, 0), at + lines(0.25, 0.25 + 0.5j)]
    return strokes


def face(random):
    eyes = [ring(side * 0.35 - 0.25j, random.uniform(0.05, 0.15)) for side in (-1, 1)]
    hair = [lines(1j**q, 1.3 * 1j**q) for q in np.linspace(2.5, 3.5, random.integers(0, 9))]
    return [ring(0, 1), *eyes, lines(-0.1j, -0.1 + 0.2j, 0.1 + 0.2j), ring(0, 0.6, 2.6, 0.5), *hair]


def stick_figure(random):
    limbs = [at + lines(0, side + random.normal(at.imag / 2, 0.4) * 1j) / 1.5
             for at in (0.8j, 2j) for side in (-1, 1)]  # fmt: skip
    return [ring(0, 0.4), lines(0.4j, 2j), *limbs]


def heart(random):
    t = np.linspace(0, 2 * np.pi, 80)
    y = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    return [(16 * np.sin(t) ** 3 - 1j * y) * random.uniform(0.05, 0.1)]


def several(figure, fewest, most):
    def draw(random):
        strokes, left = [], 0.0
        for _ in range(random.integers(fewest, most + 1)):
            parts = figure(random)
            across = np.concatenate(parts).real
            strokes += [part + left - across.min() for part in parts]
            left += np.ptp(across) * random.uniform(1.1, 1.6)
        return strokes

    return draw


def tree(random, root=0j, branch=-1j, depth=4):
    strokes = [lines(root, root + branch)]
    for side in (-1, 1) if depth else ():
        turn = random.uniform(0.6, 0.8) * np.exp(side * 1j * random.uniform(0.2, 0.7))
        strokes += tree(random, root + branch, branch * turn, depth - 1)
    return strokes


def clouds(random):
    t = np.linspace(0, 2 * np.pi, 240)
    radius = 1 + random.uniform(0.15, 0.4) * np.abs(np.sin(random.integers(7, 14) * t / 2))
    return [radius * (1.6 * np.cos(t) + 1j * np.sin(t))]


def flow_chart(random):
    strokes, at = [], 0j
    for _ in range(random.integers(4, 9)):
        way = random.choice([1, 1j])
        tip, box = at + 2.8 * way, lines(-1 - 0.6j, 1 - 0.6j, 1 + 0.6j, -1 + 0.6j, -1 - 0.6j)
        strokes += [at + box, lines(at + way, tip), tip + way * lines(-0.3 - 0.2j, 0, -0.3 + 0.2j)]
        at += 3.8 * way
    return strokes


def bar_chart(random):
    tops = -1j * random.uniform(0.5, 5, random.integers(5, 12))
    bars = [n + 0.3 + lines(0, top, top + 0.6, 0.6) for n, top in enumerate(tops)]
    return [lines(-5.5j, 0, len(tops) + 1), *bars]


def maze(random):
    path = np.zeros(1, complex)
    for _ in range(3):  # a Hilbert curve
        swapped = 1j * path.conj()
        path = np.r_[swapped - 1 - 1j, path - 1 + 1j, path + 1 + 1j, -swapped + 1 - 1j] / 2
    return [lines(*path[random.integers(20) :])]


def attractor(random):
    state, points = random.normal(0, 5, 3) + np.array([0, 0, 25]), []
    for _ in range(random.integers(600, 1500)):
        x, y, z = state
        state = state + 0.01 * np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 * z / 3])
        points.append(x + 1j * z)
    return [np.array(points)]


def heartbeat(random):
    beat = np.array([0, 0.5, 0.7 - 0.2j, 0.9, 1.1 + 0.2j, 1.25 - 1.6j, 1.4 + 0.6j, 1.5, 2 - 0.3j])
    return [lines(*np.concatenate([beat + 2.4 * n for n in range(random.integers(4, 10))]))]


def pointer(random):
    """A mouse that is dragged from target to target, mostly near and sometimes far."""
    count = random.integers(25, 60)
    hops = (0.3 + random.pareto(1.8, count)) * np.exp(2j * np.pi * random.random(count))
    return [lines(*hops.cumsum())]


def beziers(random):
    u = np.linspace(0, 1, 40)[:, None]
    weights = [1, 3, 3, 1] * u ** np.arange(4) * (1 - u) ** np.arange(3, -1, -1)
    return [weights @ (random.random((4, 2)) @ [3, 2j]) for _ in range(random.integers(10, 30))]


def babble(random):
    """Words of lognormal impulses, which is how hands move, aimed anywhere."""
    strokes = []
    for word in range(random.integers(5, 10)):
        count = random.integers(6, 14)
        t = np.arange(0, 0.1 * count + 0.3, 0.008) - 0.1 * np.arange(count)[:, None]
        done = lognorm.cdf(t, 0.25, scale=0.2)
        aims = np.diff(random.random((count + 1, 2)) @ [0.8, 1.4j]) + 0.3
        bends = np.exp(1j * random.normal(0, 0.8, (count, 1)) * (done - 0.5))
        strokes.append(
            4.5 * word + (aims[:, None] * np.gradient(done, axis=1) * bends).sum(0).cumsum()
        )
    return strokes


def rain(random):
    places = random.random((random.integers(40, 90), 2)) @ [12, 8j]
    return [lines(at, at + random.normal(-0.2, 0.05) + 0.6j) for at in places]


def noughts_and_crosses(random):
    strokes = [lines(n, n + 3j) for n in (1, 2)] + [lines(n * 1j, 3 + n * 1j) for n in (1, 2)]
    for turn, cell in enumerate(random.permutation(9)[: random.integers(6, 10)]):
        at = complex(*divmod(cell, 3)) + 0.5 + 0.5j
        cross = [at + 0.3 * lines(-1 - 1j, 1 + 1j), at + 0.3 * lines(1 - 1j, -1 + 1j)]
        strokes += [ring(at, 0.3)] if turn % 2 else cross
    return strokes


def boat(random):
    w, h = random.uniform(1.5, 2.5), -1j * random.uniform(1.5, 3)
    sea = np.linspace(-w - 1, w + 1, 90)
    sails = [lines(0, h), lines(h, 0.8 * w - 0.3j, -0.3j), lines(0.9 * h, -0.6 * w - 0.3j, -0.3j)]
    hull = lines(-w, w, 0.7 * w + 0.7j, -0.7 * w + 0.7j, -w)
    return [hull, *sails, sea + 1j * (1 - 0.2 * np.abs(np.sin(3 * sea)))]


def cube(random):
    front = np.array([0, 1, 1 + 1j, 1j, 0]) * random.uniform(1, 2)
    back = front + random.uniform(0.3, 0.7) * (1 - 1j)
    return [lines(*front), lines(*back), *map(lines, front[:4], back[:4])]


def fish(random):
    t, long = np.linspace(-2.2, 2.2, 70), random.uniform(1, 2)
    body = long * (np.cos(t) - np.sin(t) ** 2 / 1.4) + 1j * np.cos(t) * np.sin(t)
    scales = [ring(x, 0.25, -1, 1) for x in np.linspace(-0.3, 0.3, random.integers(4))]
    return [body, lines(body[-1], body[0]), ring(0.7 * long - 0.1j, 0.05), *scales]


def fir(random):
    tiers = np.arange(1, random.integers(4, 7))
    side = np.column_stack([0.4 * tiers, 0.15 * tiers]).ravel() + 0.6j * tiers.repeat(2)
    return [lines(0, *side, *(-side.conj())[::-1], 0), 0.6j * tiers[-1] + lines(0, 0.7j)]


def web(random):
    count = random.integers(6, 10)
    spokes = np.exp(2j * np.pi * (np.arange(count + 1) + random.normal(0, 0.1, count + 1)) / count)
    threads = [lines(*spokes * radius) for radius in np.linspace(0.6, 2.6, random.integers(3, 6))]
    return [*(lines(0, 3 * spoke) for spoke in spokes[:-1]), *threads]


def network(random):
    nodes = random.random((random.integers(6, 12), 2)) @ [8, 6j]
    links = [lines(node, random.choice(nodes[:n])) for n, node in enumerate(nodes) if n]
    return [*(ring(node, 0.35) for node in nodes), *links]


def bricks(random):
    rows, columns = random.integers(3, 6, 2)
    beds = [1j * row + lines(0, 2 * columns) for row in range(rows + 1)]
    joints = [2 * n + row % 2 + 1j * row for row in range(rows) for n in range(columns)]
    return [*beds, *(lines(at, at + 1j) for at in joints)]


def mountains(random):
    def ridge(count):
        heights = random.uniform(0.5, 2.5, count) * (np.arange(count) % 2) + random.random(count)
        return lines(*(random.uniform(0.6, 1.6, count).cumsum() - 1j * heights))

    return [ridge(random.integers(9, 20)) + 1.5j * row for row in range(random.integers(1, 4))]


def pendulum(random):
    t = np.linspace(0, random.uniform(40, 90), 900)[:, None]
    rates = random.integers(1, 4, 4) + random.normal(0, 0.03, 4)
    return [(np.sin(rates * t + random.uniform(0, 6, 4)) * np.exp(-0.02 * t)) @ [1, 1, 1j, 1j]]


def grass(random):
    u = np.linspace(0, 1, 20)
    roots = random.exponential(0.25, random.integers(25, 60)).cumsum()
    return [at + random.normal(0, 0.4) * u**2 - 1j * random.uniform(0.6, 1.5) * u for at in roots]


CONSULTED = {
    "houses": several(house, 1, 3),
    "faces": several(face, 1, 4),
    "stick figures": several(stick_figure, 2, 6),
    "hearts": several(heart, 3, 9),
    "clouds": several(clouds, 1, 4),
    "tree": tree,
    "flow chart": flow_chart,
    "bar chart": bar_chart,
    "maze": maze,
    "attractor": attractor,
    "heartbeat": heartbeat,
    "pointer": pointer,
    "beziers": beziers,
    "babble": babble,
    "rain": rain,
    "noughts and crosses": noughts_and_crosses,
    "boats": several(boat, 1, 3),
    "cubes": several(cube, 1, 4),
    "fish": several(fish, 2, 5),
    "firs": several(fir, 2, 5),
    "web": web,
    "network": network,
    "bricks": bricks,
    "mountains": mountains,
    "pendulum": pendulum,
    "grass": grass,
}


def drawn_unsteadily(kind, seed):
    random = np.random.default_rng(seed)
    drawn, unsteady = [], random.uniform(0, 0.05)
    for stroke in kind(random):
        xy = np.column_stack([stroke.real, stroke.imag])
        size = min(np.ptp(xy, axis=0).max(), 1.5)
        drawn.append(
            xy + 3 * unsteady * size * gaussian_filter1d(random.normal(size=xy.shape), 6, 0)
        )
    return Ink.from_strokes([40 * stroke for stroke in drawn])
