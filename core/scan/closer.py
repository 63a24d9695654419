"""A closer look at lines that the page reader is unsure of, by the strip reader.

That network sees letters twice as large, and has learnt not to go by their slant. It answers for
each window of a strip. The fewer windows there are, the more is asked of their average.
"""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np

from core.scan.glance import Lie
from core.scan.lines import Line
from core.scan.survey import Cells, softmax
from core.strips import FINE, Picture, shrunk

Closer = Callable[[Cells], Cells]  # from windows to a logit for each of Shows

WINDOW = 128  # pixels, about a word and a half
A_FEW, A_LINE, MANY = 3, 12, 96  # the most windows that are shown
# Chances of print:
HINT = 0.15  # from which a line is suspect; 99 in 100 real lines of words stay below
PRINT = 0.35, 0.9  # that the suspects need together: see `exceeds`
PLAINLY_WRITTEN = 0.75  # the chance of handwriting with its top up; long drawings reached 0.69


class Shows(IntEnum):
    """What is in a window. The first four are handwriting, and are numbered as in Lie."""

    UPRIGHT = 0
    MIRRORED = 1
    FLIPPED = 2
    UPSIDE_DOWN = 3
    PRINT = 4
    OTHER = 5


def exceeds(values: Cells, limit: tuple[float, float]) -> bool:
    """Whether the windows' mean is above the first plus the second over the root of their count."""
    return bool(values.mean() > limit[0] + limit[1] / math.sqrt(len(values)))


def odds_of(lie: Lie, lines: Sequence[Line], closer: Closer, most: int = A_LINE) -> Cells:
    """By window, the log odds that lines are MIRRORED, or UPSIDE_DOWN, whatever else they are.

    Each is shown both ways, so that a liking for either cancels out.
    """
    windows = _windows(lines, most)
    chances = softmax(closer(np.concatenate([windows, flipped(windows, lie)])), axis=1)
    by_bits = chances[:, : Shows.PRINT].reshape(2, -1, 2, 2)
    shares = np.log(by_bits.sum(axis=2 if lie == Lie.MIRRORED else 3))
    as_it_is, other_way = shares[..., 1] - shares[..., 0]
    return np.asarray(as_it_is - other_way) / 2


def printed_among(lines: Sequence[Line], doubtful: Sequence[Line], closer: Closer) -> list[int]:
    """The places in `lines` of those that are print. A few windows of `doubtful` may settle it."""
    first = _chances(doubtful, closer, min(A_FEW * len(doubtful), A_LINE))
    if first[:, Shows.PRINT].mean() < 2 * HINT:
        return []
    by_line = (_chances([line], closer, A_LINE)[:, Shows.PRINT] for line in lines)
    suspects = {place: chances for place, chances in enumerate(by_line) if chances.mean() > HINT}
    return [*suspects] if suspects and exceeds(np.concatenate([*suspects.values()]), PRINT) else []


def plainly_written(lines: Sequence[Line], closer: Closer) -> bool:
    """A drawing of one or two windows passes for a word, but a longer one has no clear top."""
    top_up = _chances(lines, closer, MANY)[:, : Shows.FLIPPED].sum(axis=1)
    return len(top_up) >= A_FEW and bool(top_up.mean() > PLAINLY_WRITTEN)


def flipped(pixels: Picture, lie: int) -> Picture:
    return pixels[..., :: -1 if lie & Lie.FLIPPED else 1, :: -1 if lie & Lie.MIRRORED else 1]


def _chances(lines: Sequence[Line], closer: Closer, most: int) -> Cells:
    return softmax(closer(_windows(lines, most)), axis=1)


def _windows(lines: Sequence[Line], most: int) -> Cells:
    """(windows, 1, rows, WINDOW) darkness, spread evenly over the lines."""
    ribbon, width = np.hstack([line.fine for line in lines]), FINE * WINDOW
    if (missing := width - ribbon.shape[1]) > 0:
        ribbon = np.pad(ribbon, ((0, 0), (0, missing)))
    count = min(math.ceil(ribbon.shape[1] / width), most)
    firsts = np.linspace(0, ribbon.shape[1] - width, count).astype(int)
    windows = np.stack([shrunk(ribbon[:, first : first + width]) for first in firsts])
    return np.asarray(windows[:, None] / np.float32(255), np.float32)
