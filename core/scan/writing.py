"""Which pixels of an upright picture belong to which line of handwriting."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.clean import INKED, cleaned
from core.scan.glance import Lie, Map
from core.scan.lines import Line, Pixels, cut_out
from core.scan.rows import Labels, Rows, rows_of
from core.scan.strokes import above, places, reduced, stroke_width
from core.scan.survey import Cells, Survey
from core.strips import STRIP_HEIGHT, UNIT, WIDEST_GAP, Floats, Picture

SHORTEST_LINE = 3  # letter heights; beside far longer lines, less is a stray loop or tail
# The mean chance of handwriting over a line's ink:
SURE = 0.72  # that a line needs
LIKELY, PLAIN = 0.6, 0.88  # or the first, if another line on the page has the second
PERHAPS = 0.2  # the least for any of that ink
FAIRLY_PLAIN = 0.8  # that a line needs if it is slight or pale beside the others
SHORTNESS = 0.6  # over its length in letter heights, which the best line needs beyond SURE
MOSTLY = 0.5  # share of the ink that the lines must hold if none is plain
WHOLE = 0.7  # share of a connected mark that decides for the rest of it
PALER = 0.78  # than the usual line, for one to be suspect
BRIDGED = 21  # cells; a doubtful word is read if there is handwriting on both sides

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Writing:
    darkness: Picture  # clean, of a part of the picture and perhaps reduced
    lines: list[Pixels]  # in that
    turn: Floats  # (2, 2) such that `xy @ turn` is level
    origin: Floats  # x, y in the picture of that part's corner
    scale: Floats  # the picture's pixels for each of its own, across and down
    owners: Labels  # by cell: the place in `lines`, counted from 1, or 0 if it is not read
    printed: list[float]  # for each line, the mean chance that its ink is print after all
    specked: bool  # the strokes were dithered or broken, and had to be joined up
    _strips: dict[int, list[Line]] = field(default_factory=dict)

    @property
    def read(self) -> Flags:
        return self.owners > 0

    def strips(self, rows: int = STRIP_HEIGHT) -> list[Line]:
        """One for each line, placed in `darkness`."""
        if rows not in self._strips:
            self._strips[rows] = cut_out(self.darkness, self.lines, self.turn, rows)
        return self._strips[rows]

    @property
    def pen(self) -> float:
        """The width of the strokes, in the picture's pixels."""
        return stroke_width(above(self.darkness, INKED)) * float(self.scale[0])


def writing_of(survey: Survey, chances: Cells) -> Writing | None:
    """`chances` are the survey's own, unless it is overruled."""
    if (rows := rows_of(survey, chances)) is None:
        return None
    written = (rows.owners > 0) & _perhaps_written(chances)
    left, top, width, height = cv2.boundingRect(written.view(np.uint8))
    if not width:
        return None
    room = int(survey.letter / survey.cell[0]) + 1
    first = np.maximum([left - room, top - room], 0)
    last = np.minimum([left + width + room, top + height + room], written.shape[::-1])
    cells = np.s_[first[1] : last[1], first[0] : last[0]]
    (x0, y0), (x1, y1) = np.floor(first * survey.cell), np.ceil(last * survey.cell)
    grey = survey.grey[int(y0) : int(y1), int(x0) : int(x1)]
    part, owners = chances[(..., *cells)], rows.owners[cells]
    darkness, strengths, specked = cleaned(grey, part, owners, survey.letter, rows.turn[1, 0])
    mask = above(darkness, INKED)
    if (factor := survey.letter / UNIT) > 1.3:  # sampling strips from larger letters would alias
        darkness, mask = reduced(darkness, factor), above(reduced(mask, factor), INKED)
    scale = np.array(grey.shape[::-1]) / darkness.shape[::-1]

    x, y = places(mask)
    cell = y * len(owners) // len(mask), x * owners.shape[1] // mask.shape[1]
    hand, printed = part[Map.HAND][cell], part[Map.PRINT][cell]
    marks = cv2.connectedComponents(mask)[1][y, x].astype(np.int64)
    lines = _by_mark(marks, owners[cell], hand, written[cells][cell])
    kept = {
        number: own
        for number, own in _real_lines(lines, x * scale[0] / survey.letter, hand, printed).items()
        if strengths[number] > PALER or _pale_ink(survey, rows, number, hand[own].mean())
    }
    if not kept:
        return None
    pixels = [(x[own], y[own]) for own in kept.values()]
    renumbered = np.zeros(rows.owners.max() + 1, np.int64)
    renumbered[list(kept)] = 1 + np.arange(len(kept))
    owners, doubts = renumbered[rows.owners] * written, [printed[v].mean() for v in kept.values()]
    return Writing(darkness, pixels, rows.turn, np.array([x0, y0]), scale, owners, doubts, specked)


