"""Runs DeepWriter over the scanned patches of each line."""

import numpy as np

from core.models.deepwriter_network import DeepWriterNetwork
from core.models.patches import SIDE, Ribbon, ribbons_of
from core.models.runner import Runner
from core.sample import Sample
from core.scan.scan import Scan
from core.strips import LETTER_PIXELS
from core.windows import Windows

BATCH = 64
HEIGHTS_PER_WORD = 6.5  # letter heights along a line, for an average English word and its gap


class DeepWriterRunner(Runner):
    name = "cnn"
    media = ("scan",)
    network_type = DeepWriterNetwork
    network: DeepWriterNetwork
    rounded = False  # as published

    def embed(self, sample: Sample) -> Windows:
        assert isinstance(sample, Scan)
        return Windows.join([self._scan(*ribbon) for ribbon in enumerate(ribbons_of(sample))])

    def _scan(self, number: int, ribbon: Ribbon) -> Windows:
        streams, line = self.network.streams, ribbon.line
        firsts = ribbon.scanned(streams, self.network.ratio)
        embeddings = [
            self.compute.run(self.network, np.stack([ribbon.window(p, streams) for p in batch]))
            for batch in np.split(firsts, range(BATCH, len(firsts), BATCH))
        ]
        count, columns = len(firsts), len(line.middle)
        ends = np.column_stack([firsts, firsts + ribbon.reach(streams) + SIDE - 1])
        spans = ends * columns // max(ribbon.darkness.shape)
        words = np.full(count, columns / LETTER_PIXELS / HEIGHTS_PER_WORD / count, np.float32)
        return Windows.on_line(np.concatenate(embeddings), words, spans, line, number)
