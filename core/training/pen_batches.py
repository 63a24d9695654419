"""Training batches of normalised RHSs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_HEIGHT, normalise
from core.training.corpus import Item
from core.training.pen_augmentation import (
    GUISES,
    as_other_writers,
    on_another_day,
    on_another_device,
)
from core.training.recipes import Recipe

RECORDINGS = 8  # versions of each sample; the first two stay on their own device
LENGTHS = (64, 96, 96, 128)


class PenBatches:
    """Random RHSs, with writers drawn by the square root of how much they wrote."""

    def __init__(self, items: Sequence[Item], recipe: Recipe) -> None:
        self._recipe = recipe
        loaded = [(item.writer, item.load()) for item in items]
        self._inks = [ink for _, ink in loaded if isinstance(ink, Ink)]
        names = [writer for writer, ink in loaded if isinstance(ink, Ink)]
        writers, self._labels = np.unique(names, return_inverse=True)
        self._writers = len(writers)
        self.classes = self._writers * GUISES
        self._recordings: dict[tuple[int, int], NDArray[np.float16]] = {}
        sizes = np.array([len(self._moves(index, 0)) for index in range(len(self._inks))])
        weights = sizes / np.sqrt(np.bincount(self._labels, sizes) + 1)[self._labels]
        self._chances = weights / weights.sum()

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """(batch, steps, 3) RHSs and their classes."""
        size, length = self._recipe.batch, random.choice(LENGTHS)
        picks = random.choice(len(self._inks), size, p=self._chances)
        recordings = random.integers(RECORDINGS if self._recipe.augment else 1, size=size)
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
        guises = random.integers(1, GUISES, size) * (random.random(size) < self._recipe.guises)
        return as_other_writers(rhs, guises), self._labels[picks] + self._writers * guises

    def _moves(self, index: int, recording: int) -> NDArray[np.float16]:
        if (index, recording) not in self._recordings:
            random = np.random.default_rng([self._recipe.seed, index, recording])
            ink = self._inks[index]
            if recording > 1:
                ink = on_another_device(ink, random)
            density = STEPS_PER_HEIGHT * np.exp(random.normal(0, 0.07 if recording else 0))
            moves = normalise(ink, density=density).moves
            self._recordings[index, recording] = moves.astype(np.float16)
        return self._recordings[index, recording]
