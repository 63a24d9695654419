"""Cuts ink into RHSs, as in the RHS paper's equation 3, and embeds them."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from torch import nn

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_HEIGHT, STEPS_PER_WORD, Steps, normalise
from core.models.pen_network import PenNetwork
from core.models.runner import Runner
from core.sample import Sample
from core.windows import Windows

FEWEST_STEPS = 8
BATCH = 256
ROWS = 4  # a batch is a multiple of this: each new shape costs as much as two lines to compile
# Letter height, which sets the rate, is only known roughly. Ink is therefore read at three rates.
RATES = (1.0, 0.78, 1.28)


class PenRunner(Runner):
    name = "bilstm"
    media = ("ink",)
    network_type: ClassVar[type[nn.Module]] = PenNetwork
    length = 64  # steps in an RHS; shorter ink makes shorter RHSs
    hop = 52  # steps from one evenly spaced RHS to the next, at most

    def views(self, ink: Ink) -> Iterator[Steps]:
        """The ink as steps, in each way that it is read. The first is the plainest."""
        return (normalise(ink, density=rate * STEPS_PER_HEIGHT) for rate in RATES)

    def words(self, ink: Ink, steps: Steps) -> float:
        return len(steps) / STEPS_PER_WORD

    def embed(self, sample: Sample) -> Windows:
        assert isinstance(sample, Ink)
        views = list(self.views(sample))
        counts = [1 + -(-max(len(steps) - self.length, 0) // self.hop) for steps in views]
        return self._embed(
            sample, [(v, np.linspace(0, 1, n)) for v, n in zip(views, counts, strict=True)]
        )

    def embed_at(self, sample: Sample, even: Windows, shares: NDArray[np.float64]) -> Windows:
        assert isinstance(sample, Ink)
        return self._embed(sample, [(next(self.views(sample)), shares)])

    def _embed(self, ink: Ink, wanted: list[tuple[Steps, NDArray[np.float64]]]) -> Windows:
        """RHSs at the given shares of the way through each view, in reading order."""
        length = min(self.length, *(len(steps) for steps, _ in wanted))
        if length < FEWEST_STEPS or not len(wanted[0][1]):
            return Windows.none(self.network.dimensions)
        moves, places = [], []
        for steps, shares in wanted:
            firsts = np.unique(np.rint(shares * (len(steps) - length)).astype(np.int64))[:, None]
            moves.append(steps.moves[firsts + np.arange(length)])
            places.append(steps.points[firsts + np.array([0, length])])
        spans = np.concatenate(places)
        order = np.argsort(spans.sum(axis=1), kind="stable")
        count = len(order)
        rhs = np.concatenate(moves)[np.resize(order, count + -count % ROWS)]
        embeddings = [
            self.compute.run(self.network, rhs[first : first + BATCH])
            for first in range(0, len(rhs), BATCH)
        ]
        words = np.full(count, self.words(ink, wanted[0][0]) / count, np.float32)
        return Windows.on_ink(np.concatenate(embeddings)[:count], words, spans[order])
