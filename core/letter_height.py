"""The unit in which all writing is measured, from a pen's path or from a scan's outlines."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def vertical_runs(xy: Floats, start: Flags) -> tuple[Floats, NDArray[np.int64]]:
    """Height and first point of each stretch of touching points that goes only up or only down."""
    rise = np.diff(xy[:, 1])
    moving = np.flatnonzero((rise != 0) & ~start[1:])
    if not len(moving):
        return np.empty(0), moving
    kind = 2 * np.cumsum(start)[moving] + (rise[moving] > 0)
    firsts = np.flatnonzero(np.diff(kind, prepend=-1))
    return np.abs(np.add.reduceat(rise[moving], firsts)), moving[firsts]


def letter_height(xy: Floats, start: Flags) -> float:
    """The typical vertical run of touching points, whatever the layout; 0 for flat ink.

    Runs count by their height, so that jitter has no say, and the outer fifths are left out.
    """
    runs = np.sort(vertical_runs(xy, start)[0])
    if not len(runs):
        return 0.0
    share = np.cumsum(np.r_[0, runs]) / runs.sum()
    return float(np.exp(np.average(np.log(runs), weights=np.diff(np.clip(share, 0.2, 0.8)))))
