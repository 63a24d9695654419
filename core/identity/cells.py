"""A reading cut into cells, within which the writer is taken not to change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import Calibration
from core.identity.judge import Members
from core.identity.space import Floats
from core.reading.reading import Reading
from core.windows import RunnerName

CELL_WORDS = 1.0  # in ink; in a scan a cell is a line
MOST_CELLS = 300  # beyond which the cells of ink grow
Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Cells:
    """In reading order. Each holds at least one window of the first runner."""

    reading: Reading
    calibrations: Mapping[RunnerName, Calibration]

    @cached_property
    def starts(self) -> Indices:
        """(cells,) the point of the ink, or the line of the scan, at which each begins."""
        name, windows = next(iter(self.reading.windows.items()))
        if self.reading.medium == "scan":
            return np.unique(windows.lines)
        size = max(CELL_WORDS, self.reading.words / MOST_CELLS)
        firsts = np.flatnonzero(np.diff((windows.words.cumsum() - windows.words) // size)) + 1
        middles = self._places(name)
        return np.unique(np.r_[0, (middles[firsts - 1] + middles[firsts] + 1) // 2])

    @cached_property
    def of_windows(self) -> dict[RunnerName, Indices]:
        """The cell of each of every runner's windows."""
        return {
            name: np.searchsorted(self.starts[1:], self._places(name), side="right")
            for name in self.reading.windows
        }

    @cached_property
    def words(self) -> NDArray[np.float64]:
        name, windows = next(iter(self.reading.windows.items()))
        words = np.bincount(self.of_windows[name], windows.words, len(self))
        return np.asarray(words + 1e-6, np.float64)

    @cached_property
    def points(self) -> Floats:
        """(cells, dimensions) where each lies in all the runners' spaces, which count alike."""
        members, parts = self.members(np.eye(len(self), dtype=bool)), []
        for name, windows in self.reading.windows.items():
            space = self.calibrations[name].space
            cells = space.summarise(windows, members[name])
            offsets = cells.means - np.average(cells.means, axis=0, weights=cells.words + 1e-9)
            offsets[cells.words == 0] = 0
            parts.append(offsets / np.sqrt(offsets.shape[1]))
        return np.hstack(parts).astype(np.float32)

    def __len__(self) -> int:
        return len(self.starts)

    def members(self, chosen: NDArray[np.bool_]) -> Members:
        """The windows in each row of (stretches, cells) `chosen`."""
        return {name: chosen[:, cells] for name, cells in self.of_windows.items()}

    def __getitem__(self, chosen: NDArray[np.bool_]) -> Reading:
        found = {n: w[chosen[self.of_windows[n]]] for n, w in self.reading.windows.items()}
        return Reading(self.reading.medium, {n: w for n, w in found.items() if len(w)})

    def _places(self, name: RunnerName) -> Indices:
        windows = self.reading.windows[name]
        return windows.lines if self.reading.medium == "scan" else windows.spans.sum(axis=1) // 2
