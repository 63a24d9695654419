"""`writerid collect`: labelled samples for a study."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.analysis.study import Sitting, read_prompts
from core.formats import Hints, read_sample
from core.gallery.entries import Provenance
from core.options import Options
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import FOLDER
from writerid_app.places import default_gallery

if TYPE_CHECKING:
    from writerid_app.window import MainWindow


@click.command("collect")
@click.option("--study", required=True, type=FOLDER, help="The study's folder, made if need be.")
@click.option("--participant", default="", help="The participant's code.")
@click.option("--session", default="", help='A label for the sitting, such as "day 1".')
@click.option("--prompts", type=FILE, help="A text file with one prompt a line.")
@hint_options
@click.argument("files", nargs=-1, type=FILE)
def collect(
    files: tuple[Path, ...],
    study: Path,
    participant: str,
    session: str,
    prompts: Path | None,
    hints: Hints,
) -> None:
    """Save labelled samples in a study, enrolling nobody. With no FILES, opens the window."""
    if study.resolve() == default_gallery().resolve():
        raise click.UsageError("That is your gallery. A study needs a folder of its own.")
    if not files:
        _open_window(study, participant, session, prompts)
        return
    if not participant or not session or prompts:
        raise click.UsageError("With files, give --participant and --session, and no --prompts.")
    sitting, batch, samples = Sitting.begin(study, participant, session), Batch(), []
    for path in batch.paths(files):
        with batch.file(path):
            samples.append((read_sample(path, hints), Provenance(file=path.name)))
    if samples:
        added = sitting.save(samples)
        repeats = f", {added.repeated:,} already in the study" * bool(added.repeated)
        saved = counted(added.new, "sample")
        output.message(f"{sitting.participant}, {sitting.session}: {saved} saved{repeats}")
    batch.finish()


def _open_window(study: Path, participant: str, session: str, prompts: Path | None) -> None:
    if prompts:
        read_prompts(prompts)  # so that a bad file is named here
    from writerid_app.app import run
    from writerid_app.tools.collect import CollectDialog

    def prepare(window: "MainWindow") -> None:
        window.keep_draft()
        dialog = CollectDialog(window.tools)
        dialog.setup.fill(study=study, participant=participant, session=session, prompts=prompts)
        dialog.show()

    raise click.exceptions.Exit(run(None, Options(), prepare=prepare))
