"""The ink reader's network: dilated convolutions that say what each frame of a path is.

It is written once for numpy, in which so small a network runs quickest, and torch, which trains it.
"""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from core.ink.frames import LOCAL, WHOLE

DILATIONS = (1, 2, 4, 8, 1)  # of the residual layers
REACH = 1 + sum(DILATIONS)  # frames to either side that a frame's scores depend on
WAYS = 8  # in which writing can lie: 0 to 3 quarter turns from upright, then the same mirrored
DRAWING = WAYS  # the class of all that is not writing


def layer_shapes(width: int) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs."""
    blocks = {f"block{number}": (3 * width, width) for number in range(len(DILATIONS))}
    ends = {"whole": (WHOLE, width), "joint": (width, width), "head": (width, WAYS + 1)}
    return {"stem": (3 * LOCAL, width), **blocks, **ends}


def _relu(values: Any) -> Any:
    return np.maximum(values, 0, out=values)


def scores_of(
    frames: Any,
    weights: Mapping[str, Any],
    library: ModuleType = np,
    relu: Callable[[Any], Any] = _relu,
) -> Any:
    """(..., frames, features) to logits of (..., frames - 2 * REACH, classes)."""

    def layer(name: str, inputs: Any) -> Any:
        outputs = inputs @ weights[f"{name}.weight"].T
        outputs += weights[f"{name}.bias"]
        return outputs

    def convolved(name: str, maps: Any, gap: int) -> Any:
        taps = [maps[..., : -2 * gap, :], maps[..., gap:-gap, :], maps[..., 2 * gap :, :]]
        return relu(layer(name, library.concatenate(taps, axis=-1)))

    whole = relu(layer("whole", frames[..., 1:-1, LOCAL:]))
    maps = convolved("stem", frames[..., :LOCAL], 1) + layer("joint", whole)
    for number, gap in enumerate(DILATIONS):
        maps = maps[..., gap:-gap, :] + convolved(f"block{number}", maps, gap)
    return layer("head", maps)
