"""Trains the ink reader: its network in torch, and batches of scenes that lie every way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from core.ink.frames import LOCAL, WHOLE, Trace
from core.ink.ink import Ink
from core.ink.network import DRAWING, REACH, WAYS, layer_shapes, scores_of
from core.ink.reader import MOST_ODDS
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.letter_height import Flags
from core.training.corpus import Item
from core.training.ink_scenes import scene
from core.training.line_art import families_in
from core.training.recipes import Recipe

LENGTH = 512  # frames in a row of a batch: about five scenes
BLANK = -100  # the label of a frame without ink, which the loss passes over
SHOWINGS = 7  # of a scene, on average: making one costs as much as learning from it twice
MOST_SCENES = 120_000  # about 1.5 GB
TURNING = 0.4  # its weight in the loss: which way is up is the easier question
RUNS = 1.0  # the weight of whole runs' loss beside that of single frames
FEWEST = 6  # frames in a run that can be judged: a letter or two
INVENTED = 0.05  # share of the lines; the demonstration's writers have to count as writing
INVENTED_LINES = 300


class Network(nn.ModuleDict):
    def __init__(self, *, width: int = 64) -> None:
        super().__init__({name: nn.Linear(*shape) for name, shape in layer_shapes(width).items()})

    def forward(self, frames: Tensor) -> Tensor:
        weights: dict[str, Tensor] = dict(self.named_parameters())
        if torch.is_autocast_enabled(device := frames.device.type):
            # Autocast would add the biases in full precision, and so double the time of a step.
            half = torch.get_autocast_dtype(device)
            frames, weights = frames.to(half), {name: w.to(half) for name, w in weights.items()}
        return torch.as_tensor(scores_of(frames, weights, torch, torch.relu))

    def loss(self, frames: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """The loss, and the share of frames that are right."""
        scores, labels = self(frames).float().flatten(0, 1), labels.flatten()
        right = (scores.detach().argmax(1) == labels).sum() / (labels != BLANK).sum()
        ways = labels.where(labels != DRAWING, BLANK)
        turning = functional.cross_entropy(scores[:, :WAYS], ways, ignore_index=BLANK)
        odds = scores[:, DRAWING] - scores[:, :WAYS].logsumexp(1)
        inked, drawn = (labels != BLANK).float(), (labels == DRAWING).float()
        telling = functional.binary_cross_entropy_with_logits(odds, drawn, inked) / inked.mean()
        return telling + RUNS * _run_loss(odds, labels) + TURNING * turning.nan_to_num(), right


def _run_loss(odds: Tensor, labels: Tensor) -> Tensor:
    """Of each run of writing or drawing as a whole, which is how the reader decides.

    Only the few runs near the limit have a say, so it dwells on the hard ones, however short.
    """
    kinds, runs, frames = labels.unique_consecutive(return_inverse=True, return_counts=True)
    sums = odds.new_zeros(len(kinds)).index_add(0, runs, odds.clamp(-MOST_ODDS, MOST_ODDS))
    drawn, judged = (kinds == DRAWING).float(), ((kinds != BLANK) & (frames >= FEWEST)).float()
    total = functional.binary_cross_entropy_with_logits(
        sums / (frames + FEWEST) * 2, drawn, judged, reduction="sum"
    )
    return total / judged.sum().clamp(min=1)


class InkReaderBatches:
    """Rows of scenes with blanks between them. A scene is made when it is first drawn."""

    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._items, self._recipe = items, recipe
        sizes = Counter(item.corpus for item in items)  # so that a small corpus's script counts
        self._bounds = np.cumsum([sizes[item.corpus] ** -0.7 for item in items])
        self._count = min(5 * recipe.steps * recipe.batch // SHOWINGS + 1, MOST_SCENES)
        self._drawings = families_in(recipe.drawings)
        self._scene = cache(self._made)

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """(batch, LENGTH + 2 * REACH, features) frames, and (batch, LENGTH) classes."""
        total = self._recipe.batch * (LENGTH + 2 * REACH)
        frames, labels = np.zeros((total, LOCAL + WHOLE), np.float32), np.full(total, BLANK)
        first = REACH
        while first < total:
            path, written = self._scene(int(random.integers(self._count)))
            way = int(random.integers(WAYS))
            points = (-path.points.conj() if way >= 4 else path.points) * 1j ** (way % 4)
            features = replace(path, points=points).features()[: total - first]
            rows = slice(first, first + len(features))
            frames[rows] = features
            labels[rows] = np.where(written, way, DRAWING).repeat(path.frames)[: len(features)]
            first = rows.stop + int(random.integers(REACH // 2, REACH + 1))
        shape = self._recipe.batch, LENGTH + 2 * REACH
        return frames.reshape(*shape, -1), labels.reshape(shape)[:, REACH:-REACH].copy()

    def _made(self, number: int) -> tuple[Trace, Flags]:
        random = np.random.default_rng([self._recipe.seed, number, 1])
        return scene(self._line, self._drawings, random)

    def _line(self, random: np.random.Generator) -> Ink:
        if random.random() < INVENTED:
            return _invented(int(random.integers(INVENTED_LINES)))
        row = np.searchsorted(self._bounds, random.random() * self._bounds[-1])
        return cast(Ink, self._items[row].load())


@cache
def _invented(number: int) -> Ink:
    """By none of the writers whom the tests and the demonstration use."""
    return synthetic_writer(10_000 + number).write(SENTENCES[number % len(SENTENCES)])
