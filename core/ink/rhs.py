"""Random hybrid strokes as the RHS paper defines them: raw device units, nothing normalised."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import Steps

Strokes = Literal["hybrid", "real"]
Sampling = Literal["random", "fixed"]


def raw_steps(ink: Ink, strokes: Strokes = "hybrid") -> Steps:
    """Equation 2. With real strokes only, straight jumps replace the recorded hover."""
    points = np.flatnonzero(ink.down | (strokes == "hybrid"))
    down = ink.down[points]
    # A device that records no hover leaves two touching points on either side of a lift.
    real = down[1:] & down[:-1] & ~ink.start[points][1:]
    return Steps(
        np.column_stack([np.diff(ink.xy[points], axis=0), real]).astype(np.float32), points
    )


def page_moves(inks: Sequence[Ink], strokes: Strokes) -> NDArray[np.float32]:
    """(steps, 3) ΔS of a page that is stored as several samples."""
    return np.concatenate([raw_steps(ink, strokes).moves for ink in inks])


def rhs_starts(
    steps: int, *, length: int, count: int, sampling: Sampling, random: np.random.Generator
) -> NDArray[np.int64]:
    """The first step of each of `count` RHSs of a sequence. They may overlap."""
    last = max(steps - length, 0)
    if sampling == "fixed":
        return np.rint(np.linspace(0, last, count)).astype(np.int64)
    return random.integers(last + 1, size=count)
