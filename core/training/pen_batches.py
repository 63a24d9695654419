"""Training batches of normalised RHSs."""

from collections.abc import Sequence
from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_HEIGHT, normalise
from core.models.pen_runner import PenRunner
from core.training.corpus import Item, classes_of
from core.training.pen_augmentation import (
    VIRTUAL_WRITERS,
    as_virtual_writers,
    on_another_day,
    on_another_device,
)
from core.training.recipes import Recipe
from core.training.workers import in_order

RECORDINGS, OWN_DEVICE = 8, 3  # versions of each sample, and how many stay on its own device
VARIANTS = 3  # kinds of virtual writer in one batch: the softmax costs by its classes
RATE_SPREAD = 0.12
FREQUENCY = 0.75  # a writer is drawn by this power of how much they wrote


class PenBatches:
    """Random RHSs. Recordings are made when first drawn, or all at once by `workers`."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._recipe, self._recordings = recipe, RECORDINGS if recipe.augment else 1
        self._inks = [cast(Ink, item.load()) for item in items]
        self._labels = classes_of(items)
        self.real_classes = int(self._labels.max()) + 1
        self.classes = self.real_classes * VIRTUAL_WRITERS
        self._moves = cache(self._recorded)
        if workers:
            made = list(in_order(self._all_recorded, range(len(self._inks)), workers))
            self._moves = cache(lambda index, recording: made[index][recording])
        sizes = np.array([len(self._moves(index, 0)) for index in range(len(self._inks))])
        weights = sizes * (np.bincount(self._labels, sizes) + 1)[self._labels] ** (FREQUENCY - 1)
        self._chances = weights / weights.sum()

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """(batch, steps, 3) RHSs and their classes."""
        size, length = self._recipe.batch, PenRunner.length
        picks = random.choice(len(self._inks), size, p=self._chances)
        recordings = random.integers(self._recordings, size=size)
        rhs = np.empty((size, length, 3), np.float32)
        for row, (index, recording, place) in enumerate(
            zip(picks.tolist(), recordings.tolist(), random.random(size).tolist(), strict=True)
        ):
            moves = self._moves(index, recording)
            first = int(place * max(len(moves) - length + 1, 1))
            piece = moves[first : first + length]
            rhs[row] = piece if len(piece) == length else np.resize(piece, (length, 3))
        if self._recipe.augment:
            rhs = on_another_day(rhs, random)
        kinds = 1 + random.choice(VIRTUAL_WRITERS - 1, VARIANTS, replace=False)
        variants = random.choice(kinds, size) * (random.random(size) < self._recipe.guises)
        return as_virtual_writers(rhs, variants), self._labels[picks] + self.real_classes * variants

    def _all_recorded(self, index: int) -> list[NDArray[np.float16]]:
        return [self._recorded(index, recording) for recording in range(self._recordings)]

    def _recorded(self, index: int, recording: int) -> NDArray[np.float16]:
        random = np.random.default_rng([self._recipe.seed, index, recording])
        ink = self._inks[index]
        if recording >= OWN_DEVICE:
            ink = on_another_device(ink, random)
        density = STEPS_PER_HEIGHT * np.exp(random.normal(0, RATE_SPREAD if recording else 0))
        return normalise(ink, density=density).moves.astype(np.float16)
