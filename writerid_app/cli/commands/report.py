"""`writerid report`: an identification with its evidence, as one HTML file."""

from pathlib import Path

import click

from core.analysis.inputs import read_input
from core.engine import Engine
from core.formats import Hints
from core.formats.saving import save_private
from core.options import Options
from core.report.reports import identification_report
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option
from writerid_app.cli.targets import target_option


@click.command("report")
@gallery_option
@target_option("--to", ".html", "Where the report goes.", required=True)
@engine_options
@hint_options
@click.argument("file", type=FILE)
def report(file: Path, to: Path, gallery: Path, options: Options, hints: Hints) -> None:
    """Identify FILE and write a report. For a comparison, see `compare --report`."""
    engine, batch = Engine(gallery, options), Batch()
    with batch.file(file), output.progress_bar() as listener:
        page = identification_report(engine, read_input(file, hints), listener)
        save_private(to, page.encode())
        output.message(f"Saved {to}. It holds handwriting: keep it private.")
    output.messages(engine.take_notices())
    batch.finish()
