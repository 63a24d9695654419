"""Scenes for the ink reader to learn from: writing, doodles, or both, with each stroke's truth.

Writing is also changed into scripts that nobody has, so that an unknown script is not taken for a
drawing, nor for a known script that is turned or mirrored.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from core.ink.frames import Points, Trace
from core.ink.ink import Ink
from core.letter_height import Flags, letter_height
from core.training.doodles import between, by_hand, doodle, noise, smoothed
from core.training.pen_augmentation import on_another_device

Lines = Callable[[Generator], Ink]  # gives a random line of handwriting
MOST_PATH = 75  # letter heights of it that a scene takes
CURSIVE = 0.3  # share of lines picked for having few lifts, which are most like scribbles
# Which of a scene's parts are writing, and how often.
SCENES = {(1,): 0.38, (1, 1): 0.05, (0,): 0.33, (1, 0): 0.09, (0, 1): 0.07, (1, 0, 1): 0.05}
SCENES[0, 0] = 1 - sum(SCENES.values())


def scene(lines: Lines, random: Generator) -> tuple[Trace, Flags]:
    """An upright path, and whether each of its strokes is writing."""
    kinds = list(SCENES)[random.choice(len(SCENES), p=list(SCENES.values()))]
    strokes: list[Points] = []
    written: list[bool] = []
    for writing in kinds:
        part = _writing(lines, random) if writing else _not_writing(lines, random)
        part = _recorded(_distorted(part, random), random)
        if not writing:
            size = between(0.7, 2, random) if random.random() < 0.4 else between(2, 25, random)
            part = [size * stroke for stroke in part]
        shift = _next_to(np.concatenate(strokes), np.concatenate(part), random) if strokes else 0
        strokes += [stroke + shift for stroke in part]
        written += [bool(writing)] * len(part)
    ink = _as_ink(strokes)
    return Trace.of(ink.xy, ink.start), np.array(written)


def _as_ink(strokes: list[Points]) -> Ink:
    points = np.concatenate(strokes)
    start = np.zeros(len(points), bool)
    start[np.cumsum([0, *map(len, strokes[:-1])])] = True
    return Ink(np.column_stack([points.real, points.imag]), np.ones(len(points), bool), start)


def _as_strokes(ink: Ink) -> list[Points]:
    return np.split(ink.xy @ [1, 1j], np.flatnonzero(ink.start)[1:])


def _next_to(before: Points, part: Points, random: Generator) -> complex:
    """The shift that puts `part` on the next line, further along this one, or over it."""
    where, gap = random.random(), random.uniform(0.3, 3)
    if where < 0.55:
        return complex(
            before.real.min() - part.real.min(), before.imag.max() - part.imag.min() + gap
        )
    if where < 0.85:
        return complex(
            before.real.max() - part.real.min() + gap, before[-1].imag - part.imag.mean()
        )
    return complex(random.choice(before) - part.mean())


def _excerpt(lines: Lines, random: Generator) -> list[Points]:
    """Whole strokes of a line, in letter heights. It is often as short as live ink."""
    ink = lines(random)
    if random.random() < CURSIVE:
        ink = min(ink, lines(random), lines(random), key=lambda line: line.stroke_count)
    ink = ink[ink.down]
    strokes = _as_strokes(replace(ink, xy=ink.xy / (letter_height(ink.xy, ink.start) or 1)))
    along = np.cumsum([np.abs(stroke[1:] - stroke[:-1]).sum() for stroke in strokes])
    length = MOST_PATH if random.random() < 0.75 else between(3, MOST_PATH / 2, random)
    skipped = random.random() * max(along[-1] - length, 0)
    first, last = np.searchsorted(along, [skipped, skipped + length])
    return strokes[first : last + 1]


def _writing(lines: Lines, random: Generator) -> list[Points]:
    strokes = _excerpt(lines, random)
    chance = random.random()
    if chance < 0.06:
        # Written backward and flipped, strokes still run downward, but make letters of no script.
        flip = np.conj if chance < 0.03 else np.negative
        strokes = [flip(stroke[::-1]) for stroke in strokes[::-1]]
    elif chance < 0.2:
        strokes = _other_habits(strokes, random)
    if random.random() < 0.35:
        strokes = _laid_out_anew(strokes, random)
    if random.random() < 0.08:
        strokes = _with_bars(strokes, random)
    if random.random() < 0.08:
        strokes = _with_blobs(strokes, random)
    chance = random.random()
    if chance < 0.1:  # joined up, or from a device that reports no lifts
        ink = _as_ink(strokes)
        ink.start[1:] &= random.random(len(ink) - 1) < random.uniform(-0.3, 0.8)
        strokes = _as_strokes(ink)
    elif chance < 0.13:  # from a pen that skips
        ink = _as_ink(strokes)
        ink.start[random.random(len(ink)) < between(0.02, 0.15, random)] = True
        strokes = _as_strokes(ink)
    return strokes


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


def _laid_out_anew(strokes: list[Points], random: Generator) -> list[Points]:
    """Its letters or words running the other way, in a column, or jumping about as in a formula."""
    forward = np.sign(strokes[-1].real.mean() - strokes[0].real.mean()) or 1
    groups: list[list[Points]] = []
    reached = -np.inf
    for stroke in strokes:
        if (forward * stroke.real).min() > reached - 0.15:
            groups.append([])
        groups[-1].append(stroke)
        reached = max(reached, (forward * stroke.real).max())
    direction = [-forward, -forward, 1j, forward, forward][random.integers(5)]
    unruly = random.uniform(0.3, 1) if direction == forward else random.uniform(0, 0.3)
    place, gap, laid = 0j, between(0.15, 1.2, random), []
    for group in groups:
        points, size = np.concatenate(group), np.exp(random.normal(0, 0.35 * unruly))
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
            under = np.concatenate(strokes[max(count - int(random.integers(1, 5)), 0) : count])
            left = under.real.min() if random.random() < 0.6 else under.real.max() + 0.3
            width = np.ptp(under.real) + random.uniform(0.3, 1)
            bar = left + np.linspace(0, width, 12) + 1j * (under.imag.mean() + random.normal())
            barred += by_hand([bar + 0.4j * row for row in range(random.choice([1, 1, 2]))], random)
    return barred


def _with_blobs(strokes: list[Points], random: Generator) -> list[Points]:
    """With its dots drawn as rings or scribbled in, as people do with a finger or a mouse."""
    size, rounds, ragged = between(0.05, 0.22, random), between(1, 6, random), random.random()

    def blob() -> Points:
        count = int(8 * rounds * random.uniform(0.7, 1.4))
        ring = np.exp(0.8j * np.arange(count))
        return np.asarray(size * ((1 - ragged) * ring + 0.7 * ragged * noise(count, 10, random)))

    return [s.mean() + blob() if np.abs(s - s[0]).max() < 0.5 else s for s in strokes]


def _not_writing(lines: Lines, random: Generator) -> list[Points]:
    """Some is made of real writing, so that a real pen and a real rhythm prove nothing."""
    chance = random.random()
    if chance > 0.15:
        return doodle(random)
    strokes = _excerpt(lines, random)
    if chance < 0.05 and len(strokes) > 5:  # strewn about at any angle
        moves = random.normal(size=(len(strokes), 2, 2)) @ [1, 1j]
        room = between(0.5, 4, random)
        return [(s - s.mean()) * a + room * b for s, (a, b) in zip(strokes, moves, strict=True)]
    return [_shuffled(stroke, random) for stroke in strokes if len(stroke) > 40] or doodle(random)


def _shuffled(stroke: Points, random: Generator) -> Points:
    """The same spectrum of movement with random phases."""
    spectrum = np.fft.fft(np.diff(stroke))
    spectrum[1:] *= np.exp(2j * np.pi * random.random(len(spectrum) - 1))
    return np.asarray(stroke[0] + smoothed(np.fft.ifft(spectrum), 1).cumsum())


def _distorted(strokes: list[Points], random: Generator) -> list[Points]:
    aspect, slant, tilt = random.normal(0, [0.3, 0.22, 0.09])
    across, down = np.exp(aspect + 1j * tilt), (1j + slant) * np.exp(1j * tilt)
    return [across * stroke.real + down * stroke.imag for stroke in strokes]


def _recorded(strokes: list[Points], random: Generator) -> list[Points]:
    """On another device, by a trembling hand, or very coarsely."""
    ink = _as_ink(strokes)
    if random.random() < 0.6 and len(other := on_another_device(ink, random)):
        ink = other
    chance = random.random()
    if chance < 0.08:
        shake = between(0.01, 0.06, random) * noise(len(ink), between(2, 14, random), random)
        ink = replace(ink, xy=ink.xy + np.column_stack([shake.real, shake.imag]))
    elif chance < 0.12:
        pixel = 1 / random.uniform(4, 12)
        ink = replace(ink, xy=np.rint(ink.xy / pixel) * pixel)
    return _as_strokes(ink)
