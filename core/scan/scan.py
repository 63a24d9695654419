"""A picture of handwriting as the user brought it, and what they chose to have read of it."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Box:
    """A rectangle on one page, in the pixels of that page as it lies."""

    page: int
    left: int
    top: int
    right: int
    bottom: int


class Choices(NamedTuple):
    """All that the user has said about a scan, as it is stored beside the pages."""

    regions: tuple[Box, ...] = ()
    masks: tuple[Box, ...] = ()
    turns: tuple[int | None, ...] = ()

    def to_json(self) -> dict[str, Any]:
        boxes = {"regions": self.regions, "masks": self.masks}
        about = {kind: [list(map(int, astuple(box))) for box in boxes[kind]] for kind in boxes}
        turns = [turn if turn is None else int(turn) for turn in self.turns]
        return about | ({"turns": turns} if turns else {})

    @classmethod
    def from_json(cls, about: Mapping[str, Any]) -> "Choices":
        """Raises KeyError, TypeError or ValueError if `about` is malformed."""
        regions, masks = (
            tuple(Box(*map(int, box)) for box in about[kind]) for kind in ("regions", "masks")
        )
        turns = tuple(
            turn if turn is None else range(4).index(turn) for turn in about.get("turns", ())
        )
        return cls(regions, masks, turns)

    def fit(self, pages: int) -> bool:
        """Whether they hold for a scan with so many pages."""
        on_pages = all(0 <= box.page < pages for box in self.regions + self.masks)
        return on_pages and len(self.turns) <= pages and {*self.turns} <= {None, *range(4)}


@dataclass(frozen=True, eq=False)
class Scan:
    """Pages as they lie, the parts of them that the user wants read, and which way up."""

    pages: tuple[NDArray[np.uint8], ...]  # each (height, width) grey or (height, width, 3) RGB
    regions: tuple[Box, ...] = ()  # read only these; none means everything
    masks: tuple[Box, ...] = ()  # never read these
    turns: tuple[int | None, ...] = ()  # by page: see `turn_of`

    @property
    def choices(self) -> Choices:
        return Choices(self.regions, self.masks, self.turns)

    @property
    def chosen_pages(self) -> list[int]:
        """Those with a region, or else all."""
        marked = {box.page for box in self.regions}
        return [page for page in range(len(self.pages)) if not marked or page in marked]

    def turn_of(self, page: int) -> int | None:
        """The user's `Orientation.turns` for a page, or None if it is to be worked out."""
        return self.turns[page] if page < len(self.turns) else None

    def turned(self, page: int, turns: int) -> "Scan":
        """With the user's word on which way up one page is."""
        stated = (turns % 4 if n == page else self.turn_of(n) for n in range(len(self.pages)))
        return Scan(self.pages, self.regions, self.masks, tuple(stated))

    def wanted(self, page: int) -> NDArray[np.uint8]:
        """(height, width) 255 where the page is to be read, and 0 elsewhere."""
        wanted = np.full(self.pages[page].shape[:2], 0 if self.regions else 255, np.uint8)
        for boxes, value in ((self.regions, 255), (self.masks, 0)):
            for box in (box for box in boxes if box.page == page):
                top, bottom, left, right = np.maximum((box.top, box.bottom, box.left, box.right), 0)
                wanted[top:bottom, left:right] = value
        return wanted
