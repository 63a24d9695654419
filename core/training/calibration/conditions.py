"""Changes to set-aside writing that stand for what the training data has too little of.

Calibration meets each on the query alone, where it must not pass for another writer, and on both
sides, where it must not pass for the same one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image

from core.ink.ink import Ink
from core.letter_height import letter_height
from core.sample import Medium
from core.scan.scan import Scan
from core.strips import Picture
from core.training.pen_augmentation import evenly_spaced, on_another_device, with_points_lost

Random = np.random.Generator
AS_WRITTEN = "as written"


@dataclass(frozen=True)
class Condition:
    """`change` takes a sample, a severity from 0 to 1, and a source of chance."""

    change: Callable[[Any, float, Random], Any]
    kind: Literal["plain", "drift", "fault", "script"]
    severities: tuple[float, float] = (0, 1)
    evident: bool = True  # of a fault: embeddings can tell it from an ordinary pen or scanner


def _rotation(degrees: float) -> Any:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def _on_another_day(ink: Ink, severity: float, random: Random) -> Ink:
    aspect, slant = random.normal(0, 0.08, 2)
    return on_another_device(ink.transformed(np.array([[np.exp(aspect), slant], [0, 1]])), random)


def _in_blocks(ink: Ink, severity: float, random: Random) -> Ink:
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


def _coarse(ink: Ink, severity: float, random: Random) -> Ink:
    """As a mouse or a web page records it: in whole pixels, with points missing."""
    pixel = (letter_height(ink.xy[ink.down], ink.start[ink.down]) or 1.0) / (22 - 14 * severity)
    ink = with_points_lost(ink, random)
    return replace(ink, xy=np.rint(ink.xy / pixel))


def _on_pages(change: Callable[[Picture, float, Random], Picture]) -> Callable[..., Scan]:
    """A change to a grey page, as one to a scan."""

    def changed(scan: Scan, severity: float, random: Random) -> Scan:
        greys = (p if p.ndim == 2 else cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) for p in scan.pages)
        pages = tuple(np.ascontiguousarray(change(p, severity, random)) for p in greys)
        if all(a.shape == b.shape[:2] for a, b in zip(pages, scan.pages, strict=True)):
            return Scan(pages, *scan.choices)
        # With its turn stated, a page that was mirrored on purpose is not put right again.
        return Scan(pages, turns=tuple(scan.turn_of(n) or 0 for n in range(len(pages))))

    return changed


@_on_pages
def _with_another_pen(page: Picture, severity: float, random: Random) -> Picture:
    thicker = cv2.erode(page, np.ones((2, 2), np.uint8))
    changed = thicker if random.random() < 0.5 else cv2.GaussianBlur(page, (0, 0), 0.9)
    return cv2.resize(changed, None, fx=float(np.exp(random.normal(0, 0.08))), fy=1)


@_on_pages
def _blurred(page: Picture, severity: float, random: Random) -> Picture:
    return cv2.GaussianBlur(page, (0, 0), 1.6 + 2.2 * severity)


@_on_pages
def _thickened(page: Picture, severity: float, random: Random) -> Picture:
    return cv2.erode(page, np.ones((3 + round(4 * severity),) * 2, np.uint8))


@_on_pages
def _thresholded(page: Picture, severity: float, random: Random) -> Picture:
    """Black and white, with the paler ink lost."""
    ink = page[page <= np.median(page) - 0.3 * (np.median(page) - page.min())]
    return (255 * (page > np.quantile(ink, 0.5 - 0.35 * severity))).astype(np.uint8)


@_on_pages
def _dithered(page: Picture, severity: float, random: Random) -> Picture:
    pale = 255 - (0.9 - 0.3 * severity) * np.maximum(np.median(page) - page, 0)
    return np.asarray(Image.fromarray(pale.astype(np.uint8)).convert("1").convert("L"))


@_on_pages
def _leaning(page: Picture, severity: float, random: Random) -> Picture:
    """Mirrored, and slanted further than anyone writes."""
    height, width = page.shape
    matrix, size = np.array([[-1.0, 1, width], [0, 1, 0]]), (width + height, height)
    return cv2.warpAffine(page, matrix, size, borderValue=[float(np.median(page))])


@_on_pages
def _narrowed(page: Picture, severity: float, random: Random) -> Picture:
    return cv2.resize(page[::-1], None, fx=0.5, fy=1)


UNCHANGED = Condition(lambda sample, *_: sample, "plain")
CONDITIONS: dict[Medium, dict[str, Condition]] = {
    "ink": {
        AS_WRITTEN: UNCHANGED,
        "another day": Condition(_on_another_day, "drift"),
        "evenly spaced": Condition(lambda ink, _, random: evenly_spaced(ink, random), "fault"),
        "coarse": Condition(_coarse, "fault"),
        "turned": Condition(
            lambda ink, *_: ink.transformed(_rotation(-55) * [[-1], [1]]), "script"
        ),
        "in blocks": Condition(_in_blocks, "script"),
    },
    "scan": {
        AS_WRITTEN: UNCHANGED,
        "another pen": Condition(_with_another_pen, "drift"),
        "soft": Condition(_blurred, "fault", (0, 0.4), evident=False),
        "blurred": Condition(_blurred, "fault", (0.6, 1)),
        "thick": Condition(_thickened, "fault", (0, 0.3), evident=False),
        "blotted": Condition(_thickened, "fault", (0.5, 1)),
        "thresholded": Condition(_thresholded, "fault"),
        "dithered": Condition(_dithered, "fault", evident=False),
        "leaning": Condition(_leaning, "script"),
        "narrowed": Condition(_narrowed, "script"),
    },
}
