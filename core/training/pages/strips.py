"""What the strip reader learns from: windows of handwriting, print and doodles, worn alike."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from core.models.strip_network import StripNetwork
from core.scan.closer import WINDOW, Shows, flipped
from core.scan.strokes import above
from core.strips import STRIP_HEIGHT, Picture
from core.training.corpus import Item
from core.training.pages.batches import stock_of
from core.training.pages.pieces import Piece, Random
from core.training.recipes import Recipe

SHARES = (0.29, 0.29, 0.06, 0.1, 0.2, 0.06)  # of the windows, for each of Shows
# Most hands lean forward. They are sheared back by that much, so that slant tells next to nothing.
SLANT = 0.15, 0.25  # the mean and the deviation
WORN = 0.45  # share of the windows
SMOOTHING = 0.02  # bounds what one window can claim


class LearningStripNetwork(StripNetwork):
    def loss(self, windows: Tensor, shows: Tensor) -> tuple[Tensor, Tensor]:
        """The loss and the accuracy."""
        logits = self(windows).float()
        loss = functional.cross_entropy(logits, shows, label_smoothing=SMOOTHING)
        return loss, torch.mean((logits.argmax(dim=1) == shows).float())


class StripBatches:
    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._stock, self._batch = stock_of(items, recipe, workers), recipe.batch

    def draw(self, random: Random) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Windows, and what each shows."""
        stock, windows = self._stock, []
        shown = random.choice(len(Shows), self._batch, p=SHARES)
        hands = random.choice(
            len(stock.hands), self._batch, p=np.divide(stock.shares, sum(stock.shares))
        )
        for shows, hand in zip(shown.tolist(), hands, strict=True):
            pieces, slant, flips = stock.hands[hand], random.normal(*SLANT), shows
            if shows == Shows.PRINT:
                pieces = stock.fonts[random.integers(len(stock.fonts))]
                slant, flips = random.normal(0, 0.05), random.choice([0, 0, 0, 1, 3])
            elif shows == Shows.OTHER:
                pieces = stock.row_doodles if random.random() < 0.5 else stock.doodles
                flips = random.integers(4)
            window = _window(pieces[random.integers(len(pieces))], slant, random)
            windows.append(flipped(window, flips))
        return np.stack(windows)[:, None] / np.float32(255), shown


def _window(piece: Piece, slant: float, random: Random) -> Picture:
    scale = math.exp(random.normal(-0.03, 0.17))
    across = scale * math.exp(random.normal(0, 0.1))
    (first, _), (_, last) = piece.words[[0, -1]]
    span = int(WINDOW / across) + 16
    left = random.integers(first, max(last - span, first) + 1)
    source = cv2.copyMakeBorder(piece.darkness[:, left : left + span], 4, 4, 4, 4, 0)
    if random.random() < WORN:
        source = _worn(source, random)
    linear = np.array([[across, scale * slant], [random.normal(0, 0.015), scale]])
    centre = source.shape[1] / 2, piece.middle + 4 + random.normal(0, 1.5)
    shift = np.array([WINDOW, STRIP_HEIGHT]) / 2 - linear @ centre
    window = cv2.warpAffine(source, np.column_stack([linear, shift]), (WINDOW, STRIP_HEIGHT))
    return cv2.convertScaleAbs(window, alpha=random.uniform(220, 320) / max(window.max(), 60))


def _worn(darkness: Picture, random: Random) -> Picture:
    """As a blurred, blotted, coarse or faxed copy is once its page is cleaned."""
    if random.random() < 0.3:
        darkness = cv2.dilate(darkness, np.ones(random.integers(2, 4, 2), np.uint8))
    factor = random.uniform(0.45, 1) if random.random() < 0.5 else 1
    small = cv2.resize(darkness, None, fx=factor, fy=factor)
    small = cv2.GaussianBlur(small, (0, 0), factor * random.uniform(0.4, 2))
    grain = random.standard_normal(small.shape, np.float32)
    tones = small / np.float32(max(small.max(), 1)) * (1 + random.uniform(0, 0.2) * grain)
    if random.random() < 0.4:
        tones = above(tones, random.uniform(0.2, 0.6))
    else:
        floor = random.uniform(0.08, 0.3)
        tones = 255 * np.maximum(tones - floor, 0) / (random.uniform(0.7, 1) - floor)
    return cv2.resize(cv2.convertScaleAbs(tones), darkness.shape[::-1])
