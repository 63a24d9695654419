"""From a page as it was photographed to its handwriting in full ink on even paper."""

import cv2
import numpy as np

from core.scan.glance import Map
from core.scan.rows import Labels
from core.scan.ruling import without_ruling
from core.scan.strokes import (
    above,
    enlarged,
    height_of_letters,
    ink_level,
    peaks_of,
    square,
)
from core.scan.survey import Cells
from core.strips import Floats, Picture

INKED = 70  # darkness, of 255, from which a pixel of a clean page is part of a stroke
FAINTEST = 12  # darkness of a full stroke, of 255, below which there is none
SAME_INK = 1.3  # lines that are darker or paler than the usual by more are brought to it
RULE_DRIFT = 7  # pixels that a sloping rule may rise along the stretch that tells it from a stroke
ROUGH = 0.5  # share of the darkness that a slight blur moves, from which strokes may be specks
SPECKS = 8  # pixels; lower letters may be the pieces of broken strokes
SOFTENING, JOINED = 1.5, 1.8  # a blur in pixels, and how much it raises them if they are
PALE_STROKES = 0.8  # of the ink's level: mended strokes are uneven


def cleaned(
    grey: Picture, chances: Cells, owners: Labels, letter: float, slope: float
) -> tuple[Picture, Floats, bool]:
    """Darkness with all ink at 255, each line's own against the usual, and if it was in specks.

    `chances` and `owners` are by cell, and `letter` is in pixels.
    """
    darkness = _darkness_of(grey, max(round(0.9 * letter), 21))
    written = (chances[Map.HAND] > 0.5) & (owners > 0)
    inside = enlarged(np.uint8(255) * written, darkness.shape)
    if specked := _in_specks(darkness & inside):
        darkness = cv2.GaussianBlur(darkness, (0, 0), SOFTENING)
    straight = min(3 * letter, RULE_DRIFT / (abs(slope) + 0.01))
    darkness = without_ruling(darkness, chances[Map.RULE], chances[Map.HAND], straight)
    strengths = _strengths(darkness, owners * written, owners.max() + 1)
    gains = np.where(np.abs(np.log(strengths)) > np.log(SAME_INK), 1 / strengths, 1)
    if (gains != 1).any():
        by_pixel = enlarged(gains.astype(np.float32)[owners], darkness.shape)
        darkness = cv2.multiply(darkness, by_pixel, dtype=cv2.CV_8U)
    level = ink_level(darkness & inside)
    if level < FAINTEST:
        return np.zeros_like(darkness), strengths, specked
    level *= PALE_STROKES if specked else 1
    return _at_full_contrast(darkness, level, letter), strengths, specked


def _darkness_of(grey: Picture, brush: int) -> Picture:
    """How much darker each pixel is than its paper, which is what is left under a wide brush."""
    smooth = cv2.GaussianBlur(grey, (3, 3), 0)
    paper = cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, square(brush))
    floor = cv2.max(paper, 40)  # near black, a ratio is all noise
    rows, columns = (max(side // (3 * brush), 1) for side in grey.shape)
    probes = [enlarged(picture, (12 * rows, 12 * columns)) for picture in (paper, smooth, floor)]
    soft = cv2.divide(cv2.subtract(probes[0], probes[1]), probes[2], scale=255)
    by_patch = soft.reshape(rows, 12, columns, 12).swapaxes(1, 2).reshape(rows, columns, -1)
    grain = cv2.resize(np.sort(by_patch)[..., 36].copy(), grey.shape[::-1])
    darkness = cv2.divide(cv2.subtract(paper, grey), floor, scale=255)
    return cv2.addWeighted(darkness, 1, grain, -1.4, 0)


def _in_specks(darkness: Picture) -> bool:
    """Whether the strokes are dithered or broken, so that a blur joins them into letters."""
    moved = cv2.norm(darkness, cv2.blur(darkness, (3, 3)), cv2.NORM_L1)
    if moved <= ROUGH * cv2.norm(darkness, cv2.NORM_L1):
        return False
    height = height_of_letters(above(darkness, 0.36 * ink_level(darkness)))
    if height >= SPECKS:
        return False
    soft = cv2.GaussianBlur(darkness, (0, 0), SOFTENING)
    return height_of_letters(above(soft, 0.29 * ink_level(soft))) > JOINED * height


def _strengths(darkness: Picture, owners: Labels, count: int) -> Floats:
    """The darkness of each line's strokes over that of the page's."""
    if count <= 2:
        return np.ones(count)
    lines = owners[owners > 0]
    peaks = peaks_of(darkness, owners.shape)[owners > 0].astype(np.float64) + 1
    cubes, squares = (np.bincount(lines, peaks**power, count) for power in (3, 2))
    levels = cubes / np.maximum(squares, 1)  # a mean in which the bare cells count for little
    usual = np.quantile(levels[lines], 0.75) if len(lines) else 1
    return np.where(squares > 0, levels / usual, 1)


def _at_full_contrast(darkness: Picture, level: float, reach: float) -> Picture:
    """Ink at 255, without marks that are faint throughout, such as what shows from the back."""
    tones = np.clip((np.arange(256) / level - 0.12) / 0.88, 0, 1)
    darkness = cv2.LUT(darkness, (255 * tones).astype(np.uint8))
    return cv2.min(darkness, cv2.dilate(above(darkness, 120), square(reach)))
