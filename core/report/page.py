"""What every report says about its inputs and its method, and the page that holds it."""

from collections.abc import Iterable
from datetime import datetime
from importlib.metadata import version
from typing import Any

from core.analysis.strength import grade_of, ratio_text
from core.engine import Engine
from core.gallery.digest import digest_of
from core.ink.ink import Ink
from core.sample import Medium, Sample
from core.scan.overlay import swatch
from core.wording import counted, percent

WIDTH = 640  # of the page's text, in CSS pixels


def render(template: str, engine: Engine, media: Iterable[Medium], **found: Any) -> str:
    """Everything that goes in is escaped. The models of the `media` are described."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("resources", "report"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {
        "percent": percent,
        "counted": counted,
        "contents": _contents,
        "digest": digest_of,
        "grade": grade_of,
        "rate": _rate,
        "ratio": ratio_text,
        "swatch": swatch,
    }
    page = environment.get_template(template).render(
        made=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %z"),
        version=version("writerid"),
        models={name: model for each in media for name, model in engine.models(each).items()},
        **found,
    )
    return page.encode(errors="replace").decode()  # a file's name need not be valid text


def _contents(sample: Sample) -> str:
    if isinstance(sample, Ink):
        counts = counted(sample.stroke_count, "stroke"), counted(sample.point_count, "point")
        return "Pen ink, {}, {}".format(*counts)
    sizes = dict.fromkeys(f"{page.shape[1]} × {page.shape[0]}" for page in sample.pages)
    return f"Scan, {counted(len(sample.pages), 'page')} of {', '.join(sizes)} pixels"


def _rate(share: float) -> str:
    """A rate that was seen at all is never rounded to nothing."""
    if share <= 0:
        return "none seen"
    return "under 0.1%" if share < 0.001 else f"{share:.1%}"
