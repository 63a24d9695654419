"""What the tools ask of the engine's process."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.analysis.inputs import Input, handwriting, read_input
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints, read_sample
from core.gallery.digest import digest_of
from core.progress import Listener
from core.reading.reading import Reading
from core.sample import Sample
from core.scan.scan import Scan

THUMBNAIL = (250, 96)


def open_input(engine: Engine, path: Path, hints: Hints) -> Input:
    return read_input(path, hints)


def window_input(
    engine: Engine, sample: Sample, name: str, opened: tuple[Path, Hints] | None
) -> Input:
    """With the hash of the file last opened, as long as that still holds this very writing."""
    whole = Scan(sample.pages) if isinstance(sample, Scan) else sample
    try:
        if name and opened and digest_of((found := read_input(*opened)).sample) == digest_of(whole):
            return replace(found, sample=sample)
    except SampleError:
        pass
    return Input(name or "Written in the window", sample)


def read_for_grouping(engine: Engine, path: Path, hints: Hints) -> tuple[Reading, bytes, Hints]:
    """The reading, a thumbnail as an image file's bytes, and the hints that it took."""
    from core.report.pictures import whole

    reading = handwriting(engine, sample := read_sample(path, hints))
    first = Scan(sample.pages[:1]) if isinstance(sample, Scan) else sample
    return reading, whole(first, (), THUMBNAIL)[0].content, hints


def group(engine: Engine, readings: Sequence[Reading], *, listener: Listener) -> list[list[int]]:
    from core.analysis.group import groups_of

    return groups_of(engine.panel, readings, listener)


def read_again(engine: Engine, files: Sequence[tuple[Path, Hints]]) -> list[Sample]:
    return [read_sample(path, hints) for path, hints in files]


def report(engine: Engine, questioned: Input, known: Sequence[Input], *, listener: Listener) -> str:
    """Of a comparison, or with no `known` samples, of an identification."""
    from core.analysis.compare import compare
    from core.report.reports import comparison_report, identification_report

    if not known:
        return identification_report(engine, questioned, listener)
    comparison = compare(engine, questioned, known, listener)
    return comparison_report(engine, questioned, known, comparison)
