"""Cuts ink into RHSs, as in the RHS paper's equation 3, and embeds them."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from torch import nn

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_WORD, Steps, normalise
from core.models.pen_network import PenNetwork
from core.models.runner import Runner
from core.sample import Sample
from core.windows import Windows

FEWEST_STEPS = 8
BATCH = 256


class PenRunner(Runner):
    name = "bilstm"
    media = ("ink",)
    network_type: ClassVar[type[nn.Module]] = PenNetwork
    network: Any  # has `dimensions`
    length = 96  # steps in an RHS; shorter ink makes one shorter RHS
    hop = 40  # steps from one evenly spaced RHS to the next, at most

    def steps(self, ink: Ink) -> Steps:
        return normalise(ink)

    def words(self, ink: Ink, steps: Steps) -> float:
        return len(steps) / STEPS_PER_WORD

    def embed(self, sample: Sample) -> Windows:
        assert isinstance(sample, Ink)
        steps = self.steps(sample)
        count = 1 + -(-max(len(steps) - self.length, 0) // self.hop)
        return self._embed(sample, steps, np.linspace(0, 1, count))

    def embed_at(self, sample: Sample, even: Windows, shares: NDArray[np.float64]) -> Windows:
        assert isinstance(sample, Ink)
        return self._embed(sample, self.steps(sample), shares)

    def _embed(self, ink: Ink, steps: Steps, shares: NDArray[np.float64]) -> Windows:
        length = min(self.length, len(steps))
        firsts = np.unique(np.rint(shares * (len(steps) - length)).astype(np.int64))
        if length < FEWEST_STEPS or not len(firsts):
            return Windows.none(self.network.dimensions)
        rows = firsts[:, None] + np.arange(length)
        embeddings = [
            self.compute.run(self.network, steps.moves[rows[first : first + BATCH]])
            for first in range(0, len(rows), BATCH)
        ]
        words = np.full(len(firsts), self.words(ink, steps) / len(firsts), np.float32)
        spans = steps.points[np.column_stack([firsts, firsts + length])]
        return Windows.on_ink(np.concatenate(embeddings), words, spans)
