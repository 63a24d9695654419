"""Share a page's ink out among its lines. Places are in letter heights, with the page level."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.strips import Floats

CELLS = 4  # in a letter height
ONE_LINE = 1.4  # ridges that are closer than this, one above the other, belong to one line
SAME_ROW = (14.0, 1.0)  # the widest gap and the highest step between two stretches of one line
SCRAP = (6.0, 2.1)  # a ridge that is shorter, and nearer to a longer one, is no line of its own
REACH = 3.0  # ink further than this from every line is a stray mark

Labels = NDArray[np.int64]


def rows_of(x: Floats, y: Floats, marks: Labels) -> Labels:
    """The line of each inked pixel, or 0 for none, given the connected mark that it is part of.

    Smeared sideways, each line is a ridge. A mark goes whole to the nearest ridge, unless it
    joins two lines, and then it is cut between them.
    """
    column, row = ((CELLS * (v - v.min() + 1)).astype(np.int64) for v in (x, y))
    shape = (row.max() + CELLS, column.max() + CELLS)
    ink = np.bincount(row * shape[1] + column, minlength=shape[0] * shape[1]).reshape(shape)
    ridges = _ridges(ink.astype(np.float32))
    distance, nearest = cv2.distanceTransformWithLabels(
        (ridges == 0).astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    ridge_of = np.zeros(nearest.max() + 1, np.int64)
    ridge_of[nearest[ridges > 0].astype(np.int64)] = ridges[ridges > 0]
    owners = (ridge_of[nearest.astype(np.int64)] * (distance < REACH * CELLS))[row, column]

    base = owners.max() + 1
    pairs, votes = np.unique(marks * base + owners, return_counts=True)
    mark, owner = np.divmod(pairs, base)
    whole = np.full(marks.max() + 1, -1)
    won = votes > 0.7 * np.bincount(marks)[mark]
    whole[mark[won]] = owner[won]
    return np.where(whole[marks] >= 0, whole[marks], owners)


def _ridges(ink: NDArray[np.float32]) -> Labels:
    """The crests of the smeared ink, numbered by line."""
    smeared = cv2.GaussianBlur(ink, (0, 0), 3 * CELLS, sigmaY=CELLS / 2, borderType=0)
    highest = cv2.dilate(smeared, np.ones((2 * int(ONE_LINE * CELLS) + 1, 1), np.uint8))
    crest = (smeared >= highest) & (smeared > 0.15 * np.percentile(smeared[ink > 0], 60))
    crest &= cv2.dilate(ink, np.ones((CELLS + 1, 3 * CELLS + 1), np.uint8)) > 0
    count, labels = cv2.connectedComponents(cv2.dilate(crest.view(np.uint8), np.ones((3, 3))))
    row, column = np.nonzero(crest)
    order = np.lexsort((column, labels[row, column]))
    points = np.column_stack([column, row])[order] / CELLS
    stretches = np.split(points, np.flatnonzero(np.diff(labels[row, column][order])) + 1)
    line = np.arange(count)
    line[1:] = 1 + _absorbed(stretches, _joined(stretches)) if len(points) else 0
    return np.asarray(line[labels.astype(np.int64)] * crest)


def _joined(stretches: list[Floats]) -> Labels:
    """The line of each stretch of ridge: from left to right, each continues the nearest it can."""
    line = np.arange(len(stretches))
    ends = np.full((len(stretches), 2), -np.inf)
    for index in np.argsort([stretch[0, 0] for stretch in stretches]):
        stretch, near = stretches[index], 3 * CELLS
        gaps = stretch[0, 0] - ends[:, 0]
        steps = np.abs(np.median(stretch[:near, 1]) - ends[:, 1])
        allowed = np.where(gaps < 3, ONE_LINE, SAME_ROW[1])
        fits = (gaps < SAME_ROW[0]) & (gaps > -3) & (steps <= allowed)
        if fits.any():
            line[index] = np.argmin(np.where(fits, steps + 0.1 * gaps, np.inf))
        if stretch[-1, 0] > ends[line[index], 0]:
            ends[line[index]] = stretch[-1, 0], np.median(stretch[-near:, 1])
    return line


def _absorbed(stretches: list[Floats], line: Labels) -> Labels:
    """`line`, once scraps such as a capital's top belong to the longer line beside them."""
    points = np.concatenate(stretches)
    owner = np.repeat(line, [len(stretch) for stretch in stretches])
    lengths = np.bincount(owner) / CELLS
    for scrap in np.flatnonzero((lengths > 0) & (lengths < SCRAP[0])):
        distance = np.abs((points - points[owner == scrap].mean(axis=0)) / SCRAP).max(axis=1)
        distance[lengths[owner] <= lengths[scrap]] = np.inf
        if distance.min() < 1:
            line[line == scrap] = owner[owner == scrap] = owner[distance.argmin()]
    return line