def _real_lines(lines: Labels, along: Floats, hand: Cells, printed: Cells) -> dict[int, Labels]:
    """The pixels of each line that is handwriting, given theirs, their places and their chances."""
    order = np.argsort(lines.astype(np.uint16), kind="stable")
    found = {}
    for number, own in enumerate(np.split(order, np.cumsum(np.bincount(lines)))):
        if number and len(own) and len(own := own[_unscattered(along[own], hand[own])]):
            found[number] = own
    chances = {number: hand[own].mean() for number, own in found.items()}
    plain = any(chances[n] > PLAIN and np.ptp(along[found[n]]) > SHORTEST_LINE for n in found)
    # Among print, a line that might be either is likelier to be more print.
    in_print = printed.sum() / (hand.sum() + printed.sum() + 1)
    least = max(LIKELY if plain else SURE, PLAIN * in_print)
    found = {number: own for number, own in found.items() if chances[number] > least}
    amounts = [len(own) for own in found.values()]
    # In a picture of something else, a few scraps pass by chance, and the shorter the likelier.
    needs = {n: min(SURE + SHORTNESS / (np.ptp(along[found[n]]) + 0.1), PLAIN) for n in found}
    if not plain and (
        sum(amounts) < MOSTLY * len(lines) or all(chances[n] < needs[n] for n in found)
    ):
        return {}
    return {
        number: own
        for number, own in found.items()
        if len(own) > max(amounts) / 10
        or (np.ptp(along[own]) > SHORTEST_LINE and chances[number] > FAIRLY_PLAIN)
    }


def _unscattered(along: Floats, hand: Cells) -> Flags:
    """Which of a line's pixels are not in specks or doubtful marks far from the rest."""
    steps = along.astype(np.int64)
    inked = np.bincount(steps) > 0
    gaps = np.diff(np.flatnonzero(inked), prepend=0) > WIDEST_GAP
    stretch = np.cumsum(gaps)[np.cumsum(inked) - 1][steps]
    amounts = np.bincount(stretch)
    real = (np.bincount(stretch, hand) > 0.5 * amounts) & (amounts > amounts.max() / 60)
    return np.asarray(real[stretch])


def _perhaps_written(chances: Cells) -> Flags:
    row = np.ones((1, BRIDGED), np.uint8)
    between = cv2.morphologyEx(chances[Map.HAND], cv2.MORPH_CLOSE, row, borderValue=[0]) > 0.5
    between &= (chances[Map.PRINT] < 0.9) & (chances[Map.RULE] < 0.1)
    return np.asarray(between | (chances[Map.HAND] > PERHAPS))


def _by_mark(marks: Labels, owners: Labels, hand: Cells, perhaps: Flags) -> Labels:
    """The line of each inked pixel, or 0. A mark is cut only if it joins two different things."""
    if not len(marks):
        return marks
    sizes = np.maximum(np.bincount(marks), 1)
    written = (np.bincount(marks, hand) > WHOLE * sizes)[marks] | perhaps
    usual = np.rint(np.bincount(marks, owners) / sizes).astype(np.int64)[marks]
    whole = np.bincount(marks, owners == usual) > WHOLE * sizes
    return np.where(whole[marks], usual, owners) * written


def _pale_ink(survey: Survey, rows: Rows, number: int, chance: float) -> bool:
    """Whether a pale line is neither a stain nor, being mirrored, what shows from the back."""
    lie = survey.lie_of(*np.nonzero((rows.owners == number) & (survey.chances[Map.HAND] > 0.5)))
    return bool(chance > FAIRLY_PLAIN and lie[Lie.MIRRORED] + lie[Lie.FLIPPED] < 0.55)
