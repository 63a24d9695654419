"""What the page reader's network is shown, and what it answers.

It sees a page reduced until letters are about LETTER pixels high, and answers for cells of CELL by
CELL of those pixels.
"""

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.strokes import square
from core.strips import Picture

LETTER = 8
CELL = 2
BRUSH = 11  # pixels; wide enough to paint over any stroke at this size
NEAR = 13  # pixels around a mark within which the darkest ink sets its contrast
FLAT = 6  # darkness, of 255, added to that ink's, so that the grain of bare paper stays faint
_ROOTS = (255 * np.sqrt(np.arange(256) / 255)).astype(np.uint8)


class Map(IntEnum):
    """The network's channels. The first four are logits."""

    HAND = 0
    PRINT = 1
    RULE = 2
    MIDDLE = 3  # of a line of handwriting or print
    DROP = 4  # letter heights from here down to the middle of the line that this ink belongs to
    SIZE = 5  # the logarithm of the letter height over LETTER
    LIE = 6  # and on: a logit for each Lie


class Lie(IntEnum):
    """How writing lies. The first four are bits: flipped left to right, and top to bottom."""

    UPRIGHT = 0
    MIRRORED = 1
    FLIPPED = 2
    UPSIDE_DOWN = 3
    SIDEWAYS = 4  # any of those, transposed


def glance_at(grey: Picture) -> NDArray[np.float32]:
    """(2, height, width) darkness against the ink nearby, and against the paper.

    In the first, pencil looks like ink. The second tells it from what shows through the sheet.
    """
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(BRUSH))
    darkness = cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, 40), scale=255)
    ink = cv2.blur(cv2.dilate(darkness, square(NEAR)), (7, 7))
    relative = cv2.divide(darkness, cv2.add(ink, FLAT), scale=255)
    return np.stack([relative, cv2.LUT(darkness, _ROOTS)]) / np.float32(255)
