"""What every report says about its inputs and its method, and the page that holds it."""

from collections.abc import Sequence
from datetime import datetime
from importlib.metadata import version
from typing import Any

import numpy as np

from core.analysis.inputs import Input
from core.analysis.strength import shares_below
from core.engine import Engine
from core.gallery.digest import digest_of
from core.identity.calibration import RATIO_EDGES
from core.ink.ink import Ink
from core.sample import Medium, Sample, medium_of
from core.wording import counted, percent


def render(template: str, engine: Engine, inputs: Sequence[tuple[str, Input]], **found: Any) -> str:
    """Each input comes with its role. Everything that goes in is escaped."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("resources", "report"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {"percent": percent, "counted": counted}
    medium = medium_of(inputs[0][1].sample)
    page = environment.get_template(template).render(
        made=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %z"),
        version=version("writerid"),
        inputs=[
            (role, each, _contents(each.sample), digest_of(each.sample)) for role, each in inputs
        ],
        models=engine.models(medium).items(),
        rates=_rates(engine, medium),
        **found,
    )
    return page.encode(errors="replace").decode()  # a file's name need not be valid text


def _contents(sample: Sample) -> str:
    if isinstance(sample, Ink):
        counts = counted(sample.stroke_count, "stroke"), counted(sample.point_count, "point")
        return "Pen ink, {}, {}".format(*counts)
    sizes = dict.fromkeys(f"{page.shape[1]} × {page.shape[0]}" for page in sample.pages)
    return f"Scan, {counted(len(sample.pages), 'page')} of {', '.join(sizes)} pixels"


def _rates(engine: Engine, medium: Medium) -> dict[str, float]:
    """Of one-writer trials on the writers who were set aside for calibration, in percent."""
    fusion = engine.backend(medium).fusion
    same, different = shares_below(fusion)
    even = np.abs(RATIO_EDGES).argmin()
    return {
        "trials": int(fusion.comparisons.sum()),
        "missed": 100 * same[even],
        "accepted": 100 * (1 - different[even]),
        "equal": 100 * float(np.interp(0, same + different - 1, same)),
    }
