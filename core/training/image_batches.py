"""Training batches of patches, cut from scanned lines and from pen ink drawn with varied pens."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.ink.ink import Ink
from core.ink.render import Pen, Trail, draw, lay_out
from core.models.page_reader import find_lines
from core.scan.scan import Scan
from core.strips import FINE, LETTER_PIXELS, STRIP_HEIGHT, UNIT, Picture, shrunk
from core.training.calibration.conditions import CONDITIONS
from core.training.corpus import Item, classes_of
from core.training.image_augmentation import another_day, through_another_scanner, with_another_pen
from core.training.recipes import Recipe
from core.training.workers import in_order

WIDTHS = (96, 128, 128, 160)  # pixels
# The CNN is all that scans have, and only a second opinion on ink. A poor page also changes what
# the page reader makes of it, which no change to a strip imitates. Few scans run leftward.
SHARES = {"scan": 0.45, "poor scan": 0.13, "ink": 0.24, "leftward ink": 0.18}
FAULTS = [condition for condition in CONDITIONS["scan"].values() if condition.kind == "fault"]
SPOILT = 0.5  # share of scans that are read a second time, with a fault
VIRTUAL_WRITERS = 4  # as it is, and mirrored either way or both
SPARE_ROWS = 16  # kept around a scanned line, for patches that are moved or made smaller


@dataclass(frozen=True, eq=False)
class _Line:
    writing: Trail | Picture
    kind: str  # one of SHARES

    @property
    def length(self) -> float:
        """In letter heights."""
        writing = self.writing
        return writing.length if isinstance(writing, Trail) else writing.shape[1] / UNIT


class ImageBatches:
    """Random patches. In each kind, writers are drawn by the square root of what they wrote."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._recipe = recipe
        labels = classes_of(items)
        self.real_classes = int(labels.max()) + 1
        self.classes = self.real_classes * VIRTUAL_WRITERS
        found = list(in_order(lambda n: _lines_of(items[n], n, recipe), range(len(items)), workers))
        self._lines = [line for lines in found for line in lines]
        self._labels = np.repeat(labels, [len(lines) for lines in found])
        chances = np.array([line.length for line in self._lines])
        for kind, share in SHARES.items():
            chosen = np.array([line.kind == kind for line in self._lines])
            sizes, writers = chances[chosen], self._labels[chosen]
            weights = sizes / np.sqrt(np.bincount(writers, sizes))[writers]
            chances[chosen] = share * weights / (weights.sum() or 1)
        self._chances = chances / chances.sum()

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """(batch, 1, height, width) patches and their classes."""
        width = int(random.choice(WIDTHS))
        picks = random.choice(len(self._lines), self._recipe.batch, p=self._chances)
        patches = np.stack([self._patch(self._lines[pick], width, random) for pick in picks])
        virtual = random.random(len(picks)) < self._recipe.guises
        variants = random.integers(1, VIRTUAL_WRITERS, len(picks)) * virtual
        for axis, mirrored in ((1, variants % 2 == 1), (2, variants > 1)):
            patches[mirrored] = np.flip(patches[mirrored], axis)
        return patches[:, None], self._labels[picks] + self.real_classes * variants

    def _patch(self, line: _Line, width: int, random: np.random.Generator) -> NDArray[np.float32]:
        augment, size = self._recipe.augment, (FINE * STRIP_HEIGHT, FINE * width)
        matrix = another_day(random) if augment else np.eye(2)
        half, writing = width / LETTER_PIXELS / 2, line.writing
        along = random.uniform(0.8 * half, max(line.length - 0.8 * half, 0.8 * half))
        centre = np.array([along, random.normal(0, 0.15) * augment])  # letter heights
        if isinstance(writing, Trail):
            near = np.flatnonzero(np.abs(writing.xy[:, 0] - along) < half / matrix[0, 0] + 1)
            start = writing.start[near] | (np.diff(near, prepend=-2) > 1)
            xy = (writing.xy[near] - centre) @ matrix.T + (half, 0)
            pen = Pen(int(random.integers(2, 4)), max(random.uniform(-0.5, 0.6), 0))
            fine = draw(xy, start, size, pen if augment else Pen())
        else:
            source = centre * UNIT + (0, (len(writing) - 1) / 2)
            shift = (np.array(size[::-1]) - 1) / 2 - matrix @ source
            fine = cv2.warpAffine(writing, np.column_stack([matrix, shift]), size[::-1])
        if not augment or line.kind == "poor scan":
            return (shrunk(fine) / 255).astype(np.float32)
        return through_another_scanner(with_another_pen(fine, random), random)


def _lines_of(item: Item, number: int, recipe: Recipe) -> list[_Line]:
    sample, random = item.load(), np.random.default_rng([recipe.seed, number])
    if isinstance(sample, Ink):
        trail = lay_out(sample)
        return [_Line(trail, "leftward ink" if trail.leftward else "ink")] if trail else []
    lines = _scanned(sample, "scan")
    if recipe.augment and random.random() < SPOILT:
        fault = FAULTS[random.integers(len(FAULTS))]
        poor = fault.change(sample, random.uniform(*fault.severities), random)
        lines += _scanned(poor, "poor scan")
    return lines


def _scanned(scan: Scan, kind: str) -> list[_Line]:
    with suppress(SampleError):
        return [_Line(line.fine, kind) for line in find_lines(scan, rows=STRIP_HEIGHT + SPARE_ROWS)]
    return []
