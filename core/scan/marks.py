"""Which marks on a clean page are writing, and how large it is."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.clean import CleanPage
from core.scan.strips import Picture
from core.scan.strokes import height_of_letters, mask_of, places, square, stroke_width

TALLEST = 9  # times the usual mark; a taller one is a frame, a bracket or the fold of a book
THINNESS = (1.7, 45)  # letter height over stroke width
ONE_DIRECTION = 0.8  # coherence of edges above which marks are grain, creases or bits of ruling
UNEVEN = 0.3  # change in the paper around strokes, as a share of their own contrast


def without_stray_marks(mask: Picture) -> Picture:
    """The mask without what is far taller or fatter than the page's usual marks."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    heights, areas = boxes[1:, cv2.CC_STAT_HEIGHT], boxes[1:, cv2.CC_STAT_AREA]
    if count <= 10:
        return mask
    usual = np.quantile(heights, 0.6, weights=np.sqrt(areas), method="inverted_cdf")
    x, y = places(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(2 * stroke_width(mask) + 3)))
    fat = np.bincount(labels[y, x], minlength=count)[1:] > 0.5 * areas
    stray = fat | (heights > TALLEST * usual)
    return np.asarray(mask * np.r_[False, ~stray][labels]) if stray.any() else mask


def character_height(mask: Picture) -> float:
    """A letter height for a lone character, whose parts may lie one above another; else 0."""
    x, y, width, height = cv2.boundingRect(mask)
    box = mask[y : y + height, x : x + width]
    if not 0.4 < width / max(height, 1) < 2.2:
        return 0.0
    crossings = (np.diff(box, axis=1, prepend=np.uint8(0)) == 255).sum(axis=1)
    inked = crossings[crossings > 0]
    blocks = cv2.connectedComponents(cv2.dilate(reduced_to(box, 32), square(11)))[0] - 1
    if inked.mean() > 4.5 or blocks > 1 or height > 70 * stroke_width(mask):
        return 0.0
    return max(height_of_letters(mask), height / 2.8)


def reduced_to(mask: Picture, side: int) -> Picture:
    return np.asarray(cv2.resize(mask, (side, side), interpolation=cv2.INTER_AREA))


def looks_written(
    page: CleanPage, x: NDArray[np.int32], y: NDArray[np.int32], height: float
) -> bool:
    """Whether some marks are thin strokes, as tall as letters, that turn, on even paper."""
    mask, box = mask_of(x, y, page.darkness.shape)
    own_height, width = height_of_letters(mask), stroke_width(mask)
    if own_height < 0.3 * height or cv2.countNonZero(mask) < 2.5 * height * width:
        return False
    if not THINNESS[0] < max(height, own_height) / width < THINNESS[1]:
        return False
    soft = cv2.GaussianBlur(mask, (0, 0), max(width / 2, 1.2))
    across, down = (d.astype(np.float32).ravel() for d in cv2.spatialGradient(soft))
    xx, yy, xy = float(across @ across), float(down @ down), float(across @ down)
    if np.hypot(xx - yy, 2 * xy) > ONE_DIRECTION * (xx + yy):
        return False
    paper, under = page.paper[box], mask > 0
    change = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, square(height))[under]
    return bool(np.median(change / np.maximum(paper[under], 1)) < UNEVEN * page.contrast)
