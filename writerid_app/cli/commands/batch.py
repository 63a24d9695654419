"""`writerid batch`: many files' verdicts as a CSV table."""

from collections import Counter
from functools import partial
from pathlib import Path

import click

from core.analysis.batch import Outcome, cells_of, identify_file, write_outcomes
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from core.options import Options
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
        found = engine.crew.each(
            partial(identify_file, hints=hints), paths, listener, "Identifying"
        )
        for path, result in zip(paths, found, strict=True):
            if isinstance(result, SampleError):
                batch.fail(path, result)
                outcomes[path] = output.reworded(str(result))
            else:
                outcomes[path] = result
    write_outcomes(to, outcomes.items())
    tally = Counter(cells_of(outcome)[0] for outcome in outcomes.values())
    output.message(f"Saved {to}" + "".join(f", {n:,} {what}" for what, n in tally.items()) + ".")
    output.messages(engine.take_notices())
    batch.finish()
