"""A pen recording: the point sequence S of the RHS paper's equation 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Ink:
    """Points in writing order. Both axes share one unit, and y grows downward.

    `channels` holds whatever else the device gave, one value a point. The usual names are
    `pressure` (0 to 1), and `tilt_x`, `tilt_y`, `azimuth` and `altitude` (degrees).
    """

    xy: NDArray[np.float64]  # (points, 2)
    down: NDArray[np.bool_]  # (points,) touching, as opposed to hovering
    start: NDArray[np.bool_]  # (points,) first point of a touching stroke
    time_ms: NDArray[np.float64] | None = None  # (points,)
    channels: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)

    @classmethod
    def from_strokes(cls, strokes: Sequence[NDArray[np.float64]]) -> "Ink":
        """Untimed ink from touching strokes, each (points, 2)."""
        xy = np.concatenate([np.empty((0, 2)), *strokes])
        start = np.concatenate([np.empty(0, bool), *(np.arange(len(s)) == 0 for s in strokes)])
        return cls(xy, np.ones(len(xy), bool), start)

    def __len__(self) -> int:
        return len(self.xy)

    def __getitem__(self, rows: slice | NDArray[np.int64] | NDArray[np.bool_]) -> "Ink":
        """The chosen points, in order. A stroke that lost its first point starts at its next."""
        down = self.down[rows]
        stroke = np.where(down, np.cumsum(self.start)[rows], -1)
        return Ink(
            self.xy[rows],
            down,
            down & (np.diff(stroke, prepend=-1) != 0),
            None if self.time_ms is None else self.time_ms[rows],
            {name: values[rows] for name, values in self.channels.items()},
        )

    @property
    def stroke_count(self) -> int:
        return int(self.start.sum())

    @property
    def point_count(self) -> int:
        """Touching points only."""
        return int(self.down.sum())

    def strokes(self) -> list[NDArray[np.float64]]:
        """The touching strokes, each (points, 2)."""
        return np.split(self.xy[self.down], np.flatnonzero(self.start[self.down]))[1:]

    def transformed(self, matrix: NDArray[np.float64]) -> "Ink":
        """The same ink with the (2, 2) `matrix` applied to every point."""
        return replace(self, xy=self.xy @ matrix.T)
