"""Roughly where on a page the writing lies, quickly enough to frame it as the page opens."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

CELLS = 160  # along the page's longer side: on a full sheet, each is about a letter
FAINTEST = 28  # grey levels within a cell; less is paper
RULED = 0.85  # a row or column of cells that is marked for this share is ruling, or an edge
FEWEST = 5  # marked cells among the 5 by 5 around one; a speck marks at most four
MARGIN = 3  # cells


def extent_of(page: NDArray[np.uint8]) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the marks on a page, or of the page if it has none.

    It is for showing a page. What is read does not depend on it.
    """
    grey = page if page.ndim == 2 else page[..., 1]
    height, width = grey.shape
    cell = max(max(height, width) // CELLS, 4)
    rows, columns = height // cell, width // cell
    if min(rows, columns) < 4 * MARGIN:
        return 0, 0, width, height
    bands = grey[: rows * cell, : columns * cell].reshape(rows, cell, columns, cell)
    lightest, darkest = bands.max(axis=1), bands.min(axis=1)  # (rows, columns, cell)
    contrast = lightest.max(axis=2) - darkest.min(axis=2)
    marked = contrast > max(FAINTEST, 2 * int(np.quantile(contrast, 0.25)))
    marked &= (marked.mean(axis=1) < RULED)[:, None] & (marked.mean(axis=0) < RULED)
    marked[[0, -1]] = marked[:, [0, -1]] = False
    marked &= sliding_window_view(np.pad(marked, 2), (5, 5)).sum(axis=(2, 3)) >= FEWEST
    across, down = (np.flatnonzero(marked.any(axis=axis)) for axis in (0, 1))
    if not len(across):
        return 0, 0, width, height
    left, top = (max(int(side[0]) - MARGIN, 0) * cell for side in (across, down))
    right, bottom = ((int(side[-1]) + 1 + MARGIN) * cell for side in (across, down))
    return left, top, min(right, width), min(bottom, height)
