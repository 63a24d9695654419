"""What was read on each page, which way up, and what was left out."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.scan.lines import Line, find_lines
from core.scan.scan import Box, Scan


class LeftOut(IntEnum):
    PRINT = 1
    OTHER = 2  # drawings, stamps, ornament, ruling and what shows from the back


@dataclass(frozen=True, eq=False)
class Layout:
    """One page. Every place is in the pixels of the page as it is stored."""

    page: int
    turns: int  # `np.rot90(page, turns)` is upright
    mirrored: bool  # and is then to be flipped from left to right
    lines: list[Line]  # in reading order
    left_out: NDArray[np.uint8]  # a coarse grid over the whole page, of 0 or a LeftOut
    refusal: str = ""  # why there are no lines

    @property
    def outlines(self) -> list[NDArray[np.float32]]:
        """(4, 2) corners of each line, from the top left of its writing."""
        return [line.corners(np.array([[0, len(line.middle) - 1]]))[0] for line in self.lines]


def layouts_of(scan: Scan) -> list[Layout]:
    """One for each chosen page, whether or not it holds handwriting."""
    layouts = []
    for number in scan.chosen_pages:
        height, width = scan.pages[number].shape[:2]
        regions = tuple(box for box in scan.regions if box.page == number)
        alone = Scan(
            scan.pages, regions or (Box(number, 0, 0, width, height),), scan.masks, scan.turns
        )
        try:
            lines, refusal = find_lines(alone), ""
        except SampleError as error:
            lines, refusal = [], str(error)
        turns = scan.turn_of(number) or 0
        layouts.append(Layout(number, turns, False, lines, np.zeros((1, 1), np.uint8), refusal))
    return layouts
