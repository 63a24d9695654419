"""Tell ink from paper and paper from desk, whatever the light."""

import cv2
import numpy as np

from core.scan.strokes import above, reduced, square
from core.strips import Picture

FAINTEST = 14  # darkness, of 255, below which nothing counts as ink
OVER_GRAIN = 4  # ink is this many times darker than the grain of its paper
OTHER_HUE = 0.09  # distance between shares of red, green and blue
EDGE = 0.12  # a change in log brightness that parts the sheet from what it lies on
DEEPEST_SHADOW = 0.25  # share of the paper's brightness


def _thumbnail(picture: Picture, side: float) -> tuple[Picture, int]:
    """The picture with about `side` squared pixels at most, and by how much it was reduced."""
    factor = int(np.ceil(np.sqrt(picture.shape[0] * picture.shape[1]) / side))
    return reduced(picture, factor), factor


def _edges(picture: Picture) -> float:
    return cv2.norm(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, square(3)), cv2.NORM_L2SQR)


def _closed(picture: Picture, side: float) -> Picture:
    """The picture with whatever is dark and narrower than `side` painted over."""
    return cv2.morphologyEx(picture, cv2.MORPH_CLOSE, square(side))


def ink_is_light(grey: Picture) -> bool:
    """Whether thin things are lighter than their surroundings, as chalk is."""
    light = dark = 0.0
    for side in (500, 60):
        small, _ = _thumbnail(grey, side)
        around = cv2.medianBlur(small, 21)
        light += _edges(np.clip(cv2.subtract(small, around), 8, 40))
        dark += _edges(np.clip(cv2.subtract(around, small), 8, 40))
    return light > 1.3 * dark


def brush_for(grey: Picture) -> int:
    """The side, in pixels, of a square that is wide enough to paint over every stroke."""
    small, factor = _thumbnail(grey, 500)
    sides = [side for side in (5, 9, 17, 33, 65, 129) if side <= max(min(small.shape) / 3, 5)]
    edges = [_edges(np.clip(cv2.subtract(_closed(small, side), small), 12, 50)) for side in sides]
    enough = next(s for s, e in zip(sides, edges, strict=True) if e >= 0.4 * max(edges))
    return max(2 * enough * factor, 21)


def darkness_of(grey: Picture, brush: int) -> tuple[Picture, Picture]:
    """How much darker than its paper each pixel is, and how grainy that paper is.

    Marks that do not stand out from the grain around them, as in wood or cloth, are left out.
    """
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    paper = _closed(smooth, brush)
    floor = cv2.max(paper, 40)  # near black, a ratio is all noise
    darkness, soft = (cv2.divide(cv2.subtract(paper, p), floor, scale=255) for p in (grey, smooth))
    cells = [max(side // (3 * brush), 1) for side in grey.shape]
    probes = cv2.resize(soft, (12 * cells[1], 12 * cells[0]), interpolation=cv2.INTER_NEAREST)
    by_cell = probes.reshape(cells[0], 12, cells[1], 12).swapaxes(1, 2).reshape(*cells, -1)
    grain = cv2.resize(np.sort(by_cell)[..., 36].copy(), grey.shape[::-1])
    clear = above(cv2.addWeighted(soft, 1, grain, -OVER_GRAIN, 0), FAINTEST)
    near = cv2.dilate(clear, square(brush / 3))
    return cv2.min(cv2.addWeighted(darkness, 1, grain, -1.4, 0), near), grain


def sheet_of(page: Picture, darkness: Picture, grain: Picture, brush: int) -> Picture:
    """A mask of the sheet: the outline of all that looks like the paper under the writing."""
    small, factor = _thumbnail(page, 250)
    colours = np.atleast_3d(_closed(small, max(brush / factor, 5))).astype(np.float32) + 8
    brightness = colours.mean(axis=2)
    strong = cv2.multiply(darkness, darkness, scale=1 / 64)
    rough = reduced(grain, factor)
    # Wood and cloth have dark marks too, but paper is the lighter and the smoother.
    writing = reduced(strong, factor) * brightness**3 / (4.0 + rough) ** 2
    if not writing.any():
        return np.zeros_like(darkness)
    inked = writing > 0
    under = np.column_stack([colours[inked], rough[inked]])
    medians = np.quantile(under, 0.5, axis=0, weights=writing[inked], method="inverted_cdf")
    paper, usual = medians[:-1], medians[-1]
    hue = np.abs(colours / brightness[..., None] - paper / paper.mean()).mean(axis=2)
    alike = (hue < OTHER_HUE) & (brightness > DEEPEST_SHADOW * paper.mean())
    alike &= rough < 2.0 * usual + 8
    alike &= cv2.morphologyEx(np.log(brightness), cv2.MORPH_GRADIENT, square(3)) < EDGE
    opened = cv2.morphologyEx(alike.astype(np.uint8), cv2.MORPH_OPEN, square(7))
    _, parts = cv2.connectedComponents(opened)
    shares = np.bincount(parts.ravel(), (writing * opened).ravel()) / writing.sum()
    sheet = np.zeros(parts.shape, np.uint8)
    if (corners := cv2.findNonZero((shares > 0.04)[parts].astype(np.uint8))) is not None:
        cv2.fillConvexPoly(sheet, cv2.convexHull(corners), 255)
    inside = cv2.erode(sheet, square(3))
    return cv2.resize(inside, darkness.shape[::-1], interpolation=cv2.INTER_NEAREST)
