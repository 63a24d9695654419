"""Options that choose which parts of scans are read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from core.analysis.inputs import Input, read_input
from core.errors import SampleError
from core.formats import Hints
from core.scan.scan import Box, Scan
from writerid_app.cli.parameters import Command

FORM = "LEFT,TOP,RIGHT,BOTTOM[,PAGE[,FILE]]"
Placed = tuple[int, Box]  # with its file's position among the arguments, from 0


@dataclass(frozen=True)
class Boxes:
    regions: Sequence[Placed]
    masks: Sequence[Placed]

    def check(self, files: int) -> None:
        if any(file >= files for file, _ in (*self.regions, *self.masks)):
            raise click.UsageError("A region or mask is for a file that was not given.")

    def read(self, path: Path, hints: Hints, *, position: int) -> Input:
        found = read_input(path, hints)
        regions, masks = (
            [box for file, box in placed if file == position]
            for placed in (self.regions, self.masks)
        )
        if not regions and not masks:
            return found
        if not isinstance(scan := found.sample, Scan):
            raise SampleError("Regions and masks are for scans, and this is pen ink.")
        clipped = (tuple(_on_page(box, scan) for box in boxes) for boxes in (regions, masks))
        return replace(found, sample=Scan(scan.pages, *clipped))


def box_options(command: Command) -> Command:
    """Adds --region and --mask, which reach the command as `boxes`."""
    counting = "In pixels; PAGE and FILE count from 1, and default to 1. May be repeated."
    common: dict[str, Any] = {"multiple": True, "type": _placed, "metavar": FORM}

    @click.option("--region", help=f"Read only this box of a scan. {counting}", **common)
    @click.option("--mask", help="Leave this box of a scan out.", **common)
    @wraps(command)
    def with_boxes(region: Sequence[Placed], mask: Sequence[Placed], **others: Any) -> Any:
        return command(boxes=Boxes(region, mask), **others)

    return with_boxes


def _placed(text: str) -> Placed:
    numbers = [int(part) for part in text.split(",") if part.strip().isdecimal()]
    if not 4 <= len(numbers) == text.count(",") + 1 <= 6:
        raise click.BadParameter(f"Give {FORM} as whole numbers.")
    left, top, right, bottom, page, file = (*numbers, 1, 1)[:6]
    if left >= right or top >= bottom or not page or not file:
        raise click.BadParameter("RIGHT must exceed LEFT, BOTTOM exceed TOP; count from 1.")
    return file - 1, Box(page - 1, left, top, right, bottom)


def _on_page(box: Box, scan: Scan) -> Box:
    if box.page >= len(scan.pages):
        raise SampleError(f"There is no page {box.page + 1}.")
    height, width = scan.pages[box.page].shape[:2]
    if box.left >= width or box.top >= height:
        raise SampleError(f"A box lies outside the page, which is {width} × {height} pixels.")
    return replace(box, right=min(box.right, width), bottom=min(box.bottom, height))
