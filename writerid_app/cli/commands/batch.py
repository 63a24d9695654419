"""`writerid batch`: many files' verdicts as a CSV table."""

from collections import Counter
from pathlib import Path

import click

from core.analysis.batch import Outcome, cells_of, identify_file, write_outcomes
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from core.options import Options
from core.progress import Progress
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option
from writerid_app.cli.targets import target_option


@click.command("batch")
@gallery_option
@target_option("--to", ".csv", "Where the table goes.", required=True)
@engine_options
@hint_options
@files_argument
def batch_command(
    files: tuple[Path, ...], to: Path, gallery: Path, options: Options, hints: Hints
) -> None:
    """Identify each file, or each file in a folder, and write a table with a row for each."""
    engine, batch = Engine(gallery, options), Batch()
    paths, outcomes = list(batch.paths(files)), dict[Path, Outcome]()
    with output.progress_bar() as listener:
        for done, path in enumerate(paths):
            listener(Progress("Identifying", done, len(paths)))
            try:
                outcomes[path] = identify_file(engine, path, hints)
            except SampleError as error:
                outcomes[path] = str(error)
                batch.fail(path, error)
    write_outcomes(to, outcomes.items())
    tally = Counter(cells_of(outcome)[0] for outcome in outcomes.values())
    output.message(f"Saved {to}" + "".join(f", {n:,} {what}" for what, n in tally.items()) + ".")
    output.messages(engine.take_notices())
    batch.finish()
