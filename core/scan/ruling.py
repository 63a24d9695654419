"""Take out ruling, margins and squares, and keep the strokes that cross them."""

import cv2
import numpy as np

from core.scan.strokes import above, ink_level, marks_of, places, slope_of, stroke_width
from core.strips import Picture

STRAIGHT = 61  # coarse pixels, each about half a stroke's width, over which a rule does not bend
SHORTEST = 170  # coarse pixels; a shorter rule counts only if it runs from edge to edge
BENDS = np.radians((0, -4, 4, -8, 8))  # pages curl, and perspective fans their rules out


def without_ruling(darkness: Picture) -> Picture:
    level = ink_level(darkness)
    mask = above(darkness, 0.3 * level)
    x, y = places(mask)
    if not len(x):
        return darkness
    width = stroke_width(mask)
    factor = max(min(int(width / 1.8), min(darkness.shape) // 8), 1)
    angle = slope_of(x.astype(np.float64), y.astype(np.float64), band=max(2 * width, 4))
    darkness = _without_level_rules(darkness, angle + BENDS, factor, 0.2 * level)
    turned = _without_level_rules(cv2.transpose(darkness), BENDS[:3] - angle, factor, 0.2 * level)
    return cv2.transpose(turned)


def _without_level_rules(
    darkness: Picture, angles: np.ndarray, factor: int, faintest: float
) -> Picture:
    coarse = cv2.dilate(darkness, np.ones((3 * factor, factor), np.uint8))[::factor, ::factor]
    rules: Picture = np.zeros(coarse.shape, np.uint8)
    for angle in angles:
        cores = cv2.erode(coarse, _ruler(angle), borderValue=0)
        if cores.max() > faintest:
            rules = np.maximum(rules, cv2.dilate(cores, _ruler(angle)))
    if rules.max() <= faintest:
        return darkness
    joined = cv2.dilate(above(rules, faintest), np.ones((1, 15), np.uint8))
    labels, boxes = marks_of(joined)
    spans = boxes[:, cv2.CC_STAT_WIDTH]
    long = spans >= max(SHORTEST, 300 / factor, coarse.shape[1] / 4)
    long |= spans >= max(coarse.shape[1], 150 / factor)
    if not long[1:].any():
        return darkness
    long[0] = False
    # Close writing can pass for a stretch of rule, so none is taken as darker than its usual self.
    found = np.flatnonzero(long[labels] & (rules > faintest))
    owners, values = labels.ravel()[found], rules.ravel()[found]
    usual = np.bincount(owners, values) / np.maximum(np.bincount(owners), 1)
    rules = np.zeros_like(rules)
    rules.ravel()[found] = np.minimum(values, 1.15 * usual[owners])
    rules = cv2.dilate(rules, np.ones((3, 9), np.uint8))
    rules = cv2.resize(rules, darkness.shape[::-1])
    on_rule = above(cv2.addWeighted(darkness, 2, rules, -1, 0), 0) & above(rules, faintest)
    upright = np.ones((int(1.3 * stroke_width(on_rule) + 2) | 1, 1), np.uint8)
    crossing = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, upright)
    darker = cv2.min(darkness, cv2.addWeighted(darkness, 3, rules, -3.6, 0))
    level = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, np.ones((1, 7), np.uint8))
    slanting = cv2.addWeighted(darkness, 1, level, -2, 0)
    return cv2.max(cv2.max(crossing, darker), slanting)


def _ruler(angle: float) -> Picture:
    """Every third pixel of a straight line through the middle."""
    along = np.arange(-(STRAIGHT // 2), STRAIGHT // 2 + 1, 3)
    across = np.rint(along * np.tan(angle)).astype(np.int64)
    kernel = np.zeros((np.ptp(across) + 1, STRAIGHT), np.uint8)
    kernel[across - across.min(), along - along.min()] = 1
    return kernel
