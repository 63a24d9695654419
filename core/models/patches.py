"""DeepWriter's patch scanning: an image resized to a shorter side of 113, and squares of it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.models.page_reader import find_lines
from core.scan.lines import Line
from core.scan.scan import Scan
from core.strips import STRIP_HEIGHT, Picture

SIDE = 113  # pixels
ROWS = 3 * STRIP_HEIGHT // 2  # of a line cut from a page, with room for ascenders and descenders
FILLED = 0.5  # an image that its one line fills to this share of its height is read as it is


@dataclass(frozen=True, eq=False)
class Ribbon:
    """An image to be scanned along its longer side."""

    darkness: Picture  # the shorter side is SIDE
    line: Line

    @property
    def positions(self) -> int:
        return max(self.darkness.shape) - SIDE + 1

    def reach(self, streams: int) -> int:
        """From the first stream's patch to the last's. In a short image they overlap."""
        return min((streams - 1) * SIDE, self.positions - 1)

    def scanned(self, streams: int, ratio: float) -> NDArray[np.int64]:
        """Evenly spaced positions: `ratio` of all those at which a window fits."""
        positions = self.positions - self.reach(streams)
        count = max(round(ratio * positions), 1)
        return ((np.arange(count) + 0.5) * positions / count).astype(np.int64)

    def window(self, position: int, streams: int) -> NDArray[np.float32]:
        """(streams, SIDE, SIDE) adjacent patches, with darkness from 0 to 1."""
        along = int(self.darkness.shape[1] > SIDE)
        firsts = position + np.linspace(0, self.reach(streams), streams).astype(int)
        patches = [self.darkness.swapaxes(0, along)[first : first + SIDE] for first in firsts]
        darkness = np.stack([patch.swapaxes(0, along) for patch in patches])
        return np.asarray(darkness / np.float32(255), np.float32)


def ribbons_of(scan: Scan) -> list[Ribbon]:
    """An image of one line or character, as the paper takes it; else each line of the pages."""
    lines = find_lines(scan, rows=ROWS)
    page = scan.pages[lines[0].page]
    (first, *_, last), up = lines[0].middle, lines[0].up
    upright = first[0] < last[0] and -up[1] > abs(up[0])
    whole = len(lines) == 1 and upright and not (scan.regions or scan.masks)
    if whole and 2 * np.hypot(*lines[0].up) > FILLED * len(page):
        grey = page if page.ndim == 2 else np.asarray(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY))
        return [Ribbon(_resized(np.asarray(255 - grey)), lines[0])]
    return [Ribbon(_resized(line.fine), line) for line in lines]


def _resized(picture: Picture) -> Picture:
    scale = SIDE / min(picture.shape)
    size = [round(scale * side) for side in picture.shape[::-1]]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, size, interpolation=method))
