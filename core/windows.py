"""A sample cut into windows (RHSs or patches), each with its place and its embedding."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from core.scan.lines import Line

RunnerName = Literal["bilstm", "cnn"]


@dataclass(frozen=True, eq=False)
class Windows:
    """In reading order. Ink has `spans`; a scan has `pages` and `corners` too."""

    embeddings: NDArray[np.float32]  # (windows, dimensions)
    words: NDArray[np.float32]  # (windows,) writing that each adds, overlap counted once
    spans: NDArray[np.int64]  # (windows, 2) first and last point in the ink, or column in the line
    lines: NDArray[np.int64]  # (windows,) a scan's line, counted through its pages; 0 for ink
    pages: NDArray[np.int64]  # (windows,) 0 for ink
    corners: NDArray[np.float32]  # (windows, 4, 2) x, y on the page, clockwise; 0 for ink
    specked: NDArray[np.bool_]  # (windows,) its strokes were dithered or broken; never for ink

    @classmethod
    def on_ink(
        cls, embeddings: NDArray[np.float32], words: NDArray[np.float32], spans: NDArray[np.int64]
    ) -> "Windows":
        zeros, corners = np.zeros(len(spans), np.int64), np.zeros((len(spans), 4, 2), np.float32)
        return cls(embeddings, words, spans, zeros, zeros, corners, zeros > 0)

    @classmethod
    def on_line(
        cls,
        embeddings: NDArray[np.float32],
        words: NDArray[np.float32],
        spans: NDArray[np.int64],
        line: "Line",
        number: int,
    ) -> "Windows":
        lines, pages, specked = (np.full(len(spans), v) for v in (number, line.page, line.specked))
        return cls(embeddings, words, spans, lines, pages, line.corners(spans), specked)

    @classmethod
    def none(cls, dimensions: int) -> "Windows":
        embeddings = np.empty((0, dimensions), np.float32)
        return cls.on_ink(embeddings, np.empty(0, np.float32), np.empty((0, 2), np.int64))

    @classmethod
    def join(cls, parts: Sequence["Windows"]) -> "Windows":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: slice | NDArray[np.int64] | NDArray[np.bool_]) -> "Windows":
        return Windows(*(getattr(self, field.name)[rows] for field in fields(self)))
