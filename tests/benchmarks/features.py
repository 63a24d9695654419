"""Each feature through the engine, on an input and on one ten times as large."""

import tempfile
from functools import partial
from pathlib import Path

from core.analysis.batch import identify_file, write_outcomes
from core.analysis.compare import compare
from core.analysis.export import ExportPlan, export
from core.analysis.group import groups_of
from core.analysis.inputs import Input
from core.analysis.parts import who_wrote_what
from core.evaluation.splicing import spliced
from core.formats import Hints, read_sample
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.report.reports import identification_report
from tests.benchmarks.material import KNOWN
from tests.benchmarks.timing import afresh, forget, side_by_side, spent, tenfold, within

PAGE_LINES = 20


def growing(ink, lines):
    """`ink` at ten moments in the last third of its last line."""
    return [ink[: len(ink) - step * len(ink) // lines // 30] for step in range(10, -1, -1)]


def in_the_engine(material):
    engine = material.engine()
    _live(material, engine)
    with tempfile.TemporaryDirectory() as folder:
        _on_pages(material, engine)
        _on_files(material, engine, Path(folder))


def _live(material, engine):
    def update(lines, writer):
        first, *later = growing(material.page(lines, writer), lines)
        forget(engine)
        engine.examine(first)
        return spent(lambda: [engine.examine(ink) for ink in later]) / len(later)

    times = side_by_side(range(6), partial(update, PAGE_LINES), partial(update, 1))
    within("A live update in the engine, 20 lines / 1", *times, floor=2, goal=1.2)


def _on_pages(material, engine):
    def scaling(what, work, small, large, times):
        timed = afresh(engine, work)
        seconds = side_by_side(range(3), lambda _: timed(small), lambda _: timed(large))
        tenfold(what, *seconds, times=times)

    small, large = material.page(2), material.page(PAGE_LINES)
    known = [Input("known", material.page(2, writer=1))]
    for what, work in {
        "Identify": engine.identify,
        "Compare": lambda ink: compare(engine, Input("questioned", ink), known),
        "Parts": partial(who_wrote_what, engine),
        "Report": lambda ink: identification_report(engine, Input("questioned", ink)),
    }.items():
        scaling(f"{what}, 20 lines of ink / 2", work, small, large, len(large) / len(small))
    line = material.lines(1, "scan")
    scaling("Identify, 10 scanned lines / 1", engine.identify, *line, spliced(line * 10).sample, 10)


def _on_files(material, engine, folder):
    def batch(paths):
        outcomes = ((path, identify_file(engine, path, Hints())) for path in paths)
        write_outcomes(folder / f"{len(paths)}.csv", outcomes)

    def group(paths):
        groups_of(engine, [engine.read(read_sample(path)) for path in paths])

    def exporting(paths):
        export(engine, ExportPlan(folder / f"study-{len(paths)}", folder / f"export-{len(paths)}"))

    files = material.files(100, folder / "files")
    for count in (2, 10, 100):
        study = Gallery(folder / f"study-{count}")
        for writer in range(min(count, KNOWN)):
            samples = [(read_sample(path), Provenance()) for path in files[writer:count:KNOWN]]
            study.add(f"Writer {writer + 1}", samples)
    for what, work in {"Batch": batch, "Group": group, "Export": exporting}.items():
        _, small, large = (afresh(engine, work)(files[:count]) for count in (2, 10, 100))
        tenfold(f"{what}, 100 files / 10", small, large)
