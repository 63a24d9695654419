"""Trace the lines that the network marks, and share the page out among them."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.columns import gutters_of
from core.scan.glance import CELL, LETTER, Map
from core.scan.strokes import places
from core.scan.survey import Cells, Survey
from core.strips import Floats, Picture, quantile

ON_MIDDLE = 0.25  # the least chance, along the crest of a line's middle
BESIDE = (9, 3)  # cells that decide whether a middle is of handwriting or of print
# In letter heights:
ONE_LINE = 1.4  # ridges that are closer than this, one above the other, belong to one line
SAME_ROW = (14.0, 1.0)  # the widest gap and the highest step between two stretches of one line
SCRAP = (7.0, 2.2)  # a ridge that is shorter, and nearer to a longer one, is no line of its own
UNEVEN = 2.3  # how far above or below its line a word may sit
REACH = 3.0  # ink further than this from every line is a stray mark
SHORTEST_SLOPED = 9  # the slope of anything shorter cannot be told

Labels = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Rows:
    owners: Labels  # by cell: the line, numbered from 1 in reading order, or 0
    turn: Floats  # (2, 2) such that `xy @ turn` is level


def rows_of(survey: Survey, chances: Cells) -> Rows | None:
    """None if there is no line."""
    letter = LETTER / CELL * np.exp(survey.size)  # cells
    hand, printed = (cv2.blur(chances[kind], BESIDE) for kind in (Map.HAND, Map.PRINT))
    stretches = _stretches(chances[Map.MIDDLE] * (printed < 2 * hand + 0.01), letter)
    if not stretches:
        return None
    angle = _slope(stretches, letter)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    inked = (chances[Map.HAND] > 0.5) & (survey.glance[0, ::CELL, ::CELL] > 0.2)
    middles, ink = np.concatenate(stretches), np.column_stack(places(inked.view(np.uint8)))
    gutters = gutters_of(middles @ turn / letter, ink @ turn / letter)
    ridges, count = np.zeros(inked.shape, np.int64), 0
    sides = [np.searchsorted(gutters, s @ turn[:, 0] / letter) for s in stretches]
    for column in range(len(gutters) + 1):
        parts = [s[side == column] for s, side in zip(stretches, sides, strict=True)]
        if parts := [part for part in parts if len(part)]:
            x, y = np.concatenate(parts).T
            ridges[y, x] = count + _lines([part @ turn / letter for part in parts])
            count = ridges.max()
    return Rows(_nearest(ridges, survey, letter), turn)


def _stretches(middle: Picture, letter: float) -> list[Labels]:
    """The crests of the lines' middles, each as x, y of its cells from left to right."""
    middle = cv2.blur(middle, (5, 1), borderType=cv2.BORDER_REPLICATE)
    crest = middle >= cv2.dilate(middle, np.ones((2 * max(int(0.7 * letter), 1) + 1, 1), np.uint8))
    crest &= middle > ON_MIDDLE
    labels = cv2.connectedComponents(cv2.dilate(crest.view(np.uint8), np.ones((2, 3))))[1]
    row, column = np.nonzero(crest)
    order = np.lexsort((column, labels[row, column]))
    points = np.column_stack([column, row])[order]
    stretches = np.split(points, np.flatnonzero(np.diff(labels[row, column][order])) + 1)
    return [stretch for stretch in stretches if len(stretch) > letter / 2]


def _slope(stretches: list[Labels], letter: float) -> float:
    """The angle at which most of the writing runs."""
    centred = [stretch - stretch.mean(axis=0) for stretch in stretches]
    lengths = np.array([len(stretch) for stretch in stretches])
    if max(lengths.max(), lengths.sum() / 5) < SHORTEST_SLOPED * letter:
        return 0.0
    angles = [np.arctan2(x @ y, x @ x) for x, y in (stretch.T for stretch in centred)]
    return quantile(np.array(angles), 0.5, lengths**2)


def _lines(stretches: list[Floats]) -> Labels:
    """The line of each point of one column's level stretches, numbered from 1 at the top."""
    points = np.concatenate(stretches)
    owner = np.repeat(_joined(stretches), [len(stretch) for stretch in stretches])
    lengths = np.bincount(owner) * CELL / LETTER
    for scrap in np.flatnonzero((lengths > 0) & (lengths < SCRAP[0])):
        distance = np.abs((points - points[owner == scrap].mean(axis=0)) / SCRAP).max(axis=1)
        distance[lengths[owner] <= lengths[scrap]] = np.inf
        if distance.min() < 1:
            owner[owner == scrap] = owner[distance.argmin()]
    owner = _interleaved(points, np.unique(owner, return_inverse=True)[1])
    owner = np.unique(owner, return_inverse=True)[1]
    depths = np.bincount(owner, points[:, 1]) / np.bincount(owner)
    return np.asarray(1 + depths.argsort().argsort()[owner])


def _interleaved(points: Floats, owner: Labels) -> Labels:
    """`owner`, once words that sit high or low belong to the line that has a gap for them."""
    depths = np.bincount(owner, points[:, 1]) / np.bincount(owner)
    along = (points[:, 0] - points[:, 0].min()).astype(np.int64)
    taken = np.zeros((len(depths), along.max() + 1), np.bool_)
    taken[owner, along] = True
    for upper, lower in pairwise(depths.argsort()):
        first, second = np.flatnonzero(taken[upper]), np.flatnonzero(taken[lower])
        gap = max(first[0] - second[-1], second[0] - first[-1])
        clash = (taken[upper] & taken[lower]).sum() / min(len(first), len(second))
        if depths[lower] - depths[upper] < UNEVEN and gap < SAME_ROW[0] / 2 and clash < 0.35:
            owner[owner == upper] = lower
            taken[lower] |= taken[upper]
            depths[lower] = np.average(depths[[upper, lower]], weights=(len(first), len(second)))
    return owner


def _joined(stretches: list[Floats]) -> Labels:
    """The line of each stretch: from left to right, each continues the nearest that it can."""
    line, near = np.arange(len(stretches)), 3 * LETTER // CELL
    ends = np.full((len(stretches), 2), -np.inf)
    for index in np.argsort([stretch[0, 0] for stretch in stretches]):
        stretch = stretches[index]
        gaps = stretch[0, 0] - ends[:, 0]
        steps = np.abs(stretch[:near, 1].mean() - ends[:, 1])
        allowed = np.where(gaps < 3, ONE_LINE, SAME_ROW[1])
        fits = (gaps < SAME_ROW[0]) & (gaps > -3) & (steps <= allowed)
        if fits.any():
            line[index] = np.argmin(np.where(fits, steps + 0.1 * gaps, np.inf))
        if stretch[-1, 0] > ends[line[index], 0]:
            ends[line[index]] = stretch[-1, 0], stretch[-near:, 1].mean()
    return line


def _nearest(ridges: Labels, survey: Survey, letter: float) -> Labels:
    """For each cell, the ridge nearest to where the network says that its line's middle is."""
    distance, found = cv2.distanceTransformWithLabels(
        (ridges == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    nearest = np.r_[0, ridges[ridges > 0]][found.astype(np.int64)] * (distance < REACH * letter)
    drop = survey.maps[Map.DROP] * survey.chances[Map.HAND] * letter
    rows = np.rint(np.arange(len(ridges))[:, None] + drop).astype(np.int64)
    return np.take_along_axis(nearest, rows.clip(0, len(ridges) - 1), axis=0)
