"""The jobs that explain a verdict. They import late, as OpenCV would slow the launch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from core.engine import Engine
from core.identity.evidence import Weights
from core.identity.verdict import Verdict
from core.sample import Sample
from core.windows import RunnerName, Windows

if TYPE_CHECKING:
    from core.analysis.explanation import TraitRanges
    from core.analysis.shapes import SameShapes


def weigh(
    engine: Engine, sample: Sample, verdict: Verdict, writer: str, **how: Any
) -> dict[RunnerName, Weights]:
    from core.analysis.explanation import weights_of

    return weights_of(engine, sample, verdict, writer, **how)


def match(
    engine: Engine, sample: Sample, windows: Windows, names: Sequence[str], **how: Any
) -> list["SameShapes"]:
    from core.analysis.explanation import enrolled_shapes

    return enrolled_shapes(engine, sample, windows, names, **how)


def describe(engine: Engine, sample: Sample, names: Sequence[str], **how: Any) -> "TraitRanges":
    from core.analysis.explanation import trait_ranges

    return trait_ranges(engine, sample, names, **how)
