"""From a page as it was photographed to its writing alone, full ink on even paper."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from core.errors import SampleError
from core.scan.paper import FAINTEST, brush_for, darkness_of, ink_is_light, sheet_of
from core.scan.ruling import without_ruling
from core.scan.scan import Scan
from core.scan.strokes import above, ink_level, reduced, square, stroke_width
from core.strips import Picture

MOST_PIXELS = 9e6  # A4 at 300 dpi; larger pages are reduced
LONGEST_SIDE = 30_000  # OpenCV's limit for warping
SMALLEST_SIDE = 12
INKED = 70  # darkness, of 255, from which a pixel of a clean page is part of a stroke
PALE_STROKES = 0.8  # of the ink's level: mended strokes are uneven
BLANK = "No handwriting was found: the page is blank, or its marks are too faint."
NOT_WRITING = "No handwriting was found: the marks in the picture do not look like writing."


@dataclass(frozen=True)
class CleanPage:
    darkness: Picture
    grey: Picture  # the same part before any clean-up, with the ink dark
    marked: Picture  # a mask of the ink, and of the ruling that was taken out
    origin: tuple[float, float]  # x, y on the page of the first pixel
    factor: float  # page pixels for each pixel here

    def softened(self, sigma: float) -> "CleanPage":
        """With the specks of broken or dithered strokes run together."""
        darkness, grey = (cv2.GaussianBlur(p, (0, 0), sigma) for p in (self.darkness, self.grey))
        darkness = _at_full_contrast(darkness, max(ink_level(darkness), 1) * PALE_STROKES)
        return replace(
            self, darkness=darkness, grey=grey, marked=self.marked | above(darkness, INKED)
        )

    def reduced(self, factor: float) -> "CleanPage":
        pictures = (reduced(picture, factor) for picture in (self.darkness, self.grey, self.marked))
        darkness, grey, marked = pictures
        return CleanPage(darkness, grey, above(marked, INKED), self.origin, self.factor * factor)


def clean_page(scan: Scan, number: int) -> CleanPage:
    """The chosen part of one page. Raises SampleError if nothing is written there."""
    page, wanted, (left, top) = _chosen(scan, number)
    factor = int(np.ceil(max(np.sqrt(wanted.size / MOST_PIXELS), max(page.shape) / LONGEST_SIDE)))
    if factor > 1:
        page, wanted = reduced(page, factor), above(reduced(wanted, factor), 254)
    if min(wanted.shape) < SMALLEST_SIDE:
        raise SampleError("The picture, or the chosen part of it, is too small to hold writing.")
    grey: Picture = page if page.ndim == 2 else cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    if ink_is_light(grey):
        page, grey = ~page, ~grey
    brush = brush_for(grey)
    darkness, grain = darkness_of(grey, brush)
    darkness &= wanted
    darkness &= sheet_of(page, darkness, grain, brush)
    x, y, width, height = cv2.boundingRect(above(darkness, FAINTEST))
    if min(width, height) < 2:
        raise SampleError(BLANK)
    x, y = max(x - brush, 0), max(y - brush, 0)
    used = np.s_[y : y + height + 2 * brush, x : x + width + 2 * brush]
    ruled = darkness[used]
    darkness = without_ruling(ruled)
    level = ink_level(darkness)
    if level < 1.5 * FAINTEST:
        raise SampleError(BLANK)
    origin = (left + x * factor, top + y * factor)
    clean = _at_full_contrast(darkness, level)
    marked = above(clean, INKED) | above(cv2.subtract(ruled, darkness), 0.2 * level)
    return CleanPage(clean, grey[used], marked, origin, factor)


def _chosen(scan: Scan, number: int) -> tuple[Picture, Picture, tuple[int, int]]:
    """The page cut to its regions, a mask of what may be read, and the cut's left and top."""
    page, wanted = scan.pages[number], scan.wanted(number)
    x, y, width, height = cv2.boundingRect(wanted)
    if not width:
        raise SampleError("Nothing is left to read: the regions are off the page, or masked out.")
    page, wanted = page[y : y + height, x : x + width], wanted[y : y + height, x : x + width]
    if not wanted.all():  # what is hidden must not sway the clean-up of the rest
        shown = page[wanted > 0]
        page = page.copy()
        page[wanted == 0] = np.median(shown[:: len(shown) // 10_000 + 1], axis=0)
    return page, wanted, (x, y)


def _at_full_contrast(darkness: Picture, level: float) -> Picture:
    """Ink at 255, without marks that are faint throughout, such as what shows from the back."""
    tones = np.clip((np.arange(256) / level - 0.12) / 0.88, 0, 1)
    darkness = cv2.LUT(darkness, (255 * tones).astype(np.uint8))
    reach = 8 * stroke_width(above(darkness, INKED))
    return cv2.min(darkness, cv2.dilate(above(darkness, 120), square(reach)))
