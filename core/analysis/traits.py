"""Traits of handwriting that people have words for, measured line by line.

They describe writing. No verdict uses them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from core.analysis.lettering import INKED, Lettering, lettering_of
from core.ink.ink import Ink
from core.ink.render import Trail
from core.sample import Sample
from core.scan.strokes import above, places
from core.strips import UNIT, Floats

CAVEAT = "These traits describe the writing. They do not decide who wrote it."
OUTLYING = 0.05  # share of the lines that a range leaves out at each end, once there are 20
EXTREMES = 0.015  # share of a line's ink that may lie above its tall letters, or below its tails
CURVE_STEP = 0.12  # x-heights along an outline
CURVE_RADII = (0.22, 1.5)  # x-heights; tighter is a corner or a stroke's end, wider is straight
LONGEST_LIFT_MS = 1000.0  # a longer one is a pause for thought, or the way to the next line


@dataclass(frozen=True)
class Trait:
    name: str
    meaning: str
    ends: tuple[str, str]  # what low and high values are called
    form: str  # of a value in words, where `size` is without its sign and `side` tells it
    usual: tuple[float, float]  # about nine in ten lines of the English training corpora lie within

    def scale(self, shown: Iterable["Range | None"]) -> tuple[float, float]:
        """The ends of an axis. By the `shown` ranges alone, any one hand would fill it."""
        ends = [*self.usual, *(end for each in shown if each for end in (each.low, each.high))]
        return min(ends), max(ends)

    def text(self, value: float) -> str:
        side = "" if abs(value) < 0.5 else " right" if value > 0 else " left"
        return self.form.format(size=abs(value), side=side)


@dataclass(frozen=True)
class Range:
    """Where the lines of some writing fall on one trait. One line gives a single point."""

    low: float
    middle: float
    high: float


Ranges = dict[Trait, Range]


def _slant(line: Lettering) -> float:
    return float(np.degrees(np.arctan(line.lean)))


def _height(line: Lettering) -> float:
    top, bottom = np.quantile(places(above(line.upright, INKED))[1], [EXTREMES, 1 - EXTREMES])
    return float((bottom - top + 1 - line.pen / 2) / line.x_height)


def _width(line: Lettering) -> float:
    return line.pitch() / line.x_height


def _spacing(line: Lettering) -> float:
    gaps = line.word_gaps()
    return float((np.median(np.diff(gaps)) + line.pen) / line.x_height) if len(gaps) else np.nan


def _joining(line: Lettering) -> float:
    marks = cv2.connectedComponents(above(line.upright, INKED))[1]
    first, second = marks[(line.top + line.base) // 2, line.neighbours()].T
    return float(np.mean(first == second)) if len(first) else np.nan


def _roundness(line: Lettering) -> float:
    step, turns = CURVE_STEP * line.x_height, [np.empty(0)]
    for outline in cv2.findContours(
        above(line.upright, INKED), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )[0]:
        path = outline[:, 0, 0] + 1j * outline[:, 0, 1]
        along = np.cumsum(np.abs(path - np.roll(path, 1)))
        if along[-1] >= 12 * step:  # less is a dot
            even = np.interp(np.arange(0, along[-1], step), along, path)
            chords = np.roll(even, -2) - even
            turns.append(np.abs(np.angle(chords * np.roll(chords, 2).conj())))
    curvature = np.concatenate(turns) / (2 * CURVE_STEP)
    # Chords reach round a corner from two steps away, which must not pass for a curve.
    tightest = np.max([np.roll(curvature, shift) for shift in range(-2, 3)], axis=0)
    curved = (tightest < 1 / CURVE_RADII[0]) & (curvature > 1 / CURVE_RADII[1])
    return float(curved.mean()) if len(curved) else np.nan


def _times_ms(trail: Trail, ink: Ink) -> tuple[float, float]:
    """How long the pen touched and how long it was lifted; NaN without a clock."""
    if ink.time_ms is None:
        return np.nan, np.nan
    gaps, lifts = np.diff(ink.time_ms[trail.points]).clip(0), trail.start[1:]
    touching, lifted = (gaps[each & (gaps <= LONGEST_LIFT_MS)].sum() for each in (~lifts, lifts))
    return (float(touching), float(lifted)) if touching else (np.nan, np.nan)


def _speed(line: Lettering, trail: Trail, ink: Ink) -> float:
    length = np.hypot(*np.diff(trail.xy, axis=0).T)[~trail.start[1:]].sum() * UNIT / line.x_height
    return float(1000 * length / _times_ms(trail, ink)[0])


def _pressure(line: Lettering, trail: Trail, ink: Ink) -> float:
    """A mouse or a finger gives one value throughout, which says nothing."""
    pressure = ink.channels.get("pressure", np.zeros(len(ink)))[trail.points]
    return float(pressure.mean()) if np.ptp(pressure) > 0 else np.nan


def _air(line: Lettering, trail: Trail, ink: Ink) -> float:
    """Some files count time only while the pen touches, so that no lift takes any."""
    touching, lifted = _times_ms(trail, ink)
    tick = touching / max((~trail.start).sum(), 1)
    lifts = trail.start[1:].sum()
    return lifted / (touching + lifted) if not lifts or lifted > 1.5 * tick * lifts else np.nan


_OF_SHAPE: dict[Trait, Callable[[Lettering], float]] = {
    Trait(
        "Slant",
        "How far the downstrokes lean from upright.",
        ("leans left", "leans right"),
        "{size:.0f}°{side}",
        (-13, 40),
    ): _slant,
    Trait(
        "Tall letters",
        "From the top of an l to the tail of a g, in heights of a small letter such as x.",
        ("short", "tall"),
        "{size:.1f} ×",
        (1.5, 4.5),
    ): _height,
    Trait(
        "Letter width",
        "From one stroke to the next within a word, in heights of a small letter.",
        ("narrow", "wide"),
        "{size:.2f} ×",
        (0.45, 1.2),
    ): _width,
    Trait(
        "Word spacing",
        "The usual gap between words, in heights of a small letter.",
        ("close", "far apart"),
        "{size:.1f} ×",
        (1, 4.4),
    ): _spacing,
    Trait(
        "Joining",
        "The share of neighbouring strokes within a word that are connected by ink.",
        ("separate", "joined up"),
        "{size:.0%}",
        (0.4, 1),
    ): _joining,
    Trait(
        "Roundness",
        "The share of the line that curves, and is neither straight nor a corner.",
        ("angular", "round"),
        "{size:.0%}",
        (0.18, 0.43),
    ): _roundness,
}
_OF_MOVEMENT: dict[Trait, Callable[[Lettering, Trail, Ink], float]] = {
    Trait(
        "Speed",
        "How far the touching pen travels in a second, in heights of a small letter.",
        ("slow", "quick"),
        "{size:.1f} ×/s",
        (6.5, 13),
    ): _speed,
    Trait(
        "Pressure",
        "The mean pressure, as a share of the most that the pen reports. Pens differ.",
        ("light", "heavy"),
        "{size:.0%}",
        (0, 1),  # they have none, so this is the pen's whole scale
    ): _pressure,
    Trait(
        "Time in the air",
        "The share of the time for which the pen is lifted, without pauses of over a second.",
        ("little", "much"),
        "{size:.0%}",
        (0.15, 0.47),
    ): _air,
}
TRAITS = (*_OF_SHAPE, *_OF_MOVEMENT)


def measure(*samples: Sample) -> Floats:
    """(lines, traits) in the order of TRAITS; NaN where a line does not show a trait."""
    rows = []
    for sample in samples:
        for line in lettering_of(sample):
            row = [of(line) for of in _OF_SHAPE.values()]
            if isinstance(sample, Ink) and isinstance(line.source, Trail):
                row += [of(line, line.source, sample) for of in _OF_MOVEMENT.values()]
            rows.append(row + [np.nan] * (len(TRAITS) - len(row)))
    return np.array(rows, np.float64).reshape(-1, len(TRAITS))


def ranges(measured: Floats) -> Ranges:
    """For each trait that some of the measured lines show, where they fall."""
    found = {}
    for trait, column in zip(TRAITS, measured.T, strict=True):
        if len(values := column[np.isfinite(column)]):
            values, outlying = np.sort(values), int(OUTLYING * len(values))
            low, high = values[[outlying, -1 - outlying]].tolist()
            found[trait] = Range(low, float(np.median(values)), high)
    return found
