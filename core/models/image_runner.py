"""The CNN runner: DeepWriter's patch scanning along each line of a scan, or of drawn ink."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.render import Pen, draw, lay_out
from core.models.image_network import COLUMN, ImageNetwork
from core.models.page_reader import find_lines
from core.models.runner import Runner
from core.sample import Sample
from core.scan.lines import Line
from core.strips import FINE, LETTER_PIXELS, STRIP_HEIGHT, Picture, shrunk
from core.windows import Windows

WINDOW = 8  # columns of the network's maps: two adjacent patches, about a word and a half
STRIDE = 2
WHOLE = 14  # columns; overlapping windows would slight the ends of so short a strip, so it is one
PADDED = 128  # pixels; the convolution library compiles its kernels anew for each width
SHORTEST_INK = 1.5  # letter heights
OUTLINE_PER_WORD = 360.0  # pixels of stroke outline in the strip of an average English word
# A scanned line of fewer words is read a second time, so much larger. In a script that the network
# knows less well the best size is less sure, and that takes a third off the errors.
SHORT_LINE, CLOSER = 6.5, 4 / 3


class ImageRunner(Runner):
    name = "cnn"
    media = ("ink", "scan")
    network_type = ImageNetwork
    network: ImageNetwork

    def embed(self, sample: Sample) -> Windows:
        if isinstance(sample, Ink):
            return self._on_ink(sample)
        return Windows.join([self._on_line(*line) for line in enumerate(find_lines(sample))])

    def _on_line(self, number: int, line: Line) -> Windows:
        return Windows.on_line(*self._scan(line.fine, SHORT_LINE), line, number)

    def _on_ink(self, ink: Ink) -> Windows:
        trail = lay_out(ink)
        if trail is None or trail.length < SHORTEST_INK:
            return Windows.none(self.network.dimensions)
        size = (FINE * STRIP_HEIGHT, FINE * int(trail.length * LETTER_PIXELS))
        embeddings, words, columns = self._scan(draw(trail.xy, trail.start, size, Pen()))
        # Ranked by column, a late dot or cross-stroke moves a span by its few points and no more.
        ranks = np.searchsorted(np.sort(trail.xy[:, 0]) * LETTER_PIXELS, columns + np.array([0, 1]))
        ranks[:, 1] = np.maximum(ranks[:, 1] - 1, ranks[:, 0])
        ranks = ranks.clip(max=len(trail.xy) - 1)
        if trail.leftward:
            embeddings, words = embeddings[::-1].copy(), words[::-1].copy()
            ranks = len(trail.xy) - 1 - ranks[::-1, ::-1]
        return Windows.on_ink(embeddings, words, trail.points[ranks])

    def _scan(
        self, fine: Picture, short: float = 0.0
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.int64]]:
        """Embeddings, words and first and last pixel columns of the windows along a strip.

        Overlapping windows share the network's maps. Under `short` words, two sizes are averaged.
        """
        strip = shrunk(fine)
        width = strip.shape[1]
        columns = max(round(width / COLUMN), 1)
        size = columns if columns <= WHOLE else WINDOW
        count = -(-(columns - size) // STRIDE) + 1
        firsts = np.rint(np.linspace(0, columns - size, count)).astype(np.int64)
        spans = np.minimum(np.column_stack([firsts, firsts + size]) * COLUMN - (0, 1), width - 1)
        outline = np.hypot(*np.gradient(strip / np.float32(255))).sum(axis=0).cumsum()
        borders = (spans[1:, 0] + spans[:-1, 1]) // 2
        words = np.diff(np.r_[0, outline[borders], outline[-1]]) / OUTLINE_PER_WORD
        pooled = self._columns(strip)
        if words.sum() < short:
            scale = CLOSER / FINE
            closer = self._columns(cv2.resize(fine, None, None, scale, scale, cv2.INTER_AREA))
            pooled = (
                pooled + cv2.resize(closer, pooled.shape[::-1], None, 0, 0, cv2.INTER_AREA)
            ) / 2
        windows = pooled[firsts[:, None] + np.arange(size)].mean(axis=1)
        return self.compute.run(self.network.embed, windows), words.astype(np.float32), spans

    def _columns(self, strip: Picture) -> NDArray[np.float32]:
        """(columns, features) from one run of the network over the whole strip."""
        width = strip.shape[1]
        darkness = np.pad(strip, ((0, 0), (0, -width % PADDED))) / np.float32(255)
        pooled = self.compute.run(self.network.trunk, darkness[None, None])[0]
        return np.asarray(pooled[: max(round(width / COLUMN), 1)])
