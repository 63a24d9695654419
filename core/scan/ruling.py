"""Take out the ruling that the network marks, and keep the strokes that cross it."""

import cv2
import numpy as np

from core.scan.strokes import above, enlarged, peaks_of, square
from core.scan.survey import Cells
from core.strips import Picture, quantile

SHORTEST = 9  # cells; over this many a rule's direction is told
BARE = 22  # cells on bare paper: more than gaps between the straight baselines of Arabic words give
HIDDEN = 81  # cells over which words may hide it
AROUND = 41  # cells over which a rule is taken to be equally dark
TRUST = 0.002  # share of bare rule there, below which the page's rules say more of its darkness
SQUARED = 0.08  # share of the cells that rules cover each way on squared paper
DOTTED = 0.2  # the least share of its length that a dotted rule covers


def without_ruling(darkness: Picture, rule: Cells, hand: Cells, straight: float) -> Picture:
    """`rule` and `hand` are chances by cell. A rule keeps to one row for `straight` pixels."""
    if np.count_nonzero(rule > 0.5) < SHORTEST:
        return darkness
    turned = np.ascontiguousarray(rule.T), np.ascontiguousarray(hand.T)
    level, upright = _level_rules(rule, hand), _level_rules(*turned)
    squared = min(level.mean(), upright.mean()) > SQUARED
    if level.any():
        darkness = _without_level_rules(darkness, level, rule, hand, straight, solid=squared)
    if upright.any():
        darkness = cv2.transpose(darkness)
        darkness = _without_level_rules(darkness, upright, *turned, straight, solid=squared)
        darkness = cv2.transpose(darkness)
    return darkness


def _level_rules(rule: Cells, hand: Cells) -> Picture:
    """Their cells. A straight run inside a word is no rule: some of it must lie on bare paper."""
    across, down = (cv2.blur(rule, size) for size in ((SHORTEST, 1), (1, SHORTEST)))
    seen = ((across > 0.25) & (across > 0.6 * down)).view(np.uint8)
    level = cv2.morphologyEx(seen, cv2.MORPH_CLOSE, np.ones((1, HIDDEN), np.uint8))
    count, labels = cv2.connectedComponents(level)
    bare = (seen > 0) & (rule > 0.6) & (hand < 0.3)
    bare[1:] &= ~bare[:-1]  # one cell for each column
    real = np.bincount(labels[bare], minlength=count) >= BARE
    return np.asarray(real[labels.astype(np.intp)])


def _without_level_rules(
    darkness: Picture, ruled: Picture, rule: Cells, hand: Cells, straight: float, *, solid: bool
) -> Picture:
    bare = ruled * rule**2 * (1.01 - hand) ** 2
    peaks = cv2.dilate(peaks_of(darkness, rule.shape), np.ones((2, 3), np.uint8))  # of the dots
    total, share = (cv2.blur(p, (AROUND, 5)) for p in (bare * peaks, bare))
    usual = (bare * peaks).sum() / bare.sum()
    near: Picture = cv2.dilate(ruled.view(np.uint8), np.ones((2, 5), np.uint8))
    near |= np.roll(near, -1, axis=0) & (rule > 0.05)
    rules = enlarged(
        cv2.convertScaleAbs((total + TRUST * usual) / (share + TRUST)) * near, darkness.shape
    )
    if solid:  # squares meet so many strokes that only what runs on unbroken may go
        unbroken = np.ones((1, int(0.7 * straight) | 1), np.uint8)
        wide = cv2.dilate(darkness, np.ones((3, 1), np.uint8))
        rules = cv2.min(rules, cv2.morphologyEx(wide, cv2.MORPH_OPEN, unbroken))
    on_rule = above(cv2.addWeighted(darkness, 2, rules, -1, 0), 0)
    on_rule &= enlarged(np.uint8(255) * (bare > 0.2 * bare.max()), darkness.shape)
    upright = np.ones((int(1.2 * _thickness(on_rule) + 2) | 1, 1), np.uint8)
    crossing = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, upright)
    darker = cv2.min(darkness, cv2.addWeighted(darkness, 3, rules, -3.6, 0))
    if solid:
        flat = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, np.ones((1, 7), np.uint8))
        return cv2.max(cv2.max(crossing, darker), cv2.addWeighted(darkness, 1, flat, -2, 0))
    # The feet of letters lie in the same cells as the rule, but do not run on as it does.
    along = cv2.blur(cv2.subtract(darkness, crossing), (int(straight) | 1, 1))
    running = above(cv2.addWeighted(along, 1 / DOTTED, rules, -1, 0), 0)
    busiest = cv2.dilate(along, np.ones((2 * len(upright) + 5, 1), np.uint8))
    running &= above(cv2.addWeighted(along, 2, busiest, -1, 0), 0)
    # Nor is pencil as dark as the printed dots that it passes between.
    as_dark = above(cv2.addWeighted(darkness, 2.5, rules, -1, 0), 0)
    aside = cv2.subtract(darkness, cv2.dilate(cv2.min(running, as_dark), square(3)))
    return cv2.max(cv2.max(crossing, darker), aside)


def _thickness(rules: Picture) -> float:
    """In pixels, from a mask. Of a dotted rule, through the middles of its dots."""
    columns = np.pad(rules[:, :: rules.size // 100_000 * 2 + 3].T, ((0, 0), (1, 1)))
    changes = np.flatnonzero(np.diff(columns.ravel()))
    return quantile(changes[1::2] - changes[::2], 0.7) if len(changes) else 1.0
