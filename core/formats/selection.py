"""Regions, masks and turns as an option or a keyword gives them, before the scan is read."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import SampleError
from core.sample import Sample
from core.scan.scan import Box, Scan


@dataclass(frozen=True)
class Selection:
    """Which parts of a scan to read, and which way up. `region`, `mask` and `turn` make one.

    They count pages from 1, and raise SampleError for what no scan could have.
    """

    regions: tuple[Box, ...] = ()
    masks: tuple[Box, ...] = ()
    turns: tuple[tuple[int | None, int], ...] = ()  # a page, or None for all, and its quarter turns
    place: Path | None = None  # the absolute path of the file or folder that it is for, if not all

    @classmethod
    def region(cls, numbers: Sequence[float]) -> "Selection":
        return cls(regions=(_box(numbers),))

    @classmethod
    def mask(cls, numbers: Sequence[float]) -> "Selection":
        return cls(masks=(_box(numbers),))

    @classmethod
    def turn(cls, degrees: int, page: int | None = None) -> "Selection":
        """`degrees` clockwise bring the page upright, or without one, every page."""
        if degrees % 90:
            raise SampleError("A turn is 0, 90, 180 or 270 degrees clockwise.")
        return cls(turns=((None if page is None else _index(page), int(-degrees // 90 % 4)),))

    def covers(self, path: Path) -> bool:
        return self.place is None or path.absolute().is_relative_to(self.place)


def selected(sample: Sample, selections: Sequence[Selection]) -> Sample:
    """The scan with the selections added to its own. One page's turn outranks that of all."""
    if not selections:
        return sample
    if not isinstance(sample, Scan):
        raise SampleError("Regions, masks and turns are for scans, and this is pen ink.")
    scan = sample
    regions = tuple(_on_page(box, scan) for each in selections for box in each.regions)
    masks = tuple(_on_page(box, scan) for each in selections for box in each.masks)
    turns = dict(turn for each in selections for turn in each.turns)
    if None in turns:
        turns = dict.fromkeys(range(len(scan.pages)), turns[None]) | turns
    for page, quarters in turns.items():
        if page is not None:
            scan = scan.turned(_present(page, scan), quarters)
    return replace(scan, regions=scan.regions + regions, masks=scan.masks + masks)


def _box(numbers: Sequence[float]) -> Box:
    if not isinstance(numbers, Sized) or len(numbers) not in (4, 5):
        raise SampleError("A box is its left, top, right and bottom, and perhaps its page.")
    left, top, right, bottom, page = (*map(round, numbers), 1)[:5]
    if not (0 <= left < right and 0 <= top < bottom):
        raise SampleError("A box's right must exceed its left and its bottom its top, from 0.")
    return Box(_index(page), left, top, right, bottom)


def _index(page: int) -> int:
    if page < 1:
        raise SampleError("Pages count from 1.")
    return page - 1


def _present(page: int, scan: Scan) -> int:
    if page >= len(scan.pages):
        raise SampleError(f"There is no page {page + 1}.")
    return page


def _on_page(box: Box, scan: Scan) -> Box:
    height, width = scan.pages[_present(box.page, scan)].shape[:2]
    if box.left >= width or box.top >= height:
        raise SampleError(f"A box lies outside the page, which is {width} × {height} pixels.")
    return replace(box, right=min(box.right, width), bottom=min(box.bottom, height))
