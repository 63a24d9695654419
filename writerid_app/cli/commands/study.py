"""`writerid collect` and `writerid export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.analysis.export import ExportPlan, export
from core.analysis.study import Sitting, read_prompts
from core.engine import Engine
from core.formats import Hints, read_sample
from core.gallery.entries import Provenance
from core.options import Options
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options
from writerid_app.cli.targets import target_option
from writerid_app.places import default_gallery

if TYPE_CHECKING:
    from writerid_app.window import MainWindow

FOLDER = click.Path(file_okay=False, path_type=Path)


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
        dialog = CollectDialog(window)
        dialog.setup.fill(study=study, participant=participant, session=session, prompts=prompts)
        dialog.show()

    raise click.exceptions.Exit(run(None, Options(), prepare=prepare))


@click.command("export")
@click.option(
    "--study",
    "--gallery",
    "source",
    type=FOLDER,
    default=default_gallery,
    help="The study or gallery to export.  [default: your gallery]",
)
@click.option("--replace-names", is_flag=True, help="Give each writer a random code.")
@target_option("--key", ".csv", "Replace names, and save which code is whose.")
@click.option(
    "--enroll-session",
    metavar="SESSION",
    help="Also identify every other session's samples against this session's.",
)
@click.option("--no-scores", is_flag=True, help="Leave out the matrix of all pairs of samples.")
@engine_options
@click.argument("folder", type=FOLDER)
def export_command(
    folder: Path,
    source: Path,
    replace_names: bool,
    key: Path | None,
    enroll_session: str | None,
    no_scores: bool,
    options: Options,
) -> None:
    """Write samples, a manifest, embeddings and the score matrix to a new FOLDER."""
    engine, coded = Engine(source, options), replace_names or key is not None
    plan = ExportPlan(source, folder, coded, key, enroll_session, scores=not no_scores)
    with output.progress_bar() as listener:
        count, left_out = export(engine, plan, listener)
    output.messages(engine.take_notices())
    saved = f"Saved {counted(count, 'sample')} in {folder}."
    for note in [*left_out, f"{saved} Handwriting identifies people, with or without names."]:
        output.message(note)
    if left_out:
        raise click.exceptions.Exit(1)
