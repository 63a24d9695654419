"""A picture of handwriting, as the user brought it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Box:
    """A rectangle on one page, in that page's pixels."""

    page: int
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, eq=False)
class Scan:
    """Upright pages, and the parts of them that the user wants read."""

    pages: tuple[NDArray[np.uint8], ...]  # each (height, width) grey or (height, width, 3) RGB
    regions: tuple[Box, ...] = ()  # read only these; none means everything
    masks: tuple[Box, ...] = ()  # never read these
