"""`writerid evaluate`: how well the models do on labelled handwriting."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from core.engine import Engine
from core.evaluation.evaluate import evaluate as measure
from core.evaluation.evaluate import record
from core.evaluation.plots import make_report_folder, save_report, saved_amounts
from core.evaluation.report import FIGURES, Protocol, Report, Settings
from core.formats import Hints
from core.options import Options
from core.sample import Medium
from core.training.corpus import from_sources, read_corpus, read_gallery
from writerid_app.cli import output
from writerid_app.cli.batch import reporting_skipped
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import (
    FOLDER,
    engine_options,
    gallery_option,
    json_option,
    source_option,
)

PLACE = click.Path(exists=True, path_type=Path)


def _count(name: str, meaning: str) -> Any:
    default, kind = getattr(Settings, name), click.IntRange(1, 100_000)
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=meaning)


@click.command("evaluate")
@click.argument("corpus", required=False, type=PLACE)
@gallery_option
@click.option(
    "--protocol",
    type=click.Choice(get_args(Protocol)),
    default=Settings.protocol,
    show_default=True,
    help="Enrol new writers; as in the papers, classify new pages by the trained writers; or "
    "search for each sample among all the others.",
)
@_count("enrol", "Samples enrolled for each writer.")
@_count("queries", "Most queries for each writer.")
@_count("windows", "RHSs sampled from each page in the closed protocol.")
@click.option("--query-corpus", type=PLACE, help="Take queries from here: the same writers again.")
@click.option("--medium", type=click.Choice(get_args(Medium)), help="[default: the commoner]")
@source_option
@click.option("--other-writers", is_flag=True, help="Names that a --model knows are others here.")
@click.option("--analyses", is_flag=True, help="Also measure comparing, parts and grouping.")
@click.option("--out", type=FOLDER, help="A folder for JSON and plots.")
@click.option("--beside", multiple=True, type=PLACE, help="An earlier --out to plot beside this.")
@click.option("--record", "title", help="Store the error rates in each --model, under this title.")
@json_option
@engine_options
@hint_options
def evaluate(
    corpus: Path | None,
    gallery: Path,
    query_corpus: Path | None,
    sources: tuple[str, ...],
    out: Path | None,
    beside: tuple[Path, ...],
    title: str | None,
    options: Options,
    hints: Hints,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Measure the models on CORPUS, or without one on the gallery.

    CORPUS is a folder with one subfolder for each writer, a gallery or a packed .h5 corpus.
    """
    settings, context = Settings(**chosen), click.get_current_context()
    if corpus and context.get_parameter_source("gallery") != ParameterSource.DEFAULT:
        raise click.UsageError("Give either a corpus or --gallery.")
    if settings.protocol != "enrol" and (query_corpus or settings.analyses):
        raise click.UsageError("--query-corpus and --analyses belong to --protocol enrol.")
    if hints.selections and not corpus:
        raise click.UsageError("A gallery holds its own regions, masks and turns.")
    if beside and not out:
        raise click.UsageError("--beside adds to the plots, so it needs --out.")
    if title and not options.models:
        raise click.UsageError("--record changes a model's file, so it needs --model.")
    curves = [curve for folder in beside for curve in saved_amounts(folder)]
    engine = Engine(gallery, options)
    with reporting_skipped() as skip:
        items = read_corpus(corpus, hints, skip) if corpus else read_gallery(engine.gallery)
        later = read_corpus(query_corpus, hints, skip) if query_corpus else []
    if out:
        make_report_folder(out)
    with output.progress_bar() as bar:
        report = measure(engine, from_sources(items, sources), settings, later=later, listener=bar)
    for line in (*(f"Left out: {f}" for f in report.faults), *report.notes, *engine.take_notices()):
        output.message(line)
    for line in [""] if as_json else _lines(report):
        output.result(report.to_json(), line, as_json=as_json)
    if out:
        save_report(report, out, curves)
    if title:
        record(report, title, options.models)
    if report.faults:
        raise click.exceptions.Exit(1)


def _lines(report: Report) -> Iterator[str]:
    yield f"{report.summary()} In brackets: 95% intervals over writers."
    for name, figure in report.findings.figures.items():
        yield f"  {FIGURES[name]:<46}{figure}"
    for curve in report.findings.amounts:
        points = (f"{x}: {y.value:.1f}%" for x, y in zip(curve.x, curve.y, strict=True))
        yield f"Right by the number of {curve.name}: {', '.join(points)}"
    if confusions := report.findings.confusions[:5]:
        pairs = (f"{writer} as {said} ({count})" for writer, said, count in confusions)
        yield f"Most confused: {', '.join(pairs)}"
    if report.analyses:
        from core.evaluation.analyses import FIGURES as MEANINGS

        for name, value in report.analyses.items():
            yield f"{MEANINGS[name]}: {'too little writing' if value is None else f'{value:.3g}'}"
