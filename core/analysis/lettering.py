"""A line of writing as a person sees it: its slant, the band of its small letters, their pitch.

Ink is drawn first, so that one set of measurements serves both media.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.ink.ink import Ink
from core.ink.reader import layout_of
from core.ink.render import Pen, Trail, draw, lay_out
from core.models.page_reader import find_lines
from core.sample import Sample
from core.scan.lines import Line
from core.scan.strokes import above, places, stroke_width
from core.strips import FINE, UNIT, Picture

ROWS = 5 * UNIT  # of a line's picture, with room for the tallest letters
INKED = 90  # darkness from which a pixel is part of a stroke
SLANTS = np.arange(-45, 61, 1.5)  # degrees tried; hands lean further right than left
SLANT_PIXELS = 5000  # are enough to find it
FEWEST_STROKES = 3  # across the middle of a line; fewer give it no pitch
WORD_GAP = 0.7  # x-heights; letters within a word are seldom further apart


@dataclass(frozen=True, eq=False)
class Lettering:
    """One line, level and sheared upright. Lengths are in pixels of `upright`."""

    source: Trail | Line  # a trail's points index the whole ink
    upright: Picture  # (ROWS, columns)
    margin: int  # columns added at each end, for the shear
    lean: float  # rightward for each unit of height, before the shear
    top: int  # the first row of the small letters
    base: int  # the row after their last
    pen: float  # the width of a stroke

    @property
    def x_height(self) -> float:
        """The band, less the half of a stroke by which a pen widens it on uneven letters."""
        return max(self.base - self.top - self.pen / 2, UNIT / 4)

    def crossings(self) -> NDArray[np.int64]:
        """The column at which each stroke crosses the middle of the small letters."""
        return np.flatnonzero(_entries(self.upright[(self.top + self.base) // 2]))

    def gaps(self) -> NDArray[np.int64]:
        """(gaps, 2) the first blank column between small letters, and the next inked one."""
        inked = (self.upright[self.top : self.base] > INKED).any(axis=0)
        return (np.flatnonzero(np.diff(inked, prepend=False, append=False))[1:-1]).reshape(-1, 2)

    def word_gaps(self) -> NDArray[np.int64]:
        """Those of `gaps` that part words: the wide ones, unless all are as narrow as letters'."""
        gaps = self.gaps()
        widths = gaps[:, 1] - gaps[:, 0]
        if not len(widths):
            return gaps
        # Weighted by their squares, the few wide gaps outvote the many between letters.
        usual = np.quantile(widths, 0.5, weights=widths**2, method="inverted_cdf")
        return gaps[widths >= max(0.55 * usual, WORD_GAP * self.x_height)]

    def neighbours(self) -> NDArray[np.int64]:
        """(pairs, 2) the crossings that follow one another within a word."""
        crossings = self.crossings()
        words = np.searchsorted(self.word_gaps()[:, 0], crossings)
        return np.column_stack([crossings[:-1], crossings[1:]])[words[:-1] == words[1:]]

    def pitch(self) -> float:
        """The mean distance from one stroke to the next within a word; NaN if words have one."""
        pairs = self.neighbours()
        return float(np.diff(pairs).mean()) if len(pairs) else np.nan


def lettering_of(sample: Sample) -> Iterator[Lettering]:
    """A scan's lines, or each line's worth of an ink's writing, bar those too slight to measure."""
    for source, picture in _pictures(sample):
        if (picture > INKED).any():
            line = _measured(source, picture)
            if len(line.crossings()) >= FEWEST_STROKES:
                yield line


def _pictures(sample: Sample) -> Iterator[tuple[Trail | Line, Picture]]:
    if not isinstance(sample, Ink):
        try:
            lines = find_lines(sample, rows=ROWS // FINE)
        except SampleError:
            return
        yield from ((line, line.fine) for line in lines)
    elif sample.stroke_count:
        layout = layout_of(sample)
        for rows in layout.passages(upright := layout.upright(sample)):
            if trail := lay_out(upright[rows]):
                picture = draw(trail.xy, trail.start, (ROWS, int(trail.length * UNIT) + 1), Pen())
                yield replace(trail, points=trail.points + rows.start), picture


def _measured(source: Trail | Line, picture: Picture) -> Lettering:
    lean = _lean(picture)
    margin = int(abs(lean) * ROWS / 2) + 1
    upright = np.zeros((ROWS, picture.shape[1] + 2 * margin), np.uint8)
    for row, shift in enumerate(np.rint(margin + lean * (np.arange(ROWS) - ROWS / 2)).astype(int)):
        upright[row, shift : shift + picture.shape[1]] = picture[row]
    # Small letters lie where a row meets at least half as many strokes as the busiest does.
    strokes = np.convolve(_entries(upright).sum(axis=1), np.ones(5) / 5, "same")
    peak = int(strokes.argmax())
    sparse = np.r_[-1, np.flatnonzero(strokes < strokes[peak] / 2), ROWS]
    top, base = sparse[sparse < peak][-1] + 1, sparse[sparse > peak][0]
    return Lettering(
        source, upright, margin, lean, int(top), int(base), stroke_width(above(upright, INKED))
    )


def _entries(darkness: Picture) -> NDArray[np.bool_]:
    """Where a stroke begins, going right along each row."""
    inked = darkness > INKED
    return np.asarray(inked & np.diff(inked, prepend=False))


def _lean(picture: Picture) -> float:
    """The shear at which the ink gathers best into columns."""
    x, y = places(above(picture, INKED))
    random = np.random.default_rng(0)
    chosen = random.permutation(len(x))[: max(SLANT_PIXELS, len(x) // 4)]
    across = x[chosen] + random.random(len(chosen))  # or the pixel grid would favour upright
    leans = np.tan(np.radians(SLANTS))
    columns = (across + leans[:, None] * (y[chosen] - ROWS / 2) + ROWS).astype(np.int64) // 2
    counts = np.array([np.bincount(c, minlength=columns.max() + 1) for c in columns], np.float32)
    # Only detail as fine as a stroke counts, and not how words and gaps alternate.
    detail = cv2.blur(counts, (2, 1)) - cv2.blur(counts, (UNIT // 4 + 1, 1))
    gathering = np.square(detail).sum(axis=1)
    weights = np.maximum(gathering - (gathering.max() + np.median(gathering)) / 2, 0)
    weights[np.abs(SLANTS - SLANTS[gathering.argmax()]) > 12] = 0
    return float(np.average(leans, weights=weights)) if weights.any() else 0.0
