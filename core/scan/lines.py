"""Cut each line of handwriting out of a clean page, as a strip."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.strokes import above, mask_of, outlines_of, square
from core.strips import (
    FINE,
    MARGIN,
    UNIT,
    Floats,
    Picture,
    closed_up,
    letter_size,
    middle_of,
    overflow,
    quantile,
)

SMALLEST_LETTERS = 4  # pixels
SAME_SIZE = 1.2  # lines whose letters measure within this factor of the usual are drawn alike
PIECE = 256  # columns that are sampled at once, few enough to stay in the cache
WORD_GAP, SHORTEST_WORD, OFF = 0.9, 1.8, 0.6  # letter heights
SOME = 3  # every so many pixels tell where a line lies as well as all do
COARSE = 8  # pixels that stand for a letter height until that is known
SOFTENED = 0.86  # gives clean lines the size that they have unsoftened, and that drawn ink has

Pixels = tuple[NDArray[np.int32], NDArray[np.int32]]  # x and y


@dataclass(frozen=True, eq=False)
class Line:
    """One line, clean and level, with letters of the standard height."""

    fine: Picture  # (rows × FINE, columns × FINE)
    page: int
    middle: Floats  # (columns, 2) x, y on the page of each column's middle
    up: Floats  # (2,) on the page, from a column's middle to its top
    specked: bool = False  # its strokes were dithered or broken, and had to be joined up

    def corners(self, spans: NDArray[np.int64]) -> NDArray[np.float32]:
        """(spans, 4, 2) outlines on the page, clockwise, of first and last columns."""
        sides = np.array([1, 1, -1, -1])[:, None] * self.up
        return (self.middle[spans[:, [0, 1, 1, 0]]] + sides).astype(np.float32)


def cut_out(darkness: Picture, lines: list[Pixels], turn: Floats, rows: int) -> list[Line]:
    """Strips of `rows` through each line's pixels, placed in `darkness`. `xy @ turn` is level."""
    sizes = _sizes(lines, darkness.shape)
    return [
        _cut(darkness, x, y, turn, size, rows) for (x, y), size in zip(lines, sizes, strict=True)
    ]


def _sizes(lines: list[Pixels], shape: tuple[int, ...]) -> Floats:
    """The letter height to draw each line by.

    The page's usual one is the surer, but a heading or a cramped note has its own.
    """
    sizes = np.array([_size_of(x, y, shape) for x, y in lines]).clip(SMALLEST_LETTERS)
    amounts = np.array([len(x) for x, _ in lines])
    usual = quantile(sizes, 0.5, amounts)
    own = sizes / np.clip(sizes / usual, 1 / SAME_SIZE, SAME_SIZE)
    return np.where(amounts < amounts.max() / 8, usual, own)


def _size_of(x: NDArray[np.int32], y: NDArray[np.int32], shape: tuple[int, ...]) -> float:
    """Measured on a softened copy, since specks, ragged edges and breaks all shorten the runs."""
    line, box = mask_of(x, y, shape)
    x, y = x[::SOME] - box[1].start, y[::SOME] - box[0].start
    along, middle = (COARSE * values for values in middle_of(x / COARSE, y / COARSE))
    spread = quantile(np.abs(y - np.interp(x, along, middle)), 0.5)  # which breaks do not change
    soft = cv2.GaussianBlur(line, (0, 0), max(spread / 8, 0.5))
    outlines = outlines_of(above(soft, quantile(soft[y, x], 0.5) / 2))
    return SOFTENED * letter_size(*outlines, shortest=spread / 2)


def _off_the_line(x: Floats, y: Floats, reached: Floats) -> Floats:
    """At each of the sorted places `reached`, how far off its word is, if that is far."""
    word = np.cumsum(np.diff(reached, prepend=reached[0]) > WORD_GAP)
    words = word[np.searchsorted(reached, x - WORD_GAP / 2).clip(max=len(word) - 1)]
    amounts = np.maximum(np.bincount(words, minlength=word[-1] + 1), 1)
    off = np.bincount(words, y - np.interp(x, *middle_of(x, y)), len(amounts)) / amounts
    firsts, lasts = np.searchsorted(word, word), np.searchsorted(word, word, "right") - 1
    lengths = reached[lasts] - reached[firsts]
    return np.where((np.abs(off[word]) > OFF) & (lengths > SHORTEST_WORD), off[word], 0)


def _cut(
    darkness: Picture,
    x: NDArray[np.int32],
    y: NDArray[np.int32],
    turn: Floats,
    height: float,
    rows: int,
) -> Line:
    """The strip through one line's pixels, free of its neighbours."""
    own, box = mask_of(x, y, darkness.shape)
    top, left = box[0].start, box[1].start
    along, across = turn.T @ np.array([x - left, y - top], np.float64)
    reached = (
        np.flatnonzero(np.bincount(np.rint(along - along.min()).astype(np.int64))) + along.min()
    )
    along, across = along[::SOME], across[::SOME]
    shifts = height * _off_the_line(along / height, across / height, reached / height)
    across = across - np.interp(along, reached, shifts)
    height *= overflow(along / height, across / height)
    inked = np.r_[reached[0] / height - MARGIN, reached / height, reached[-1] / height + MARGIN]
    closed = closed_up(inked)
    columns = np.interp(np.arange(FINE * int(closed[-1] * UNIT / FINE)) / UNIT, closed, inked)
    course = height * np.interp(columns, *middle_of(along / height, across / height))
    course += np.interp(height * columns, reached, shifts)
    middle = np.column_stack([height * columns, course]) @ turn.T
    down = height / UNIT * turn[:, 1] * (np.arange(FINE * rows) - (FINE * rows - 1) / 2)[:, None]
    ink = cv2.min(darkness[box], cv2.dilate(own, square(max(height / 4, 3))))
    ink = cv2.convertScaleAbs(
        ink, alpha=255 / max(quantile(darkness[y, x].astype(np.int32), 0.95), 128)
    )
    offsets = down.T.astype(np.float32)[..., None]
    pieces = [
        cv2.remap(ink, xs + offsets[0], ys + offsets[1], cv2.INTER_LINEAR)
        for xs, ys in np.array_split(middle.T.astype(np.float32, "C"), len(middle) // PIECE + 1, 1)
    ]
    on_page = middle[::FINE] + np.array([left, top]) + 0.5
    return Line(np.hstack(pieces), 0, on_page, down[0])
