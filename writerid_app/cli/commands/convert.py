"""`writerid convert`: any ink file as InkML or CSV."""

from pathlib import Path

import click

from core.errors import SampleError
from core.formats import Hints, read_sample, write_ink
from core.ink.ink import Ink
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import ink_options


@click.command("convert")
@click.option("--force", is_flag=True, help="Replace TARGET if it exists.")
@ink_options
@click.argument("source", type=FILE)
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
def convert(source: Path, target: Path, force: bool, hints: Hints) -> None:
    """Save the ink of SOURCE as TARGET, which ends in .inkml or .csv."""
    if target.exists() and not force:
        raise click.ClickException("The target exists. Give --force to replace it.")
    batch = Batch()
    with batch.file(source):
        sample = read_sample(source, hints)
        if not isinstance(sample, Ink):
            raise SampleError("A scan has no strokes to save as ink.")
        write_ink(sample, target)
    batch.finish()
