"""What was read on each page, which way up, and what was left out."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from core.orientation import Orientation
from core.scan.lines import Line


class LeftOut(IntEnum):
    PRINT = 1
    OTHER = 2  # drawings, stamps, ornament and what shows from the back


@dataclass(frozen=True, eq=False)
class Layout:
    """One page. Every place is in the pixels of the page as it is stored."""

    page: int
    orientation: Orientation
    lines: list[Line]  # in reading order
    left_out: NDArray[np.uint8]  # a coarse grid over the whole page, of 0 or a LeftOut
    refusal: str = ""  # why there are no lines
