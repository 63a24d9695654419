"""Writing for the ink reader to learn from: real lines, often changed into scripts that nobody has.

So an unknown script is not taken for a drawing, nor for a known one that is turned or mirrored.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from core.ink.frames import Points
from core.ink.ink import Ink
from core.letter_height import letter_height
from core.training.doodles import between, by_hand, noise

Lines = Callable[[Generator], Ink]  # gives a random line of handwriting
MOST_PATH = 75  # letter heights of it that a scene takes
CURSIVE = 0.3  # share of lines picked for having few lifts, which are most like scribbles


def some_writing(lines: Lines, random: Generator) -> list[Points]:
    strokes = _again_and_again(lines, random) if random.random() < 0.04 else excerpt(lines, random)
    chance = random.random()
    if chance < 0.06:
        # Written backward and flipped, strokes still run downward, but make letters of no script.
        flip = np.conj if chance < 0.03 else np.negative
        strokes = [flip(stroke[::-1]) for stroke in strokes[::-1]]
    elif chance < 0.2:
        strokes = _other_habits(strokes, random)
    upward = random.random() < 0.06
    if random.random() < 0.35:
        strokes = _laid_out_anew(strokes, random, reverse=not upward)
    if upward:  # as some hands do; this too looks like leftward writing that lies upside down
        share = random.uniform(0.3, 0.9)
        strokes = [
            s[::-1] if (s[-1] - s[0]).imag > 0 and random.random() < share else s for s in strokes
        ]
    if random.random() < 0.12:
        strokes = _with_bars(strokes, random)
    if random.random() < 0.12:
        strokes = _with_blobs(strokes, random)
    chance = random.random()
    if chance < 0.1:  # joined up, or from a device that reports no lifts
        ink = as_ink(strokes)
        ink.start[1:] &= random.random(len(ink) - 1) < random.uniform(-0.3, 0.8)
        strokes = as_strokes(ink)
    elif chance < 0.13:  # from a pen that skips
        ink = as_ink(strokes)
        ink.start[random.random(len(ink)) < between(0.02, 0.15, random)] = True
        strokes = as_strokes(ink)
    return strokes


def excerpt(lines: Lines, random: Generator, length: float = 0) -> list[Points]:
    """Whole strokes of a line, in letter heights. It is often as short as live ink."""
    ink = lines(random)
    if random.random() < CURSIVE:
        ink = min(ink, lines(random), lines(random), key=lambda line: line.stroke_count)
    strokes = as_strokes(_in_letter_heights(ink))
    along = np.cumsum([np.abs(stroke[1:] - stroke[:-1]).sum() for stroke in strokes])
    length = length or (MOST_PATH if random.random() < 0.6 else between(3, MOST_PATH / 2, random))
    skipped = random.random() * max(along[-1] - length, 0)
    first, last = np.searchsorted(along, [skipped, skipped + length])
    return strokes[first : last + 1]


def beginning(lines: Lines, random: Generator) -> list[Points]:
    """A line as it is seen live: often a capital alone, and in the middle of a stroke."""
    ink = _in_letter_heights(lines(random))
    along = (np.hypot(*np.diff(ink.xy, axis=0).T) * ~ink.start[1:]).cumsum()
    return as_strokes(ink[: np.searchsorted(along, between(4, 25, random)) + 2])


def _in_letter_heights(ink: Ink) -> Ink:
    ink = ink[ink.down]
    return replace(ink, xy=ink.xy / (letter_height(ink.xy, ink.start) or 1))


def as_ink(strokes: list[Points]) -> Ink:
    points = np.concatenate(strokes)
    start = np.zeros(len(points), bool)
    start[np.cumsum([0, *map(len, strokes[:-1])])] = True
    return Ink(np.column_stack([points.real, points.imag]), np.ones(len(points), bool), start)


def as_strokes(ink: Ink) -> list[Points]:
    return np.split(ink.xy @ [1, 1j], np.flatnonzero(ink.start)[1:])


def _again_and_again(lines: Lines, random: Generator) -> list[Points]:
    """A word or a name, written several times in a row or a column."""
    word = excerpt(lines, random, between(14, 30, random))
    points = np.concatenate(word)
    pitch = np.ptp(points.real) + 1.5 if random.random() < 0.6 else 1j * (np.ptp(points.imag) + 1)
    word = [stroke - points.mean() for stroke in word]
    return [pitch * n + s for n in range(random.integers(2, 5)) for s in _anew(word, random)]


def _anew(strokes: list[Points], random: Generator) -> list[Points]:
    """As the same hand might write them again."""
    points, ends = np.concatenate(strokes), np.cumsum([len(stroke) for stroke in strokes])
    points = points + between(0.03, 0.12, random) * noise(len(points), 50, random)
    return np.split(points, ends[:-1])


def _sign(random: Generator) -> list[Points]:
    """A plain one, such as any script has among its letters: a cross, bracket, angle or ring."""
    kind, along = random.integers(5), np.linspace(-0.5, 0.5, 14)
    if kind == 0:
        turn = random.choice([1, 1j**0.5])
        strokes = [turn * along, turn * 1j * along][:: random.choice([-1, 1])]
    elif kind == 1:
        strokes = [along - 0.2j, along + 0.2j][: random.integers(1, 3)]
    elif kind == 2:
        strokes = [2j * along + random.normal(0, 1.2) * along**2]
    elif kind == 3:
        corners = np.linspace(-0.6j, 0.6j, random.integers(3, 6))
        corners += random.uniform(-0.6, 0.6, len(corners))
        path = np.interp(np.linspace(0, 1, 30), np.linspace(0, 1, len(corners)), corners)
        strokes = [path if random.random() < 0.6 else 1j * path.conj()]
    else:
        strokes = [0.4 * np.exp(1j * (np.pi / 2 - 6.4 * along))]
    size = between(0.7, 1.6, random) if random.random() < 0.7 else between(1.6, 4, random)
    return by_hand([size * stroke for stroke in strokes], random)


def _other_habits(strokes: list[Points], random: Generator) -> list[Points]:
    """Some strokes mirrored, flipped or drawn from their other end."""
    share, changed = random.uniform(0.2, 0.6), []
    for stroke in strokes:
        middle = stroke.mean()
        kind = random.integers(4) if random.random() < share else -1
        flipped = (stroke - middle).conj()
        ways = [middle - flipped, middle - flipped, middle + flipped, stroke[::-1], stroke]
        changed.append(ways[kind])
    return changed


def _laid_out_anew(strokes: list[Points], random: Generator, *, reverse: bool) -> list[Points]:
    """Its letters or words running the other way, in a column, or jumping about as in a formula."""
    forward = np.sign(strokes[-1].real.mean() - strokes[0].real.mean()) or 1
    groups: list[list[Points]] = []
    reached = -np.inf
    for stroke in strokes:
        if (forward * stroke.real).min() > reached - 0.15:
            groups.append([])
        groups[-1].append(stroke)
        reached = max(reached, (forward * stroke.real).max())
    if len(groups) > 5 and random.random() < 0.25:  # few letters recur, as in a number
        few = random.choice(len(groups), random.integers(3, 7), replace=False)
        groups = [_anew(groups[row], random) for row in random.choice(few, len(groups))]
    if random.random() < 0.4:
        signs, share = [_sign(random) for _ in range(4)], random.uniform(0.1, 0.6)
        for place in np.flatnonzero(random.random(len(groups)) < share)[::-1]:
            groups.insert(place, _anew(signs[random.integers(4)], random))
    direction = random.choice([-forward if reverse else forward, 1j, forward], p=[0.25, 0.15, 0.6])
    unruly = random.uniform(0.3, 1) if direction == forward else random.uniform(0, 0.3)
    place, gap, laid = 0j, between(0.15, 1.2, random), []
    for group in groups:
        points, size = np.concatenate(group), np.exp(random.normal(0, 0.45 * unruly))
        extent = size * np.ptp(points.imag if direction == 1j else points.real)
        aside = 1j * direction * unruly * random.normal() * random.choice([0.2, 0.2, 1.5])
        middle = place + direction * extent / 2 + aside
        laid += [middle + size * (stroke - points.mean()) for stroke in group]
        place += direction * (extent + gap * random.exponential())
        if direction == forward and random.random() < 0.1:
            place -= direction * random.uniform(1, 5) - 2j * random.choice([-1, 1])
    return laid


def _with_bars(strokes: list[Points], random: Generator) -> list[Points]:
    """With level strokes among the others: dashes, fractions, underlining, a script's head line."""
    barred, share = [], random.uniform(0.1, 0.35)
    for count, stroke in enumerate(strokes, 1):
        barred.append(stroke)
        if random.random() < share:
            under = np.concatenate(strokes[max(count - int(between(1, 12, random)), 0) : count])
            left = under.real.min() if random.random() < 0.6 else under.real.max() + 0.3
            width = np.ptp(under.real) + random.uniform(0.3, 1)
            bar = left + np.linspace(0, width, 12) + 1j * (under.imag.mean() + random.normal())
            barred += by_hand([bar + 0.4j * row for row in range(random.choice([1, 1, 2]))], random)
    return barred


def _with_blobs(strokes: list[Points], random: Generator) -> list[Points]:
    """With its dots drawn as rings or scribbled in, as people do with a finger or a mouse."""
    size, rounds, ragged = between(0.05, 0.22, random), between(1, 9, random), random.random()

    def blob() -> Points:
        count = int(8 * rounds * random.uniform(0.7, 1.4))
        ring = np.exp(0.8j * np.arange(count))
        return np.asarray(size * ((1 - ragged) * ring + 0.7 * ragged * noise(count, 10, random)))

    return [s.mean() + blob() if np.abs(s - s[0]).max() < 0.5 else s for s in strokes]
