"""The runner for each architecture that a model file can name."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from core.collector import importing
from core.errors import ModelError

if TYPE_CHECKING:
    from core.models.runner import Runner

ARCHITECTURES = {
    "pen": "core.models.pen_runner:PenRunner",
    "image": "core.models.image_runner:ImageRunner",
    "rhs": "core.models.rhs_runner:RhsRunner",
    "deepwriter": "core.models.deepwriter_runner:DeepWriterRunner",
}


def runner_type(architecture: str) -> type["Runner"]:
    if architecture not in ARCHITECTURES:
        raise ModelError(f"This WriterID does not know the architecture {architecture!r}.")
    with importing():
        found: type[Runner] = resolve_name(ARCHITECTURES[architecture])
    return found
