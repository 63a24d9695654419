"""Patch confidence spread over a page."""

import numpy as np
from numpy.typing import NDArray

from core.scan.scan import Scan
from writerid_app.state.inquiry import Exhibit

CELLS = 400  # along the page's longer side


def heat_map(exhibit: Exhibit, page: int) -> NDArray[np.float64]:
    """(rows, columns) mean confidence of the patches over each part of a page; NaN where none."""
    assert isinstance(exhibit.sample, Scan)
    size = np.array(exhibit.sample.pages[page].shape[1::-1])
    cells = np.maximum(np.rint(size * CELLS / size.max()), 1).astype(int)
    total, count = np.zeros((2, *cells[::-1]))
    here = exhibit.evidence.windows.pages == page
    corners = exhibit.evidence.windows.corners[here] * cells / size
    lows = np.maximum(np.rint(corners.min(axis=1)), 0).astype(int)
    highs = np.maximum(np.rint(corners.max(axis=1)), 0).astype(int)
    for (left, top), (right, bottom), value in zip(
        lows, highs, exhibit.confidence[here], strict=True
    ):
        total[top:bottom, left:right] += value
        count[top:bottom, left:right] += 1
    for mask in exhibit.sample.masks:  # a patch can reach across one without reading it
        if mask.page == page:
            corners = np.array([[mask.left, mask.top], [mask.right, mask.bottom]]) * cells / size
            (left, top), (right, bottom) = np.maximum(np.rint(corners), 0).astype(int)
            count[top:bottom, left:right] = 0
    return total / np.where(count > 0, count, np.nan)
