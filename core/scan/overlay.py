"""What the window, the reports and `inspect` draw over a page: what was read, and what was not.

It is small and needs only numpy, so that the window's process can hold it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from core.orientation import Orientation
from core.scan.scan import Scan
from core.wording import counted

if TYPE_CHECKING:
    from core.scan.layout import Layout

# None is the evidence's blue and orange or a mask's red, and each shows on white and on black.
READ = "#009e73"
LEFT_OUT = {"print": "#a35bd6", "other": "#7d8794"}
TITLES = {"print": "Print left out", "other": "Other marks left out"}
OPACITY = 0.36  # of what is left out, which must stay legible
STEP = 16  # columns of a strip between two corners of its outline, about a letter


@dataclass(frozen=True, eq=False)
class Overlay:
    """One page. Every place is in the pixels of the page as it lies."""

    page: int
    orientation: Orientation
    stated: bool  # whether the turn is the user's
    lines: list[NDArray[np.float64]]  # (corners, 2) around each line that is read
    left_out: dict[str, NDArray[np.bool_]]  # a coarse grid over the page, for each kind on it
    refusal: str = ""  # why there are no lines

    @classmethod
    def of(cls, scan: Scan, layout: "Layout") -> "Overlay":
        from core.scan.layout import LeftOut

        grids = {
            "print": layout.left_out == LeftOut.PRINT,
            "other": layout.left_out == LeftOut.OTHER,
        }
        return cls(
            layout.page,
            layout.orientation,
            scan.turn_of(layout.page) is not None,
            [_around(line.middle, line.up) for line in layout.lines],
            {kind: grid for kind, grid in grids.items() if grid.any()},
            layout.refusal,
        )

    @property
    def turning(self) -> str:
        """How the page was brought upright, in words; nothing if it was found so."""
        degrees = self.orientation.degrees
        turn = f"turned {degrees}°" + " clockwise" * (degrees != 180) if degrees else ""
        turn = f"{turn or 'not turned'} as stated" if self.stated else turn
        return " and ".join(filter(None, (turn, "mirrored" * self.orientation.mirrored)))

    @property
    def legend(self) -> list[tuple[str, str]]:
        """Each thing to say of the page, after the colour that it is drawn in, if it has one."""
        read = (READ, f"{counted(len(self.lines), 'line')} read")
        return [
            read if self.lines else ("", "Nothing read"),
            *((LEFT_OUT[kind], TITLES[kind]) for kind in self.left_out),
            *([("", self.turning.capitalize())] if self.turning else []),
        ]

    def tint(self) -> NDArray[np.uint8]:
        """(rows, columns, 4) RGBA that is stretched over the page to mark what was left out."""
        shape = next((grid.shape for grid in self.left_out.values()), (1, 1))
        pixels = np.zeros((*shape, 4), np.uint8)
        for kind, grid in self.left_out.items():
            pixels[grid] = *bytes.fromhex(LEFT_OUT[kind][1:]), round(255 * OPACITY)
        return pixels


def swatch(colour: str) -> str:
    """The character that stands for a colour in a legend: lines are outlined, the rest filled."""
    return "□" if colour == READ else "■"


def _around(middle: NDArray[np.float64], up: NDArray[np.float64]) -> NDArray[np.float64]:
    course = np.vstack([middle[::STEP], middle[-1]])
    return np.vstack([course + up, course[::-1] - up])
