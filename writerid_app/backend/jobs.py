"""What the window asks of the engine's process, beyond the engine's own methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.engine import Engine
from core.errors import SampleError
from core.formats import find_samples, read_sample
from core.formats.hints import AmbiguityError, Hints
from core.gallery.change import Added
from core.identity.evidence import Examination
from core.identity.verdict import Verdict
from core.progress import Listener
from core.sample import Sample

FileJob = Callable[[Engine, Path, Hints], Any]


def prepare(engine: Engine, *, listener: Listener) -> str:
    """Load the models and embed the gallery. Returns the compute device, in words."""
    engine.warm_up(listener=listener)
    return engine.device()


def examine(engine: Engine, sample: Sample, **choices: Any) -> Examination:
    """As the engine's, but a scribble gets no candidates: their probabilities mean nothing."""
    found = engine.examine(sample, **choices)
    if found.verdict.writer is None and (fault := engine.panel.read(sample).fault):
        verdict = Verdict("undecided", (), unknown_probability=1.0, words=0.0, reason=fault)
        return replace(found, verdict=verdict, evidence={}, sampled={})
    return found


@dataclass(frozen=True)
class Question:
    """A file can be read in several ways, and this field of Hints would settle it."""

    message: str
    hint: str


def list_files(engine: Engine, paths: Sequence[Path]) -> list[Path]:
    if found := list(dict.fromkeys(find_samples(paths))):
        return found
    raise SampleError("There are no ink files or scans there.")


def on_file(engine: Engine, job: FileJob, path: Path, answers: Hints) -> Any:
    """The job's result, or a Question. An answer applies only to a file that raises its point."""
    hints = Hints()
    while True:
        try:
            return job(engine, path, hints)
        except AmbiguityError as error:
            if not error.hint or getattr(hints, error.hint) is not None:
                raise
            if (answer := getattr(answers, error.hint)) is None:
                return Question(str(error), error.hint)
            hints = replace(hints, **{error.hint: answer})


def read_file(engine: Engine, path: Path, hints: Hints) -> tuple[Sample, Hints]:
    """The sample, and the hints that it took."""
    return read_sample(path, hints), hints


def move_sample(engine: Engine, sample_id: str, name: str) -> None:
    engine.gallery.move_sample(sample_id, name)


def export_writers(engine: Engine, path: Path, names: Sequence[str] | None) -> list[str]:
    """Returns a note on each damaged sample that was left out."""
    from core.gallery.transfer import export_gallery

    return export_gallery(engine.gallery, path, names)


def import_writers(engine: Engine, path: Path) -> list[Added]:
    from core.gallery.transfer import import_gallery

    return import_gallery(engine.gallery, path)
