"""Training batches as the two papers make them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError, SampleError
from core.ink.ink import Ink
from core.ink.rhs import page_moves, rhs_starts
from core.models.patches import Ribbon, ribbons_of
from core.scan.scan import Scan
from core.training.corpus import Item, by_page, by_writer
from core.training.recipes import Recipe
from core.training.workers import in_order

Batch = tuple[NDArray[np.float32], NDArray[np.int64]]


def _classes(items: Sequence[Item]) -> dict[str, int]:
    return {writer: number for number, writer in enumerate(by_writer(items))}


class RhsBatches:
    """The training set is sampled once, with the same number of RHSs from each page."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._recipe, classes = recipe, _classes(items)
        self.classes = self.real_classes = len(classes)
        random = np.random.default_rng(recipe.seed)
        pages, starts, labels, before = [], [], [], 0
        written = by_page(items)

        def read(page: int) -> NDArray[np.float32]:
            return page_moves([cast(Ink, item.load()) for item in written[page]], recipe.strokes)

        for page, moves in zip(written, in_order(read, range(len(written)), workers), strict=True):
            if len(moves) < recipe.length:
                continue
            firsts = rhs_starts(
                len(moves),
                length=recipe.length,
                count=recipe.per_page,
                sampling=recipe.sampling,
                random=random,
            )
            pages.append(moves)
            starts.append(before + firsts)
            labels.append(classes[page[0].writer])
            before += len(moves)
        if not pages:
            raise ModelError(f"No page holds the {recipe.length} steps of one RHS.")
        self._moves, self._starts = np.concatenate(pages), np.concatenate(starts)
        self._labels = np.repeat(labels, recipe.per_page)

    def draw(self, random: np.random.Generator) -> Batch:
        """(batch, length, 3) RHSs and their classes."""
        picks = random.integers(len(self._starts), size=self._recipe.batch)
        rows = self._starts[picks, None] + np.arange(self._recipe.length)
        return self._moves[rows], self._labels[picks]


def _ribbons(item: Item) -> list[Ribbon]:
    with suppress(SampleError):
        return ribbons_of(cast(Scan, item.load()))
    return []


class PatchBatches:
    """Random crops of images that keep their proportions."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._recipe, classes = recipe, _classes(items)
        self.classes = self.real_classes = len(classes)
        found = list(in_order(lambda n: _ribbons(items[n]), range(len(items)), workers))
        self._ribbons = [ribbon for ribbons in found for ribbon in ribbons]
        if not self._ribbons:
            raise ModelError("No handwriting was found in any of the scans.")
        self._labels = np.repeat([classes[item.writer] for item in items], list(map(len, found)))

    def draw(self, random: np.random.Generator) -> Batch:
        """(batch, streams, 113, 113) patches and their classes."""
        streams = self._recipe.streams
        picks = random.integers(len(self._ribbons), size=self._recipe.batch)
        windows = [
            ribbon.window(int(random.integers(ribbon.positions - ribbon.reach(streams))), streams)
            for ribbon in (self._ribbons[pick] for pick in picks)
        ]
        return np.stack(windows), self._labels[picks]
