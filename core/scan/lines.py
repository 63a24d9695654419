"""Find the lines of handwriting in a scan, and cut each out as a strip."""

from dataclasses import astuple, dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SCAN_ADVICE, SampleError
from core.scan.clean import INKED, NOT_WRITING, CleanPage, clean_page
from core.scan.marks import character_height, looks_written, without_stray_marks
from core.scan.rows import rows_of
from core.scan.scan import Box, Orientation, Scan
from core.scan.strokes import (
    above,
    height_of_letters,
    mask_of,
    outlines_of,
    places,
    reduced,
    slope_of,
    square,
)
from core.strips import (
    FINE,
    MARGIN,
    STRIP_HEIGHT,
    UNIT,
    WIDEST_GAP,
    Floats,
    Picture,
    closed_up,
    letter_size,
    middle_of,
    overflow,
)

SMALLEST_LETTERS = 4  # pixels
SHORTEST_LINE = 3  # letter heights; beside far longer lines, less is a stray loop or tail
LEAST_WRITING = 0.4  # share of the marks on the sheet
SAME_SIZE = 1.2  # lines whose letters measure within this factor of the usual are drawn alike
SHORTEST_SLOPED = 9  # letter heights; the slope of anything shorter cannot be told
SPECKS = 8  # pixels; lower letters may be the pieces of broken strokes
SOFTENING, JOINED = 1.5, 1.8  # a blur in pixels, and how much it raises them if they are
COARSE = 8  # pixels that stand for a letter height until that is known
SOFTENED = 0.86  # gives clean lines the size that they have unsoftened, and that drawn ink has


@dataclass(frozen=True, eq=False)
class Line:
    """One line, clean and level, with letters of the standard height."""

    fine: Picture  # (rows × FINE, columns × FINE)
    page: int
    middle: Floats  # (columns, 2) x, y on the page of each column's middle
    up: Floats  # (2,) on the page, from a column's middle to its top

    def corners(self, spans: NDArray[np.int64]) -> NDArray[np.float32]:
        """(spans, 4, 2) outlines on the page, clockwise, of first and last columns."""
        sides = np.array([1, 1, -1, -1])[:, None] * self.up
        return (self.middle[spans[:, [0, 1, 1, 0]]] + sides).astype(np.float32)


def find_lines(scan: Scan, *, rows: int = STRIP_HEIGHT) -> list[Line]:
    """The lines in reading order. Raises SampleError, with the reason, if no page has any."""
    lines: list[Line] = []
    refusal = SampleError("The scan has no pages.")
    for number in scan.chosen_pages:
        try:
            lines += _as_turned(scan, number, rows)
        except SampleError as error:
            refusal = SampleError(f"{error} {SCAN_ADVICE}")
    if not lines:
        raise refusal
    return lines


def count_lines(scan: Scan) -> int:
    return len(find_lines(scan))


def _as_turned(scan: Scan, number: int, rows: int) -> list[Line]:
    """The lines of a page that is turned as the user says, placed on the page as it lies."""
    if not (turns := scan.turn_of(number)):
        return _lines_on(clean_page(scan, number), number, rows)
    orientation, shape = Orientation(turns), scan.pages[number].shape

    def upright(boxes: tuple[Box, ...]) -> tuple[Box, ...]:
        ends = (np.reshape(astuple(box)[1:], (2, 2)) for box in boxes if box.page == number)
        placed = (np.sort(orientation.points(each, shape), axis=0) for each in ends)
        return tuple(Box(0, *map(int, each.ravel())) for each in placed)

    page = np.ascontiguousarray(orientation.upright(scan.pages[number]))
    alone = Scan((page,), upright(scan.regions), upright(scan.masks))
    axes = orientation.matrix(shape)[:, :2]
    return [
        replace(line, middle=orientation.back(line.middle, shape), up=line.up @ axes)
        for line in _lines_on(clean_page(alone, 0), number, rows)
    ]


def _mended(page: CleanPage) -> tuple[CleanPage, Picture, float]:
    """The page, its mask and its letter height; softened if that joins specks into letters."""

    def measured(page: CleanPage) -> tuple[CleanPage, Picture, float]:
        mask = without_stray_marks(above(page.darkness, INKED))
        return page, mask, height_of_letters(mask)

    found = measured(page)
    if found[2] < SPECKS and (soft := measured(page.softened(SOFTENING)))[2] > JOINED * found[2]:
        return soft
    return found


