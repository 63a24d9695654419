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

    @property
    def chosen_pages(self) -> list[int]:
        """Those with a region, or else all."""
        marked = {box.page for box in self.regions}
        return [page for page in range(len(self.pages)) if not marked or page in marked]

    def wanted(self, page: int) -> NDArray[np.uint8]:
        """(height, width) 255 where the page is to be read, and 0 elsewhere."""
        wanted = np.full(self.pages[page].shape[:2], 0 if self.regions else 255, np.uint8)
        for boxes, value in ((self.regions, 255), (self.masks, 0)):
            for box in (box for box in boxes if box.page == page):
                top, bottom, left, right = np.maximum((box.top, box.bottom, box.left, box.right), 0)
                wanted[top:bottom, left:right] = value
        return wanted
