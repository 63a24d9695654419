"""Draw pen ink as one level strip, as if it had been written on paper and scanned."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import direction_of
from core.letter_height import letter_height
from core.strips import (
    MARGIN,
    UNIT,
    Floats,
    Picture,
    closed_up,
    letter_size,
    middle_of,
    overflow,
)

SUBPIXEL_BITS = 4
MOST_HEIGHTS_PER_POINT = 2.0  # bounds the strip's length for ink that is almost flat


@dataclass(frozen=True)
class Trail:
    """Touching points along one line, in letter heights: x from 0, y from the line's middle."""

    xy: NDArray[np.float32]  # (points, 2)
    start: NDArray[np.bool_]  # (points,) first point of a stroke
    points: NDArray[np.int64]  # (points,) its index in the ink
    length: float
    leftward: bool  # written from right to left, so that the first line lies last


@dataclass(frozen=True)
class Pen:
    width: int = 2  # pixels of the fine strip, to which smoothing adds about one
    fade: float = 0.0  # share of its darkness that the line loses where the pen moves fast


def lay_out(ink: Ink) -> Trail | None:
    """The ink's lines end to end, each made level. None if it has no height to go by."""
    points = np.flatnonzero(ink.down)
    xy, start = ink.xy[points], ink.start[points]
    height = letter_height(xy, start) if len(points) else 0
    if height == 0 or np.ptp(xy, axis=0).max() > 1e4 * height:
        return None
    xy = (xy - xy.min(axis=0)) / height
    moves = np.hypot(*np.diff(xy, axis=0, prepend=xy[:1]).T) * ~start
    if moves.mean() > MOST_HEIGHTS_PER_POINT:
        return None
    leftward = direction_of(np.diff(xy, axis=0)) < 0
    xy[:, 0] *= -1 if leftward else 1
    lines = np.split(np.arange(len(xy)), _line_starts(xy, start))
    xy /= max(letter_size(xy, start), 0.5)
    length = 0.0
    for line in lines:
        x, y = xy[line].T
        order = np.argsort(x)
        x[order] = closed_up(x[order])
        weights = moves[line] + 1e-3
        x, y = np.array([x, y]) / min(overflow(x, y, weights), 1.5)
        y -= np.interp(x, *middle_of(x, y, weights))
        xy[line] = np.column_stack([x + length + MARGIN, y])
        length += x.max() + 2 * MARGIN + 1
    if leftward:
        xy[:, 0] = length - 1 - xy[:, 0]
    return Trail(xy.astype(np.float32), start, points, length - 1, leftward)


def _line_starts(xy: Floats, start: NDArray[np.bool_]) -> list[int]:
    """First points of the strokes that lie well above or below the writing before them."""
    firsts = np.flatnonzero(start)
    x, y = (np.add.reduceat(xy, firsts) / np.diff(firsts, append=len(xy))[:, None]).T.tolist()
    starts, level = [], y[0]
    for stroke in range(1, len(firsts)):
        drop, returned = y[stroke] - level, x[stroke] < x[stroke - 1] - 5
        if abs(drop) > 3.5 or (returned and drop > 1.7):
            starts.append(int(firsts[stroke]))
            level = y[stroke]
        else:
            level += 0.3 * drop
    return starts


def draw(
    xy: NDArray[np.float32], start: NDArray[np.bool_], size: tuple[int, int], pen: Pen
) -> Picture:
    """A fine strip of `size` (height, width) pixels, from points placed as in a Trail."""
    picture = np.zeros(size, np.uint8)
    pixels = xy * UNIT + (0, (size[0] - 1) / 2)
    fixed = np.rint(pixels * 2**SUBPIXEL_BITS).astype(np.int32)
    # A stroke's first point joins itself, so that a lone point leaves a dot.
    before = np.where(start[:, None], fixed, np.roll(fixed, 1, axis=0))
    segments = np.stack([before, fixed], axis=1)
    speed = np.hypot(*(fixed - before).T)
    shades = np.minimum(1.5 * speed / (speed.mean() + 1), 3).astype(int) * (pen.fade > 0)
    for shade in np.unique(shades)[::-1]:
        darkness = 255 * (1 - pen.fade * shade / 3)
        chosen = list(segments[shades == shade])
        cv2.polylines(picture, chosen, False, darkness, pen.width, cv2.LINE_AA, SUBPIXEL_BITS)
    return picture
