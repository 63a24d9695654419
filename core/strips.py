"""The form in which the CNN reads writing: a level strip, with letters of one height."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from core.letter_height import letter_height, vertical_runs

STRIP_HEIGHT = 48  # pixels
LETTER_PIXELS = 16  # one letter height
FINE = 2  # strips are drawn this many times larger, and then shrunk
UNIT = FINE * LETTER_PIXELS  # one letter height in a fine strip
MARGIN = 0.25  # letter heights before and after the writing
WIDEST_GAP = 4.0  # letter heights; a wider gap is layout, and is closed up to this
LONGEST_RUN = 5.0  # letter heights; a longer run is an underline
HEIGHT_PER_RUN = 1.08
WIDEST_SPREAD = 0.52  # letter heights from the middle within which half of the ink lies
SWAY = 7.0  # letter heights along a line over which its middle is averaged

Floats = NDArray[np.float64]
Picture = NDArray[Any]  # of bytes, which OpenCV's types cannot say; 0 is paper and 255 full ink


def letter_size(xy: Floats, start: NDArray[np.bool_], shortest: float = 0.0) -> float:
    """The letter height to draw a strip by, from paths as `letter_height` takes them; 0 if flat.

    Runs across count as much as runs up and down. Tall letters are narrow, so together they depend
    far less on which letters were written.
    """
    longest = LONGEST_RUN * letter_height(xy, start)
    means = []
    for path in (xy, xy[:, ::-1]):
        runs = vertical_runs(path, start)[0]
        if len(runs := runs[(runs >= shortest) & (runs <= longest)]):
            means.append(np.average(np.log(runs), weights=runs))
    return float(HEIGHT_PER_RUN * np.exp(np.mean(means))) if means else 0.0


def middle_of(x: Floats, y: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The course of one line through its ink, as x and y a letter height apart.

    Everything is in letter heights. A short line is taken as level, because its ascenders would
    pass for a slope.
    """
    left = x.min()
    bins = np.rint(x - left).astype(np.int64)
    weights = np.ones(len(x)) if weights is None else weights
    mass, moment = np.bincount(bins, weights), np.bincount(bins, weights * y)
    places = np.arange(len(mass), dtype=np.float64)
    centred = places - np.average(places, weights=mass)
    slope = centred @ moment / (centred**2 @ mass + 12 * mass.sum())
    trend = slope * centred + moment.sum() / mass.sum()
    rows = np.stack([moment - trend * mass, mass])
    off, near = cv2.GaussianBlur(rows, (0, 1), SWAY, borderType=cv2.BORDER_CONSTANT)
    return left + places, trend + off / (near + 1e-9)


def overflow(x: Floats, y: Floats, weights: Floats | None = None) -> float:
    """By what factor one line is too tall for a strip, as dense Chinese characters are; else 1."""
    distances = np.abs(y - np.interp(x, *middle_of(x, y, weights)))
    return max(quantile(distances, 0.5, weights) / WIDEST_SPREAD, 1)


def quantile(values: NDArray[Any], share: float, weights: NDArray[Any] | None = None) -> float:
    """numpy's by the inverted distribution, whose overhead would be a tenth of a line's time."""
    if weights is None:
        rank = max(math.ceil(share * values.size) - 1, 0)
        return float(np.partition(values, rank, axis=None)[rank])
    order = values.argsort()
    total = weights[order].cumsum()
    return float(values[order[total.searchsorted(share * total[-1])]])


def closed_up(x: Floats) -> Floats:
    """Where each of the sorted places `x` lies, from 0, once wide gaps are closed up."""
    return np.cumsum(np.minimum(np.diff(x, prepend=x[0]), WIDEST_GAP))


def shrunk(fine: Picture) -> Picture:
    size = (fine.shape[1] // FINE, fine.shape[0] // FINE)
    return cv2.resize(fine, size, interpolation=cv2.INTER_AREA)
