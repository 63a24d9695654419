"""What an examiner can check by eye in a comparison: the same letters on both sides, and traits.

They illustrate the writing. The likelihood ratio does not rest on them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.shapes import SameShapes, best_shapes
from core.analysis.traits import Ranges, measure, ranges
from core.engine import Engine
from core.gallery.digest import digest_of
from core.ink.ink import Ink
from core.sample import Sample
from core.strips import Floats

SHAPES = 6
REMEMBERED = 256  # samples' traits: each of a case's samples recurs along its row or column
CHOSEN_ALIKE = (
    "These were picked for being alike, and any two hands have some shapes in common. "
    "The ratio rests on all the writing, not on these."
)

_measured: dict[str, Floats] = {}


@dataclass(frozen=True, eq=False)
class Likeness:
    shapes: list[SameShapes]  # most alike first, each with one known excerpt
    questioned: Ranges
    known: Ranges


def likeness_of(engine: Engine, questioned: Sample, known: Sequence[Sample]) -> Likeness:
    """It needs no model, and takes the engine only so that it can be run as a job."""
    ours, theirs = (ranges(np.vstack(list(map(_traits, side)))) for side in ([questioned], known))
    return Likeness(best_shapes(questioned, known, SHAPES), ours, theirs)


def _traits(sample: Sample) -> Floats:
    """A digest leaves out time and pressure, so only a scan's traits can be kept by it."""
    if isinstance(sample, Ink):
        return measure(sample)
    if (key := digest_of(sample)) not in _measured:
        if len(_measured) >= REMEMBERED:
            del _measured[next(iter(_measured))]
        _measured[key] = measure(sample)
    return _measured[key]
