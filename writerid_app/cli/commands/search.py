"""`writerid search` and `writerid embed`: unlabelled files, by way of one vector for each."""

import os
from dataclasses import replace
from pathlib import Path

import click

from core.analysis.export.vectors import write_vectors
from core.analysis.pile import Pile, PileReader
from core.analysis.pile_cache import clear_cache
from core.analysis.search import DEFAULT_TOP, Ranking, Searcher
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from core.options import Options
from core.sample import Medium
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument, reporting_skipped
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, json_option
from writerid_app.cli.targets import target_option
from writerid_app.places import data_folder, default_gallery


def _clear(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        clear_cache(data_folder())
        output.message("The search cache is cleared.")
        context.exit()


@click.command("search")
@click.option(
    "--in",
    "folders",
    required=True,
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder to search, with its subfolders. May be repeated.",
)
@click.option(
    "--top",
    type=click.IntRange(1),
    default=DEFAULT_TOP,
    show_default=True,
    metavar="N",
    help="Matches for each query.",
)
@click.option(
    "--clear-cache",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_clear,
    help="Delete what is kept of every folder that was embedded, and stop.",
)
@json_option
@engine_options
@hint_options
@files_argument
def search(
    files: tuple[Path, ...],
    folders: tuple[Path, ...],
    top: int,
    options: Options,
    hints: Hints,
    as_json: bool,
) -> None:
    """List the files whose hand is most like each query's. No gallery or labels are needed.

    A folder is embedded once, and later searches read only what has changed.
    """
    engine, batch = Engine(default_gallery(), options), Batch(as_json=as_json)
    queries, media = dict.fromkeys(batch.paths(files)), set[Medium]()
    # A mistyped query is not worth the wait for a large folder.
    places = folders if any(map(os.path.exists, queries)) else ()
    whole = replace(hints, selections=())  # regions, masks and turns are the queries'
    searcher = Searcher(engine, _read(engine, places, whole), hints)
    for query in queries:
        with batch.file(query):
            _print(query, ranking := searcher.search(query, top), as_json=as_json)
            media.add(ranking.medium)
    for file, reason in searcher.left_out(media).items():
        if file not in queries:
            batch.fail(file, SampleError(reason))
    output.messages(engine.take_notices())
    batch.finish()


@click.command("embed")
@target_option("--to", (".csv", ".npz"), "Where the vectors go.", required=True)
@json_option
@engine_options
@hint_options
@files_argument
def embed(files: tuple[Path, ...], to: Path, options: Options, hints: Hints, as_json: bool) -> None:
    """Write one vector for each file, or each file in a folder, as CSV or for numpy."""
    engine, batch = Engine(default_gallery(), options), Batch(as_json=as_json)
    pile = _read(engine, files, hints)
    for file, error in pile.problems.items():
        batch.fail(Path(file), error)
    count = sum(len(embedded.files) for embedded in pile.media.values())
    if count:
        write_vectors(to, engine, pile)
    output.message(f"Saved {counted(count, 'vector')} in {to}." if count else "Nothing was saved.")
    output.messages(engine.take_notices())
    batch.finish()


def _read(engine: Engine, places: tuple[Path, ...], hints: Hints) -> Pile:
    with reporting_skipped() as skip, output.progress_bar() as listener:
        pile = PileReader(engine, data_folder(), hints).read(places, listener)
        for item in pile.skipped:
            skip(item)
    return pile


def _print(query: Path, ranking: Ranking, *, as_json: bool) -> None:
    matches = [{"file": str(match.file), "score": match.score} for match in ranking.matches]
    row = {"file": str(query), "matches": matches, "searched": ranking.searched}
    heading = f"{query}: the {len(matches):,} most alike of {counted(ranking.searched, 'sample')}"
    output.result(row, heading, as_json=as_json)
    for rank, match in enumerate(() if as_json else ranking.matches, 1):
        output.result({}, f"{rank:4}  {match.score:6.3f}  {match.file}", as_json=False)
