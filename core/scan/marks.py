"""Which marks on a clean page are writing."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.clean import CleanPage
from core.scan.strokes import height_of_letters, marks_of, mask_of, places, square, stroke_width
from core.strips import Picture

# Against the page's usual mark:
TALLEST = 9  # a taller one is a frame, a bracket or the fold of a book
LONGEST_DASH = 2.5  # a longer one that never turns is an underline or a bit of ruling

THINNESS = (1.6, 45)  # letter height over stroke width
FATTEST = 1.1  # depth of the deepest ink over the stroke width; half, for a perfect pen
ONE_DIRECTION = 0.8  # coherence of edges above which marks are grain or creases
BUSIEST = 0.115  # change in the paper between the strokes, as a share of their contrast
PATCHIEST = 0.45  # contrast of the fainter strokes over that of the stronger


def without_stray_marks(mask: Picture) -> Picture:
    """The mask without what is far taller, fatter or straighter than the page's usual marks."""
    labels, boxes = marks_of(mask)
    heights, areas = boxes[1:, cv2.CC_STAT_HEIGHT], boxes[1:, cv2.CC_STAT_AREA]
    if len(boxes) <= 10:
        return mask
    usual = np.quantile(heights, 0.6, weights=np.sqrt(areas), method="inverted_cdf")
    x, y = places(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(2 * stroke_width(mask) + 3)))
    fat = np.bincount(labels[y, x], minlength=len(boxes))[1:] > 0.5 * areas
    stray = fat | (heights > TALLEST * usual)
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_TC89_KCOS)[0]:
        span = math.hypot(*cv2.boundingRect(outline)[2:])
        if span > LONGEST_DASH * usual and cv2.arcLength(outline, True) < 2.3 * span:
            stray[labels[outline[0, 0, 1], outline[0, 0, 0]] - 1] = True
    return np.asarray(mask * np.r_[False, ~stray][labels]) if stray.any() else mask


def character_height(mask: Picture) -> float:
    """A letter height for a lone character, whose parts may lie one above another; else 0."""
    x, y, width, height = cv2.boundingRect(mask)
    if not 0.4 < width / max(height, 1) < 2.2:
        return 0.0
    box = mask[y : y + height, x : x + width]
    crossings = (np.diff(box, axis=1, prepend=np.uint8(0)) == 255).sum(axis=1)
    if crossings[crossings > 0].mean() > 4.5 or height > 70 * stroke_width(box):
        return 0.0
    blot = cv2.dilate(cv2.resize(box, (32, 32), interpolation=cv2.INTER_AREA), square(15))
    in_one_piece = cv2.connectedComponents(blot)[0] == 2
    return max(height_of_letters(box), height / 2.8) if in_one_piece else 0.0


def looks_written(
    page: CleanPage, x: NDArray[np.int32], y: NDArray[np.int32], height: float
) -> bool:
    """Whether these pixels are thin strokes, as tall as letters, that turn, on plain paper."""
    mask, box = mask_of(x, y, page.darkness.shape, room=int(height))
    own_height, width = height_of_letters(mask), stroke_width(mask)
    if own_height < 0.3 * height or len(x) < 2.5 * height * width:
        return False
    if not THINNESS[0] < max(height, own_height) / width < THINNESS[1]:
        return False
    depths = cv2.distanceTransform(mask, cv2.DIST_L2, 3)[mask > 0]
    if np.quantile(depths, 0.9) > FATTEST * width or _coherence(mask, width) > ONE_DIRECTION:
        return False
    any_ink = cv2.dilate(page.marked[box], square(max(width, 3) + 2))
    bare = cv2.subtract(cv2.dilate(mask, square(2 * height)), any_ink)
    return bool(bare.any()) and _stands_out(page.grey[box], mask, bare, height=height, width=width)


def _coherence(mask: Picture, width: float) -> float:
    """1 if all edges run one way, 0 if they run every way."""
    soft = cv2.GaussianBlur(mask, (0, 0), max(width / 2, 1.2))
    across, down = (d.astype(np.float32).ravel() for d in cv2.spatialGradient(soft))
    xx, yy, xy = float(across @ across), float(down @ down), float(across @ down)
    return float(np.hypot(xx - yy, 2 * xy)) / max(xx + yy, 1)


def _stands_out(grey: Picture, ink: Picture, bare: Picture, *, height: float, width: float) -> bool:
    """Whether the picture as it came shows evenly dark `ink` against evenly light `bare` paper."""
    soft: Picture = cv2.GaussianBlur(grey, (3, 3), 0)
    total, share = (
        cv2.boxFilter(p, cv2.CV_32F, square(2 * height).shape) for p in (cv2.min(soft, bare), bare)
    )
    paper = 255 * total / (share + 1e-3)
    depth = (paper - soft) / np.maximum(paper, 40)
    contrast = np.quantile(depth[ink > 0], 0.75)
    faint, strong = np.quantile(cv2.dilate(depth, square(width + 1))[ink > 0], (0.25, 0.85))
    busy = np.quantile(np.abs(depth[bare > 0][::3]), 0.75)
    return bool(busy < BUSIEST * contrast and faint > PATCHIEST * strong)
