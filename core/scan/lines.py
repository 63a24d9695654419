"""Find the lines of handwriting in a scan, and cut each out as a strip."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.scan.clean import INKED, NOT_WRITING, CleanPage, clean_page
from core.scan.marks import character_height, looks_written, without_stray_marks
from core.scan.rows import rows_of
from core.scan.scan import Scan
from core.scan.strips import (
    FINE,
    MARGIN,
    STRIP_HEIGHT,
    UNIT,
    WIDEST_GAP,
    Floats,
    Picture,
    closed_up,
    middle_of,
)
from core.scan.strokes import above, height_of_letters, mask_of, places, reduced, slope_of, square

SMALLEST_LETTERS = 4  # pixels
SHORTEST_SLOPED = 9  # letter heights; the slope of anything shorter cannot be told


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
    chosen = {box.page for box in scan.regions}
    for number in range(len(scan.pages)):
        try:
            if not chosen or number in chosen:
                lines += _lines_on(clean_page(scan, number), number, rows)
        except SampleError as error:
            refusal = error
    if not lines:
        raise refusal
    return lines


def count_lines(scan: Scan) -> int:
    return len(find_lines(scan))


def _lines_on(page: CleanPage, number: int, rows: int) -> list[Line]:
    mask = without_stray_marks(above(page.darkness, INKED))
    character = character_height(mask)
    height = character or height_of_letters(mask)
    if height < SMALLEST_LETTERS:
        raise SampleError("No handwriting was found: the marks are too small or too flat to read.")
    if (factor := height / UNIT) > 1.3:  # sampling strips from larger letters would alias them
        darkness, paper = reduced(page.darkness, factor), reduced(page.paper, factor)
        page = replace(page, darkness=darkness, paper=paper, factor=page.factor * factor)
        mask, height = above(reduced(mask, factor), 60), UNIT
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
    lines = []
    for group in sorted(groups, key=lambda group: level[group, 1].mean()):
        group = group[np.argsort(level[group, 0])]
        stretches = np.split(group, np.flatnonzero(np.diff(level[group, 0]) > WIDEST_GAP) + 1)
        if written := [s for s in stretches if looks_written(page, x[s], y[s], height)]:
            own = np.concatenate(written)
            lines.append(_cut(page, x[own], y[own], turn, height, number=number, rows=rows))
    if not lines:
        raise SampleError(NOT_WRITING)
    return lines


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
    # The page's letter height is the surer, but a heading or a cramped note has its own.
    ratio = height_of_letters(own) / height
    if np.ptp(x) > 5 * height * ratio:
        height *= ratio / np.clip(ratio, 0.85, 1.15)

    along, across = (np.column_stack([x - left, y - top]) @ turn / height).T
    inked = np.unique(np.rint(along * UNIT)) / UNIT
    inked = np.r_[inked[0] - MARGIN, inked, inked[-1] + MARGIN]
    closed = closed_up(inked)
    columns = np.interp(np.arange(FINE * int(closed[-1] * UNIT / FINE)) / UNIT, closed, inked)
    course = np.column_stack([columns, np.interp(columns, *middle_of(along, across))])
    middle = height * course @ turn.T
    down = height / UNIT * turn[:, 1] * (np.arange(FINE * rows) - (FINE * rows - 1) / 2)[:, None]
    ink = page.darkness[box] & cv2.dilate(own, square(max(height / 4, 3)))
    pieces = [
        cv2.remap(ink, part + down[:, None].astype(np.float32), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        for part in np.array_split(middle.astype(np.float32), len(middle) // 16_000 + 1)
    ]
    on_page = (middle[::FINE] + np.array([left, top]) + 0.5) * page.factor + page.origin
    return Line(np.hstack(pieces), number, on_page, down[0] * page.factor)
