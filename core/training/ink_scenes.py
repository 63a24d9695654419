"""Scenes for the ink reader to learn from: writing, doodles, or both, with each stroke's truth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from core.ink.frames import Points, Trace
from core.letter_height import Flags
from core.training.doodles import between, doodle, noise, smoothed
from core.training.ink_scripts import Lines, as_ink, as_strokes, beginning, excerpt, some_writing
from core.training.line_art import Family
from core.training.pen_augmentation import on_another_device
from core.training.pictograms import pictograms

# Which of a scene's parts are writing, and how often.
SCENES = {(1,): 0.39, (1, 1): 0.04, (0,): 0.41, (1, 0): 0.06, (0, 1): 0.05, (1, 0, 1): 0.03}
SCENES[0, 0] = 1 - sum(SCENES.values())
BEGUN = 0.1  # share of scenes, besides those, that are a line's first letters


def scene(lines: Lines, drawings: Sequence[Family], random: Generator) -> tuple[Trace, Flags]:
    """An upright path, and whether each of its strokes is writing."""
    if random.random() < BEGUN:
        ink = as_ink(_recorded(_distorted(beginning(lines, random), random), random))
        return Trace.of(ink.xy, ink.start), np.ones(ink.stroke_count, bool)
    kinds = list(SCENES)[random.choice(len(SCENES), p=list(SCENES.values()))]
    strokes: list[Points] = []
    written: list[bool] = []
    for writing in kinds:
        part = some_writing(lines, random) if writing else _not_writing(lines, drawings, random)
        if random.random() < (0.04 if writing else 0.25):  # a doodle has fewer points to begin with
            part = _denser(part, random)
        part = _recorded(_distorted(part, random), random)
        if not writing:
            size = between(0.7, 2, random) if random.random() < 0.4 else between(2, 25, random)
            part = [size * stroke for stroke in part]
        shift = _next_to(np.concatenate(strokes), np.concatenate(part), random) if strokes else 0
        strokes += [stroke + shift for stroke in part]
        written += [bool(writing)] * len(part)
    ink = as_ink(strokes)
    return Trace.of(ink.xy, ink.start), np.array(written)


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


def _not_writing(lines: Lines, drawings: Sequence[Family], random: Generator) -> list[Points]:
    """Some is made of real writing, so that a real pen and a real rhythm prove nothing."""
    chance = random.random()
    if chance > 0.09:
        return pictograms(drawings, random) if chance > 0.5 else doodle(random)
    strokes = excerpt(lines, random)
    if chance < 0.03 and len(strokes) > 5:  # strewn about at any angle
        moves = random.normal(size=(len(strokes), 2, 2)) @ [1, 1j]
        room = between(0.5, 4, random)
        return [(s - s.mean()) * a + room * b for s, (a, b) in zip(strokes, moves, strict=True)]
    return [_shuffled(stroke, random) for stroke in strokes if len(stroke) > 40] or doodle(random)


def _shuffled(stroke: Points, random: Generator) -> Points:
    """The same spectrum of movement with random phases."""
    spectrum = np.fft.fft(np.diff(stroke))
    spectrum[1:] *= np.exp(2j * np.pi * random.random(len(spectrum) - 1))
    return np.asarray(stroke[0] + smoothed(np.fft.ifft(spectrum), 1).cumsum())


def _denser(strokes: list[Points], random: Generator) -> list[Points]:
    """From a quick device, whose noise may be larger than the pen's advance from point to point."""
    times, shake = between(1.5, 6, random), between(0.002, 0.025, random) * random.integers(2)
    places = [np.linspace(0, len(s) - 1, int(times * len(s))) for s in strokes]
    dense = [np.interp(at, range(len(s)), s) for at, s in zip(places, strokes, strict=True)]
    return [s + shake * random.normal(size=2 * len(s)).view(np.complex128) for s in dense]


def _distorted(strokes: list[Points], random: Generator) -> list[Points]:
    aspect, slant, tilt = random.normal(0, [0.3, 0.22, 0.09])
    across, down = np.exp(aspect + 1j * tilt), (1j + slant) * np.exp(1j * tilt)
    return [across * stroke.real + down * stroke.imag for stroke in strokes]


def _recorded(strokes: list[Points], random: Generator) -> list[Points]:
    """On another device, by a trembling hand, or very coarsely."""
    ink = as_ink(strokes)
    if random.random() < 0.6 and len(other := on_another_device(ink, random)):
        ink = other
    chance = random.random()
    if chance < 0.08:
        shake = between(0.01, 0.06, random) * noise(len(ink), between(2, 14, random), random)
        ink = replace(ink, xy=ink.xy + np.column_stack([shake.real, shake.imag]))
    elif chance < 0.12:
        pixel = 1 / random.uniform(4, 12)
        ink = replace(ink, xy=np.rint(ink.xy / pixel) * pixel)
    return as_strokes(ink)
