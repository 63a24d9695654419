"""Training batches of patches, cut from scanned lines and from pen ink drawn with varied pens."""

from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.ink.ink import Ink
from core.ink.render import Pen, Trail, draw, lay_out
from core.models.page_reader import find_lines
from core.sample import Sample
from core.strips import FINE, LETTER_PIXELS, STRIP_HEIGHT, UNIT, Picture, shrunk
from core.training.corpus import Item, classes_of
from core.training.image_augmentation import another_day, through_another_scanner, with_another_pen
from core.training.recipes import Recipe
from core.training.workers import in_order

WIDTHS = (96, 128, 128, 160)  # pixels
SCANNED_SHARE = 0.6  # the CNN is all that scans have, and only a second opinion on ink
VIRTUAL_WRITERS = 4  # as it is, and mirrored either way or both
SPARE_ROWS = 12  # kept around a scanned line, for patches that are moved or made smaller


class ImageBatches:
    """Random patches. In each medium, writers are drawn by the square root of what they wrote."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._recipe = recipe
        labels = classes_of(items)
        self.real_classes = int(labels.max()) + 1
        self.classes = self.real_classes * VIRTUAL_WRITERS
        found = list(in_order(lambda n: _lines_of(items[n].load()), range(len(items)), workers))
        self._lines = [line for lines in found for line in lines]
        self._labels = np.repeat(labels, [len(lines) for lines in found])
        sizes = np.array([_length(line) for line in self._lines])
        chances = sizes / np.sqrt(np.bincount(self._labels, sizes))[self._labels]
        inked = np.array([isinstance(line, Trail) for line in self._lines])
        for medium, share in ((inked, 1 - SCANNED_SHARE), (~inked, SCANNED_SHARE)):
            chances[medium] *= share / (chances[medium].sum() or 1)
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

    def _patch(
        self, line: Trail | Picture, width: int, random: np.random.Generator
    ) -> NDArray[np.float32]:
        augment, size = self._recipe.augment, (FINE * STRIP_HEIGHT, FINE * width)
        matrix = another_day(random) if augment else np.eye(2)
        half = width / LETTER_PIXELS / 2
        along = random.uniform(0.8 * half, max(_length(line) - 0.8 * half, 0.8 * half))
        centre = np.array([along, random.normal(0, 0.1) * augment])  # letter heights
        if isinstance(line, Trail):
            near = np.flatnonzero(np.abs(line.xy[:, 0] - along) < 1.3 * half + 1)
            start = line.start[near] | (np.diff(near, prepend=-2) > 1)
            xy = (line.xy[near] - centre) @ matrix.T + (half, 0)
            pen = Pen(int(random.integers(2, 4)), max(random.uniform(-0.5, 0.6), 0))
            fine = draw(xy, start, size, pen if augment else Pen())
        else:
            source = centre * UNIT + (0, (len(line) - 1) / 2)
            shift = (np.array(size[::-1]) - 1) / 2 - matrix @ source
            fine = cv2.warpAffine(line, np.column_stack([matrix, shift]), size[::-1])
        if not augment:
            return (shrunk(fine) / 255).astype(np.float32)
        return through_another_scanner(with_another_pen(fine, random), random)


def _lines_of(sample: Sample) -> list[Trail | Picture]:
    if isinstance(sample, Ink):
        return [trail] if (trail := lay_out(sample)) else []
    with suppress(SampleError):
        return [line.fine for line in find_lines(sample, rows=STRIP_HEIGHT + SPARE_ROWS)]
    return []


def _length(line: Trail | Picture) -> float:
    """In letter heights."""
    return line.length if isinstance(line, Trail) else line.shape[1] / UNIT
