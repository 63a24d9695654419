"""Stand-ins for scripts, devices and days that the training data lacks.

In a condition that the encoder never saw, everyone's writing looks more alike, as it does in an
unfamiliar script. Calibration learns from these when not to trust a high score.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from core.ink.ink import Ink
from core.letter_height import letter_height
from core.sample import Medium
from core.scan.scan import Scan
from core.training.pen_augmentation import on_another_device

Random = np.random.Generator
AS_WRITTEN = "as written"


@dataclass(frozen=True)
class Condition:
    change: Callable[[Any, Random], Any]
    weight: float  # its share of the trials
    later_only: bool = False  # the enrolment stays as it is, and one writer's queries change alike


def _rotation(degrees: float) -> Any:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def _on_another_day(ink: Ink, random: Random) -> Ink:
    aspect, slant = random.normal(0, 0.08, 2)
    return on_another_device(ink.transformed(np.array([[np.exp(aspect), slant], [0, 1]])), random)


def _in_blocks(ink: Ink, random: Random) -> Ink:
    """Strokes broken up, turned and stacked eight to a square, like characters."""
    ink = ink[ink.down]
    height = letter_height(ink.xy, ink.start) or 1.0
    path = np.cumsum(np.r_[0, np.hypot(*np.diff(ink.xy, axis=0).T)] * ~ink.start)
    start = ink.start | (np.diff(path // (3.5 * height), prepend=0) > 0)
    strokes = []
    for number, stroke in enumerate(replace(ink, start=start).strokes()):
        place = np.array([3.2 * (number // 8) + random.uniform(0, 1.5), 0.25 * (number % 8)])
        turn = _rotation(random.choice([0, 0, -90, -45]))
        strokes.append((stroke - stroke.mean(axis=0)) @ turn.T + height * place)
    return Ink.from_strokes(strokes)


def _at_even_pace(ink: Ink, random: Random) -> Ink:
    """As programs store ink that keep the shape and drop the timing."""
    spacing = 0.25 * (letter_height(ink.xy[ink.down], ink.start[ink.down]) or 1.0)
    strokes = []
    for stroke in ink.strokes():
        path = np.cumsum(np.r_[0, np.hypot(*np.diff(stroke, axis=0).T)])
        marks = np.linspace(0, path[-1], min(2 + int(path[-1] / spacing), 4 * len(stroke)))
        strokes.append(np.column_stack([np.interp(marks, path, axis) for axis in stroke.T]))
    return Ink.from_strokes(strokes)


def _on_pages(change: Callable[[Any, Random], Any]) -> Callable[[Scan, Random], Scan]:
    return lambda scan, random: Scan(
        tuple(np.ascontiguousarray(change(p, random)) for p in scan.pages)
    )


def _with_another_pen(page: Any, random: Random) -> Any:
    thicker = cv2.erode(page, np.ones((2, 2), np.uint8))
    changed = thicker if random.random() < 0.5 else cv2.GaussianBlur(page, (0, 0), 0.9)
    return cv2.resize(changed, None, fx=float(np.exp(random.normal(0, 0.08))), fy=1)


def _leaning(page: Any, random: Random) -> Any:
    """Mirrored, and slanted further than anyone writes."""
    height, width = page.shape[:2]
    matrix, size = np.array([[-1.0, 1, width], [0, 1, 0]]), (width + height, height)
    return cv2.warpAffine(page, matrix, size, borderValue=[float(np.median(page))] * 3)


CONDITIONS: dict[Medium, dict[str, Condition]] = {
    "ink": {
        AS_WRITTEN: Condition(lambda ink, _: ink, 3),
        "another day": Condition(_on_another_day, 2, later_only=True),
        "turned": Condition(lambda ink, _: ink.transformed(_rotation(-55) * [[-1], [1]]), 1),
        "in blocks": Condition(_in_blocks, 1.5),
        "even pace": Condition(_at_even_pace, 1),
    },
    "scan": {
        AS_WRITTEN: Condition(lambda scan, _: scan, 3),
        "another pen": Condition(_on_pages(_with_another_pen), 2, later_only=True),
        "leaning": Condition(_on_pages(_leaning), 1),
        "narrowed": Condition(
            _on_pages(lambda page, _: cv2.resize(page[::-1], None, fx=0.5, fy=1)), 1
        ),
    },
}
