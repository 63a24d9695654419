"""Commands that take many files report a bad one, go on, and exit with 1.

They also say what they skipped in folders, which is no failure unless a writer is left out.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from core.errors import GalleryError, SampleError
from core.formats import Skipped, find_samples, find_writers
from core.formats.folders import Skip, summary_of
from core.gallery.names import clean_name
from writerid_app.cli import output

Result = TypeVar("Result")

FILE = click.Path(readable=False, path_type=Path)  # a missing file is a row, not a usage error
files_argument = click.argument("files", nargs=-1, required=True, type=FILE)

_LIST_SKIPPED = "list_skipped"  # its key in the context, so that no command has to pass it on
list_skipped_option = click.option(
    "--list-skipped",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, given: context.meta.update({_LIST_SKIPPED: given}),
    help="Name each file that is skipped in a folder, with the reason.",
)


@contextmanager
def reporting_skipped() -> Iterator[Skip]:
    """Counts or lists what it is told was skipped. A writer who is left out is always named."""
    skipped: list[Skipped] = []
    try:
        yield skipped.append
    finally:
        context = click.get_current_context(silent=True)
        files = [item for item in skipped if not item.writer]
        if context is not None and context.meta.get(_LIST_SKIPPED):
            output.messages(f"Skipped {item}" for item in files)
        elif files:
            output.message(f"{summary_of(files)} --list-skipped gives the reasons.")
        output.messages(str(item) for item in skipped if item.writer)


class Batch:
    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json, self._failed = as_json, False

    def paths(self, given: Iterable[Path]) -> Iterator[Path]:
        """Each file, and the samples in each folder."""
        with reporting_skipped() as skip:
            found = [(place, list(find_samples([place], skip))) for place in given]
        for place, paths in found:
            if not paths:
                self.fail(place, SampleError("The folder holds no samples."))
            yield from paths

    def writers(self, folder: Path) -> dict[str, list[Path]]:
        """The samples of each writer's subfolder. A writer who is left out is a failure."""
        skipped: list[Skipped] = []
        writers = find_writers(folder, skipped.append)
        with reporting_skipped() as skip:
            for item in skipped:
                if item.writer:
                    self.fail(item.path, SampleError(item.reason))
                else:
                    skip(item)
        for name in list(writers):
            try:
                clean_name(name)
            except GalleryError as error:
                self.fail(folder / name, SampleError(f"This writer is left out. {error}"))
                del writers[name]
        return writers

    def usable(
        self, paths: Iterable[Path], results: Iterator[Result | SampleError]
    ) -> Iterator[tuple[Path, Result]]:
        """Takes a result for each path, and fails the paths that have an error instead."""
        for path in paths:
            if isinstance(result := next(results), SampleError):
                self.fail(path, result)
            else:
                yield path, result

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
