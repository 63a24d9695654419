"""Small drawings of things, by people or from a grammar of shapes, and lines as in graphs.

Set in a row, such figures have the size, the lifts and the advance of a script. What tells them
from letters is closed and symmetric outlines, patterned edges, and parts within or upon a body.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from core.ink.frames import Points
from core.training.doodles import POINTS, between, by_hand, noise, smoothed
from core.training.line_art import Family

EDGES = (3, 2, 0.5, 1)  # how common straight, bowed, S-shaped and patterned edges are


def pictograms(drawings: Sequence[Family], random: Generator) -> list[Points]:
    """The strokes of a doodle."""
    if random.random() < 0.12:
        return by_hand(_trails(random), random)
    things = [_any_thing(drawings, random) for _ in range(random.choice([1, 1, 1, 1, 2, 4]))]
    if random.random() < 0.1:
        return by_hand([_border(max(things[0], key=len), random)], random)
    return by_hand(_gathering(things, random), random)


def _edge(start: complex, end: complex, kind: int, random: Generator) -> Points:
    along = np.arange(POINTS + 1) / POINTS
    path = along + 0j
    if kind == 1:
        sweep = between(0.6, 4.5, random) * random.choice([-1j, 1j])
        path = np.expm1(sweep * along) / np.expm1(sweep)
    elif kind == 2:
        path += 1j * random.normal(0, 0.15) * np.sin(2 * np.pi * along)
    elif kind == 3:
        path = _pattern(int(random.integers(2, 7)), random)
    return np.asarray(start + (end - start) * path)


def _pattern(count: int, random: Generator) -> Points:
    """Teeth, scallops, waves or loops from 0 to 1, which may grow on the way."""
    depth, kind = between(0.25, 1.6, random) * random.choice([-1j, 1j]), random.random()
    along = np.arange(POINTS) / POINTS
    if kind < 0.55:
        corners = [0, *(random.uniform(-0.3, 1.3, 1 + (kind < 0.15)) + depth), 1]
        tooth = np.interp(along, np.linspace(0, 1, len(corners)), corners)
    else:
        turns = random.choice([1, 1, 2]) * np.pi * along
        tooth = (
            along - random.uniform(0, 0.35) * np.sin(2 * np.pi * along) + depth * np.sin(turns) / 2
        )
    path = np.append((tooth + np.arange(count)[:, None]).ravel(), count) / count
    growth = 1 + random.uniform(-0.8, 0.8) * random.integers(2) * (2 * path.real - 1)
    return np.asarray(path.real + 1j * growth * path.imag)


def _chain(knots: Points, random: Generator) -> Points:
    """Edges from knot to knot, mostly of one kind, or a smooth curve."""
    liking = random.dirichlet(0.25 * np.array(EDGES))
    kinds = np.searchsorted(liking.cumsum()[:-1], random.random(len(knots) - 1))
    edges = [
        _edge(*ends, kind, random)[1:] for ends, kind in zip(pairwise(knots), kinds, strict=True)
    ]
    path = np.concatenate([knots[:1], *edges])
    return smoothed(path, int(random.integers(3, POINTS))) if random.random() < 0.2 else path


def _body(random: Generator) -> Points:
    """A ring, or an outline that is alike on both sides, alike all round, or neither."""
    kind, count = random.random(), int(random.integers(1, 6))
    if kind < 0.2:
        path = np.exp(1j * np.linspace(0, 2 * np.pi, 3 * POINTS))
    elif kind < 0.65:
        heights = np.sort(random.uniform(-1, 1, count)) + random.normal(0, 0.15, count)
        if random.random() < 0.6:
            heights[-1] = 1  # a flat foot
        widths = random.uniform(0.1, 1.1, count) * np.where(random.random(count) < 0.07, -0.6, 1)
        ends = random.choice([1, 1, random.random()], 2) * [-1j, 1j]
        knots = np.array([ends[0], *(widths + 1j * heights), ends[1]])
        half = _chain(ends if random.random() < 0.1 else knots, random)
        path = np.append(half, -half.conj()[-2::-1])
    elif kind < 0.75:
        turn = np.exp(2j * np.pi / (count := int(random.integers(3, 9))))
        knots = np.array([1, random.uniform(0.2, 1.2) * turn ** random.random(), turn])
        sector = _chain(knots[:: random.integers(1, 3)], random)[: 2 * POINTS + 1]
        path = np.append((sector * turn ** np.arange(count)[:, None]).ravel(), 1)
    else:
        angles = (np.arange(count + 2) + random.uniform(0, 0.9, count + 2)) / (count + 2)
        knots = random.uniform(0.3, 1.2, count + 2) * np.exp(2j * np.pi * angles)
        path = _chain(np.append(knots, knots[0]), random)
    if random.random() < 0.5:
        path = np.roll(path[:-1], -POINTS * random.integers(len(path) // POINTS))
        path = np.append(path, path[0])
    if random.random() < 0.2:  # left open
        path = path[: int(len(path) * random.uniform(0.6, 0.95))]
    return (path.real * between(0.55, 1.8, random) + 1j * path.imag)[:: random.choice([-1, 1])]


def _details(body: Points, random: Generator) -> list[Points]:
    """A mark within the body or a limb upon it: once, on both sides, side by side or all round."""
    kind, root = random.random(), body[random.integers(len(body))]
    if random.random() < 0.4:
        root = 1j * random.choice([body.imag.min(), body.imag.max()])
    outward = np.exp(1j * (np.angle(root) + random.normal(0, 0.5) * random.integers(2)))
    if kind < 0.5:
        hops = np.exp(1j * random.normal(0, 0.9, random.choice([1, 1, 1, 2, 3])))
        mark = _chain(np.append(0, (hops / hops[0]).cumsum() / len(hops)), random)
    elif kind < 0.75:
        mark = 0.5 + 0.5 * np.exp(1j * (np.linspace(0, random.choice([-6.4, 6.4]), 20) + 50 * kind))
    else:
        mark = 0.5 + 0.5j * _body(random)
    if random.random() < 0.55:
        mark = root + mark * outward * between(0.3, 2.5, random)
    else:
        size = between(0.08, 1, random) * 1j ** random.integers(4)
        mark = root * random.uniform(0, 0.7) + (mark - 0.5) * size
    copies, kind = np.arange(random.integers(2, 6))[:, None], random.random()
    if kind < 0.45:
        return [mark]
    if kind < 0.75:
        return [mark, -mark.conj()]
    if kind < 0.9:
        return list(mark + copies * random.uniform(0.15, 0.5) * 1j ** random.integers(4))
    return list(mark * np.exp(1j * copies * random.uniform(0.3, 1.3)))


def _thing(random: Generator) -> list[Points]:
    body = _body(random)
    parts, middle = [[body]], len(body) // 2
    if (chance := random.random()) < 0.15:  # each side from the same end
        parts = [[body[: middle + 1], body[: middle - 1 : -1]]]
    elif chance < 0.3:
        cuts = np.unique([0, len(body), *POINTS * random.integers(len(body) // POINTS, size=2)])
        parts = [[body[first : end + 1] for first, end in pairwise(cuts)]]
    parts += [_details(body, random) for _ in range(random.choice([0, 0, 1, 1, 2, 2, 3, 4]))]
    if random.random() < 0.2:
        parts.reverse()
    turn = random.choice([1, 1, 1, 1j, -1j, 1j ** random.uniform(0, 4)])
    return [turn * stroke for part in parts for stroke in part]


def _any_thing(drawings: Sequence[Family], random: Generator) -> list[Points]:
    chance = random.random()
    if chance < 0.45 and drawings:
        family = drawings[int(random.integers(len(drawings)))]
        thing = _in_another_manner(family[int(random.integers(len(family)))], random)
    else:
        thing = _thing(random) if chance < 0.85 else _free_form(random)
    return thing if sum(map(len, thing)) > 3 * POINTS else _thing(random)


def _free_form(random: Generator) -> list[Points]:
    """A coil, or an outline with limbs and hollows as an animal has, and a few details."""
    count = int(random.integers(4, 14))
    if random.random() < 0.25:
        along = np.linspace(0, 1, 5 * POINTS)[:: random.choice([-1, 1])]
        body = along * np.exp(1j * (random.uniform(8, 25) * along * random.choice([-1, 1]) + count))
    else:
        spine = np.exp(1j * random.normal(0, 0.9, count // 2).cumsum()).cumsum()
        sides = 1j * np.gradient(spine) * between(0.2, 1.2, random)
        left, right = sides * np.exp(random.normal(0, 0.6, (2, len(spine))))
        knots = np.concatenate([spine + left, (spine - right)[::-1], spine[:1] + left[0]])
        knots = knots - knots.mean()
        body = _chain(knots / np.abs(knots).max(), random)
    details = [_details(body, random) for _ in range(random.integers(4))]
    return _in_another_manner([body, *(stroke for part in details for stroke in part)], random)


def _in_another_manner(thing: list[Points], random: Generator) -> list[Points]:
    """As someone else would draw it: in another order, from other ends, with other lifts."""
    order = random.random()
    if order < 0.5:
        thing = sorted(thing, key=len, reverse=True)[: random.integers(2, 12)]
    elif order < 0.65:
        thing = [thing[row] for row in random.permutation(len(thing))]
    strokes: list[Points] = []
    for stroke in thing:
        if abs(stroke[0] - stroke[-1]) < 0.02 and random.random() < 0.6:
            start, spare = random.integers(len(stroke)), random.integers(-2, 3) * (len(stroke) > 20)
            stroke = stroke[:-1].take(start + np.arange(len(stroke) + spare), mode="wrap")
        stroke = stroke[:: random.choice([1, 1, -1])]
        if strokes and abs(strokes[-1][-1] - stroke[0]) < 0.3 and random.random() < 0.5:
            strokes[-1] = np.append(strokes[-1], stroke)
        elif len(stroke) > 3 * POINTS and random.random() < 0.2:
            cut = random.integers(POINTS, len(stroke) - POINTS)
            strokes += [stroke[: cut + 1], stroke[cut:][:: random.choice([1, -1])]]
        else:
            strokes.append(stroke)
    flip, turn = random.random() < 0.5, 1j ** random.normal(0, random.choice([0.05, 0.05, 2]))
    return [turn * (-stroke.conj() if flip else stroke) for stroke in strokes]


def _warped(thing: list[Points], varied: float, random: Generator) -> list[Points]:
    """Drawn once more: the whole is bent, and each stroke slips by itself."""
    points, warp = np.concatenate(thing), varied * random.normal(size=8).view(np.complex128)
    lengths = [len(stroke) for stroke in thing]
    points = points * (1 + warp[0]) + warp[1] * points.conj() / 2
    points += (warp[2] * np.sin(2 * points.real) + warp[3] * np.sin(2 * points.imag)) / 3
    points += 0.4 * varied * noise(len(points), 3 * POINTS, random)
    points += 0.3 * varied * random.normal(size=2 * len(thing)).view(np.complex128).repeat(lengths)
    return np.split(points, np.cumsum(lengths)[:-1])


def _border(figure: Points, random: Generator) -> Points:
    """Part of a figure over and over without a lift, and never quite alike."""
    figure = figure[: random.integers(2 * POINTS, 7 * POINTS)]
    figure = figure - figure[0]
    pitch = (np.ptp(figure.real) + 0.3) * random.uniform(0.7, 1.5)
    figure = np.append(figure, np.linspace(figure[-1], pitch, POINTS)[1:-1])
    path = (figure + pitch * np.arange(random.integers(4, 11))[:, None]).ravel()
    return path + between(0.01, 0.1, random) * noise(len(path), 3 * POINTS, random)


def _gathering(things: list[list[Points]], random: Generator) -> list[Points]:
    """One thing over and over, never quite alike, or several things: in a row or strewn about."""
    strokes: list[Points] = []
    varied, gap = between(0.02, 0.25, random), between(0.1, 2, random)
    astray, left = random.choice([0.05, 0.05, 0.05, 0.3, 2.5]), 0.0
    for _ in range(random.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 8])):
        thing = _warped(things[random.integers(len(things))], varied, random)
        across = np.concatenate(thing).real
        place = left - across.min() + astray * complex(*random.normal(size=2))
        strokes += [place + stroke for stroke in thing]
        left += (np.ptp(across) + gap * random.uniform(0.6, 1.4)) * (astray < 1)
        if len(strokes) > 35:
            break
    return strokes


def _trails(random: Generator) -> list[Points]:
    """Long lines of uneven edges, which keep advancing as a graph does, or go anywhere."""
    rows, uneven, advancing = random.choice([1, 1, 2, 3]), random.uniform(0.1, 1), random.random()
    strokes = []
    for row in range(rows):
        count = int(between(14, 60, random) / rows) + 3
        lengths = np.exp(random.normal(0, uneven, (2, count)))
        if advancing < 0.55:
            swing = (-1) ** np.arange(count) if advancing < 0.3 else random.normal(size=count)
            knots = lengths[0].cumsum() * between(0.3, 2, random) + 0.7j * swing * lengths[1]
        else:
            knots = (lengths[0] * np.exp(2j * np.pi * random.random(count))).cumsum()
        strokes.append(_chain(knots, random) + 1j * row * random.uniform(0.5, 3))
    return strokes
