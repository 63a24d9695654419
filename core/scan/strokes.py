"""Measures of the strokes in a picture."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.letter_height import letter_height
from core.strips import Floats, Picture


def above(picture: Picture, level: float) -> Picture:
    """A mask: 255 where the picture exceeds `level`."""
    return cv2.threshold(picture, level, 255, cv2.THRESH_BINARY)[1]


def square(side: float) -> Picture:
    return np.ones((int(side) | 1, int(side) | 1), np.uint8)


def reduced(picture: Picture, factor: float) -> Picture:
    size = [max(round(side / factor), 1) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def enlarged(cells: Picture, shape: tuple[int, ...]) -> Picture:
    """For each pixel of a picture of `shape`, the value of the cell at the same place."""
    return cv2.resize(cells, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def peaks_of(picture: Picture, shape: tuple[int, ...]) -> Picture:
    """The highest value in each cell of a grid of `shape`."""
    return enlarged(cv2.dilate(picture, square(len(picture) / shape[0])), shape)


def places(mask: Picture) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """x and y of the mask's pixels."""
    found = cv2.findNonZero(mask)
    x, y = (
        np.empty((2, 0), np.int32)
        if found is None
        else np.asarray(found, np.int32).reshape(-1, 2).T
    )
    return x, y


def mask_of(
    x: NDArray[np.int32], y: NDArray[np.int32], shape: tuple[int, ...], *, room: int = 3
) -> tuple[Picture, tuple[slice, slice]]:
    """A mask of some pixels with `room` around them, and its place in the picture."""
    left, top = max(x.min() - room, 0), max(y.min() - room, 0)
    right, bottom = min(x.max() + room + 1, shape[1]), min(y.max() + room + 1, shape[0])
    mask = np.zeros((bottom - top, right - left), np.uint8)
    mask[y - top, x - left] = 255
    return mask, (slice(top, bottom), slice(left, right))


def ink_level(darkness: Picture) -> float:
    """How dark a full stroke is: the level that a third of all outlines reach.

    Going by outline and not by area gives dark blots little say.
    """
    inner, outer = (
        cv2.calcHist([picture], [0], None, [256], [0, 256]).ravel().astype(np.float64).cumsum()
        for picture in (darkness, cv2.dilate(darkness, square(3)))
    )
    outline = inner - outer  # its length at each level
    usual = outline[int(0.7 * cv2.threshold(darkness, 0, 255, cv2.THRESH_OTSU)[0])]
    return float(np.flatnonzero(outline > usual / 3).max(initial=0))


def stroke_width(mask: Picture) -> float:
    """In pixels, from the usual length of the runs of ink across and down."""
    runs = []
    step = mask.size // 60_000 + 1
    for rows in (mask[::step], mask[:, ::step].T):
        changes = np.flatnonzero(np.diff(np.pad(rows, ((0, 0), (1, 1))).ravel()))
        runs.append(changes[1::2] - changes[::2])
    lengths = np.sort(np.concatenate(runs))
    return float(lengths[: len(lengths) * 2 // 3 + 1].mean()) if len(lengths) else 1.0


def outlines_of(mask: Picture) -> tuple[Floats, NDArray[np.bool_]]:
    """Points around every mark, and the first of each outline, to measure as a pen's path."""
    outlines = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    xy = np.concatenate([np.empty((0, 2)), *(outline.reshape(-1, 2) for outline in outlines)])
    start = np.zeros(len(xy), bool)
    start[np.cumsum([0, *map(len, outlines)])[:-1]] = True
    return xy.astype(np.float64), start


def height_of_letters(mask: Picture) -> float:
    return letter_height(*outlines_of(mask))
