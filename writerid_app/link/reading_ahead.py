"""The window asks for one file at a time, and the other cores work on the files that follow."""

from collections.abc import Hashable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from writerid_app.link.jobs import FileJob, on_file

FORESEEN = 64  # files that the engine is told of at a time: enough for it to start its helpers


def on_first_file(
    engine: Engine, job: FileJob, paths: Sequence[Path], answers: Hints, series: Hashable
) -> Any:
    """`on_file` for the first of `paths`. The rest are begun for later calls in this `series`."""
    work = partial(_on_path, job, answers)
    with closing(engine.crew.each(work, paths, series=(series, answers))) as results:
        if isinstance(result := next(results), SampleError):
            raise result
        return result


def _on_path(job: FileJob, answers: Hints, engine: Engine, path: Path) -> Any:
    return on_file(engine, job, path, answers)