def _lines_on(page: CleanPage, number: int, rows: int) -> list[Line]:
    page, mask, height = _mended(page)
    height = (character := character_height(mask)) or height
    if height < SMALLEST_LETTERS:
        raise SampleError("No handwriting was found: the marks are too small or too flat to read.")
    if (factor := height / UNIT) > 1.3:  # sampling strips from larger letters would alias them
        page, mask, height = page.reduced(factor), above(reduced(mask, factor), INKED), UNIT
    x, y = places(mask)
    if not len(x):
        raise SampleError(NOT_WRITING)
    xy = np.column_stack([x, y]) / height
    angle = slope_of(*xy.T, band=0.5) if np.ptp(xy[:, 0]) > SHORTEST_SLOPED else 0.0
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    level = xy @ turn
    marks = cv2.connectedComponents(mask)[1][y, x].astype(np.int64)
    owners = np.ones_like(marks) if character else rows_of(level[:, 0], level[:, 1], marks)
    order = np.argsort(owners, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(owners[order], prepend=0)))[1:]
    found = []
    for group in sorted(groups, key=lambda group: level[group, 1].mean()):
        group = group[np.argsort(level[group, 0])]
        stretches = np.split(group, np.flatnonzero(np.diff(level[group, 0]) > WIDEST_GAP) + 1)
        if written := [s for s in stretches if looks_written(page, x[s], y[s], height)]:
            found.append(np.concatenate(written))
    # In a picture of something else, a few scraps among many pass by chance.
    if sum(map(len, found)) < LEAST_WRITING * len(x):
        raise SampleError(NOT_WRITING)
    most = max(map(len, found))
    found = [own for own in found if len(own) > most / 10 or np.ptp(level[own, 0]) > SHORTEST_LINE]
    sizes = _sizes([mask_of(x[own], y[own], mask.shape)[0] for own in found])
    return [
        _cut(page, x[own], y[own], turn, size, number=number, rows=rows)
        for own, size in zip(found, sizes, strict=True)
    ]


def _sizes(lines: list[Picture]) -> Floats:
    """The letter height to draw each line's mask by.

    The page's usual one is the surer, but a heading or a cramped note has its own.
    """
    sizes = np.array([_size_of(mask) for mask in lines]).clip(SMALLEST_LETTERS)
    amounts = np.array([cv2.countNonZero(mask) for mask in lines])
    usual = np.quantile(sizes, 0.5, weights=amounts, method="inverted_cdf")
    own = sizes / np.clip(sizes / usual, 1 / SAME_SIZE, SAME_SIZE)
    return np.where(amounts < amounts.max() / 8, usual, own)


def _size_of(line: Picture) -> float:
    """Measured on a softened copy, since specks, ragged edges and breaks all shorten the runs."""
    x, y = places(line)
    along, middle = (COARSE * values for values in middle_of(x / COARSE, y / COARSE))
    spread = np.median(np.abs(y - np.interp(x, along, middle)))  # which breaks do not change
    soft = cv2.GaussianBlur(line, (0, 0), max(spread / 8, 0.5))
    outlines = outlines_of(above(soft, np.median(soft[y, x]) / 2))
    return SOFTENED * letter_size(*outlines, shortest=spread / 2)


def _cut(
    page: CleanPage,
    x: NDArray[np.int32],
    y: NDArray[np.int32],
    turn: Floats,
    height: float,
    *,
    number: int,
    rows: int,
) -> Line:
    """The strip through one line's pixels, free of its neighbours."""
    own, box = mask_of(x, y, page.darkness.shape)
    top, left = box[0].start, box[1].start
    level = (np.column_stack([x - left, y - top]) @ turn).T
    height *= overflow(*level / height)
    along, across = level / height
    inked = np.unique(np.rint(along * UNIT)) / UNIT
    inked = np.r_[inked[0] - MARGIN, inked, inked[-1] + MARGIN]
    closed = closed_up(inked)
    columns = np.interp(np.arange(FINE * int(closed[-1] * UNIT / FINE)) / UNIT, closed, inked)
    course = np.column_stack([columns, np.interp(columns, *middle_of(along, across))])
    middle = height * course @ turn.T
    down = height / UNIT * turn[:, 1] * (np.arange(FINE * rows) - (FINE * rows - 1) / 2)[:, None]
    ink = cv2.min(page.darkness[box], cv2.dilate(own, square(max(height / 4, 3))))
    ink = cv2.convertScaleAbs(ink, alpha=255 / max(np.quantile(ink[own > 0], 0.95), 128))
    pieces = [
        cv2.remap(ink, part + down[:, None].astype(np.float32), None, cv2.INTER_LINEAR)
        for part in np.array_split(middle.astype(np.float32), len(middle) // 16_000 + 1)
    ]
    on_page = (middle[::FINE] + np.array([left, top]) + 0.5) * page.factor + page.origin
    return Line(np.hstack(pieces), number, on_page, down[0] * page.factor)
