"""What the window asks of the engine's process, beyond the engine's own methods."""

from collections.abc import Sequence
from pathlib import Path

from core.engine import Engine
from core.formats.hints import AmbiguityError, Hints
from core.gallery.change import Added
from core.progress import Listener
from core.sample import Sample


def prepare(engine: Engine, *, listener: Listener) -> str:
    """Load the models and embed the gallery. Returns the compute device, in words."""
    engine.warm_up(listener=listener)
    return engine.device()


def read_file(engine: Engine, path: Path, hints: Hints) -> Sample | tuple[str, str]:
    """The sample; or, if a hint would settle how to read it, the message and that hint's name."""
    from core.formats import read_sample

    try:
        return read_sample(path, hints)
    except AmbiguityError as error:
        if not error.hint or getattr(hints, error.hint) is not None:
            raise
        return str(error), error.hint


def export_writers(engine: Engine, path: Path, names: Sequence[str] | None) -> list[str]:
    """Returns a note on each damaged sample that was left out."""
    from core.gallery.transfer import export_gallery

    return export_gallery(engine.gallery, path, names)


def import_writers(engine: Engine, path: Path) -> list[Added]:
    from core.gallery.transfer import import_gallery

    return import_gallery(engine.gallery, path)
