"""The same hand on another day, with another pen, through another scanner."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.strips import Picture, shrunk

CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
MARKER = 0.08  # share of patches
UNEVEN = 0.25  # share of patches whose size varies twice as much, as a word's can from its line's


def another_day(random: np.random.Generator) -> NDArray[np.float64]:
    """A (2, 2) change of size, aspect, slope and slant. Slant is the writer's, so it is slight."""
    size, aspect, turn, slant = random.normal(0, (0.14, 0.04, 0.02, 0.035))
    size *= 1 + (random.random() < UNEVEN)
    shape = [[np.exp(aspect), slant - turn], [turn, np.exp(-aspect)]]
    return np.asarray(np.exp(size) * np.array(shape))


def with_another_pen(fine: Picture, random: np.random.Generator) -> Picture:
    """Strokes made wider or narrower, flatter or patchier."""
    change = random.uniform(1, 3.5) if random.random() < MARKER else random.normal(0.15, 0.6)
    for _ in range(int(np.ceil(change)) if change > 0 else 1):
        changed = (cv2.dilate if change > 0 else cv2.erode)(fine, CROSS)
        share = min(abs(change), 1 if change > 0 else 0.75)
        fine = cv2.addWeighted(changed, share, fine, 1 - share, 0)
        change -= np.sign(change) * 0.999 * min(abs(change), 1)
    if random.random() < 0.3:
        grain = random.choice((3, 8, 24))
        flow = random.integers(130, 256, np.array(fine.shape) // grain + 1, dtype=np.uint8)
        fine = cv2.multiply(fine, cv2.resize(flow, fine.shape[::-1]), scale=1 / 255)
    return fine


def through_another_scanner(fine: Picture, random: np.random.Generator) -> NDArray[np.float32]:
    """A strip's darkness from 0 to 1, after blur, coarse pixels, JPEG, a tone curve and dirt."""
    blurred, coarse, hard, compressed, dirty, ruled = random.random(6) < (
        (0.25, 0.25, 0.15, 0.15, 0.15, 0.2)
    )
    if blurred:
        fine = cv2.GaussianBlur(fine, (0, 0), 0.5 + 2.3 * random.random() ** 2)
    if coarse:
        scale = random.uniform(0.35, 0.7)
        small = cv2.resize(cv2.blur(fine, (3, 3)), None, fx=scale, fy=scale)
        fine = cv2.resize(small, fine.shape[::-1])
    if hard:  # with noise, the threshold breaks or dithers the strokes
        noise = cv2.resize(random.standard_normal(np.array(fine.shape) // 2), fine.shape[::-1])
        level = random.uniform(0.25, 0.6) + max(random.uniform(-0.3, 0.4), 0) * noise
        fine = (fine > level.clip(0.1) * fine.max()).astype(np.uint8) * 255
    strip = shrunk(fine)
    if compressed:
        quality = (cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 90)))
        strip = np.asarray(cv2.imdecode(cv2.imencode(".jpg", strip, quality)[1], 0))
    darkness = strip.astype(np.float32) / max(int(strip.max()), 64)
    gamma, gain = np.exp(random.normal((0, 0.05), (0.2, 0.15))).tolist()
    darkness = np.minimum(gain * darkness**gamma, 1)
    if dirty:
        darkness += random.uniform(0, 0.06) * random.standard_normal(strip.shape, np.float32)
    if ruled:  # what is left of a line that clean-up took out
        first, last = np.sort(random.integers(strip.shape[1], size=2))
        dotted = random.random(last - first) ** random.uniform(0, 3)
        row = int(np.clip(random.normal(0.7, 0.15) * len(strip), 0, len(strip) - 1))
        darkness[row, first:last] += random.uniform(0.1, 0.8) * dotted
    return np.asarray(darkness.clip(0, 1))
