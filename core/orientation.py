"""Which way up a page or some ink lies."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Orientation:
    """What brings a page or ink upright. `shape` is always that of the page as it lies."""

    turns: int = 0  # quarter turns anticlockwise, as `np.rot90` counts them
    mirrored: bool = False  # and then a flip from left to right

    @classmethod
    def of(cls, corners: NDArray[np.floating]) -> "Orientation":
        """That of the writing within (4, 2) corners, given from its top left to top right."""
        sides = corners[[1, 3]] - corners[0]  # along, and down
        ways = (cls(turns, mirrored) for mirrored in (False, True) for turns in range(4))
        return max(ways, key=lambda way: np.sum(way.axes * sides))

    @property
    def degrees(self) -> int:
        """Clockwise, as users state a turn."""
        return -90 * self.turns % 360

    @property
    def axes(self) -> NDArray[np.float64]:
        """(2, 2) from a direction as it lies to the upright one."""
        turned = np.linalg.matrix_power(np.array([[0, 1], [-1, 0]]), self.turns % 4)
        return np.asarray(turned * [[-1 if self.mirrored else 1], [1]], np.float64)

    def upright(self, pixels: NDArray[Any]) -> NDArray[Any]:
        turned = np.rot90(pixels, self.turns)
        return turned[:, ::-1] if self.mirrored else turned

    def matrix(self, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """(2, 3) from x, y, 1 on the page as it lies to x, y on the upright one."""
        axes = self.axes
        return np.column_stack([axes, -np.minimum(axes @ shape[1::-1], 0)])

    def points(self, xy: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """Where (..., 2) places on the page as it lies come to be on the upright one."""
        matrix = self.matrix(shape)
        return np.asarray(np.asarray(xy) @ matrix[:, :2].T + matrix[:, 2])

    def back(self, xy: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """Where (..., 2) places on the upright page are on the page as it lies."""
        matrix = self.matrix(shape)
        return np.asarray((np.asarray(xy) - matrix[:, 2]) @ matrix[:, :2])


UPRIGHT = Orientation()
