"""`writerid export`: a study or a gallery as files for other tools."""

from pathlib import Path

import click

from core.analysis.export import ExportPlan, export
from core.engine import Engine
from core.options import Options
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.parameters import FOLDER, engine_options
from writerid_app.cli.targets import target_option
from writerid_app.places import default_gallery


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
