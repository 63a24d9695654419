"""Commands that take many files report a bad one, go on, and exit with 1."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from core.errors import SampleError
from core.formats import find_samples
from writerid_app.cli import output

FILE = click.Path(readable=False, path_type=Path)  # a missing file is a row, not a usage error
files_argument = click.argument("files", nargs=-1, required=True, type=FILE)


class Batch:
    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json, self._failed = as_json, False

    def paths(self, given: Iterable[Path]) -> Iterator[Path]:
        """Each file, and the samples in each folder."""
        for place in given:
            paths = list(find_samples([place]))
            if not paths:
                self.fail(place, SampleError("The folder holds no samples."))
            yield from paths

    @contextmanager
    def file(self, path: Path) -> Iterator[None]:
        try:
            yield
        except SampleError as error:
            self.fail(path, error)

    def fail(self, path: Path, error: Exception) -> None:
        output.failure(path, error, as_json=self._as_json)
        self._failed = True

    def finish(self) -> None:
        if self._failed:
            raise click.exceptions.Exit(1)
