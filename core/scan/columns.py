"""Find the gutters between columns or facing pages. Places are level, in letter heights."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.scan.glance import CELL, LETTER
from core.strips import Floats

BINS = LETTER // CELL  # in a letter height
NARROWEST_COLUMN, BESIDE = 10, 30  # the second is how far a column is looked for on each side
NARROWEST_GUTTER = 0.25  # of the pitch of the lines; less parts only the cells of one row
CROSSED = 0.1  # share of the ink beside a gutter that headings and long lines may put in it
# Gaps between words fall into line by chance, so a narrow gutter must part more lines.
FEWEST_LINES, LINES_BY_WIDTH = 4, 18


def gutters_of(middles: Floats, ink: Floats) -> Floats:
    """Their x, from left to right, given points along the lines' middles and in the ink."""
    if len(ink) == 0 or np.ptp(middles[:, 1]) < FEWEST_LINES:
        return np.empty(0)
    left, right = ink[:, 0].min(), ink[:, 0].max()
    inked = np.convolve(np.bincount((BINS * (ink[:, 0] - left)).astype(np.int64)), (1, 1))[1:]
    reach = BESIDE * BINS
    peaks = sliding_window_view(np.pad(inked, reach), reach + 1).max(axis=1)
    clear = inked <= CROSSED * np.minimum(peaks[:-reach], peaks[reach:])
    gutters = [left]
    for first, last in np.flatnonzero(np.diff(np.r_[False, clear, False])).reshape(-1, 2):
        start, end = left + first / BINS, left + (last + 1) / BINS
        if min(start - gutters[-1], right - end) < NARROWEST_COLUMN:
            continue
        sides = (max(start - BESIDE, gutters[-1]), start), (end, end + BESIDE)
        x = middles[:, 0]
        if all(_is_column(middles[(x > a) & (x < b)], end - start) for a, b in sides):
            gutters.append(start + _emptiest(inked[first:last]) / BINS)
    return np.array(gutters[1:])


def _is_column(middles: Floats, gutter: float) -> bool:
    if not len(middles):
        return False
    lines = np.bincount((middles[:, 0] - middles[:, 0].min()).astype(np.int64)).max() / BINS
    pitch = np.ptp(np.quantile(middles[:, 1], (0.1, 0.9))) / 0.8 / lines
    return bool(
        lines >= max(FEWEST_LINES, LINES_BY_WIDTH / gutter) and gutter > NARROWEST_GUTTER * pitch
    )


def _emptiest(inked: NDArray[np.int64]) -> float:
    return float(np.median(np.flatnonzero(inked == inked.min())))
