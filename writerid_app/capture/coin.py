"""A coin is round, so the shape of its outline shows how the tablet's mapping stretches ink."""

import numpy as np
from numpy.typing import NDArray

SMALLEST = 15.0  # pixels across; below this, jitter decides the shape
ROUGHEST = 0.05  # the outline's typical distance from its ellipse, in radii
MOST_SKEW = 0.15  # a mapping stretches along the screen's axes, and never aslant
WIDEST_GAP = np.radians(75)  # of the outline that may be missing
GREATEST_STRETCH = 6.0
NEGLIGIBLE = 1.04  # less than a person's writing varies by itself


def coin_stretch(xy: NDArray[np.float64]) -> float | None:
    """Width over height of the outline `xy`, or None if it is not a coin's."""
    if len(xy) < 12 or (size := np.ptp(xy, axis=0)).min() < SMALLEST:
        return None
    unit = (xy - (xy.min(axis=0) + size / 2)) / (size / 2)
    x, y = unit.T
    terms = np.column_stack([x * x, y * y, x * y, x, y])
    fit = np.linalg.lstsq(terms, np.ones(len(xy)))[0]
    across, down, skew = fit[:3]
    angles = np.sort(np.arctan2(y, x))
    if (
        min(across, down) <= 0
        or abs(skew) / np.sqrt(across * down) > MOST_SKEW
        or np.std(terms @ fit) / 2 > ROUGHEST
        or np.diff(angles, append=angles[0] + 2 * np.pi).max() > WIDEST_GAP
    ):
        return None
    stretch = float(size[0] / size[1] * np.sqrt(down / across))
    extent = max(stretch, 1 / stretch)
    if extent > GREATEST_STRETCH:
        return None
    return stretch if extent > NEGLIGIBLE else 1.0
