"""`writerid train`: make a model from a named recipe and labelled handwriting."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.errors import CancelledError, ModelError
from core.formats import Hints
from core.progress import Listener, Progress, ignore
from core.training.recipes import READERS, RECIPES
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import reporting_skipped
from writerid_app.cli.commands.calibrate import report_saved
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import device_option, json_option, source_option

if TYPE_CHECKING:
    from core.training.plan import Plan
    from core.training.train import Milestone

INTERRUPTED = 130


@click.command("train")
@click.argument("recipe", type=click.Choice(list(RECIPES)))
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model's file.",
)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting.")
@click.option("--seed", type=int, help="The same as --set seed=N.")
@click.option("--from", "start", metavar="MODEL", help="Fine-tune a model's file, or 'shipped'.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint of the same command.")
@click.option("--overwrite", is_flag=True, help="Replace an earlier model or checkpoint.")
@click.option("--uncalibrated", is_flag=True, help="Leave that to `writerid calibrate`.")
@click.option("--dry-run", is_flag=True, help="Check the corpus and show the plan, and stop.")
@source_option
@device_option
@json_option
@hint_options
def train(
    recipe: str,
    corpora: tuple[Path, ...],
    out: Path,
    changes: tuple[str, ...],
    seed: int | None,
    start: str | None,
    resume: bool,
    overwrite: bool,
    uncalibrated: bool,
    dry_run: bool,
    sources: tuple[str, ...],
    device: str,
    hints: Hints,
    as_json: bool,
) -> None:
    """Train and calibrate a model on CORPORA.

    Each is a folder with one subfolder for each writer, a gallery, a packed .h5 corpus or a folder
    of those. Ctrl-C stops at a checkpoint.
    """
    from core.models.architectures import runner_type
    from core.models.files import read_model, shipped_model
    from core.training import train as run
    from core.training.corpus import from_sources, read_corpus
    from core.training.plan import plan_for, recipe_for

    shipped = shipped_model((READERS.get(recipe) or runner_type(RECIPES[recipe].architecture)).name)
    parent = read_model(shipped if start == "shipped" else Path(start)) if start else None
    settings = dict(change.partition("=")[::2] for change in changes)
    try:
        chosen = recipe_for(
            recipe, settings | ({} if seed is None else {"seed": f"{seed}"}), parent
        )
    except ModelError as error:
        raise click.UsageError(str(error)) from error
    run.check_destination(out, resume=resume, overwrite=overwrite or dry_run)
    with reporting_skipped() as skip:
        items = [item for path in corpora for item in read_corpus(path, hints, skip)]
    items = from_sources(items, sources)
    first = os.environ.get("RANK", "0") == "0"  # of the processes that torchrun starts
    with output.progress_bar() if first else nullcontext(ignore) as listener:
        plan = plan_for(chosen, items, parent, listener, fixed=settings.keys())
        if first:
            _describe(plan)
        try:
            with _stoppable(listener) as stoppable:
                found = not dry_run and run.train(
                    plan,
                    out,
                    resume=resume,
                    calibrate=not uncalibrated,
                    device=device,
                    listener=stoppable,
                    report=lambda reached: output.result(
                        asdict(reached), _line(reached), as_json=as_json
                    ),
                )
        except CancelledError as error:
            kept = " Run the same command with --resume to go on." * run.checkpoint_of(out).exists()
            output.message(f"{error}{kept}")
            raise click.exceptions.Exit(INTERRUPTED) from None
    if found and recipe in READERS:
        row = {"model": str(out), "fingerprint": found[0].fingerprint}
        output.result(row, f"Saved {out}. To use it, copy it over {shipped}.", as_json=as_json)
    elif found:
        report_saved(*found, out, as_json=as_json)
    if plan.faults and first:
        raise click.exceptions.Exit(1)


def _describe(plan: "Plan") -> None:
    from core.training.settings import settings_of

    for line in (*(f"Left out: {fault}" for fault in plan.faults), *plan.notes):
        output.message(line)
    parts = {"Trained on": plan.trained, "Held out": plan.held_out, "Set aside": plan.aside}
    for title, items in parts.items():
        if items:
            writers = counted(len({item.writer for item in items}), "writer")
            output.message(f"{title}: {counted(len(items), 'sample')} by {writers}")
    settings = {
        name: ",".join(value) if isinstance(value, list) else value
        for name, value in settings_of(plan.recipe).items()
    }
    output.message("Settings: " + " ".join(f"{name}={value}" for name, value in settings.items()))


def _line(found: "Milestone") -> str:
    line = f"step {found.step:,}: loss {found.loss:.3f}, {found.accuracy:.1%} of windows right"
    if found.validation_accuracy is None:
        return line
    return f"{line}, {found.validation_accuracy:.1%} on {found.validated_on}"


@contextmanager
def _stoppable(listener: Listener) -> Iterator[Listener]:
    """Ctrl-C, or a cluster's request to end, takes effect between two steps."""
    asked = False

    def ask(*_: Any) -> None:
        nonlocal asked
        # torchrun passes on a signal that its processes have already had from the terminal.
        if asked and "RANK" not in os.environ:
            raise KeyboardInterrupt
        asked = True

    def listen(progress: Progress) -> None:
        if asked:
            raise CancelledError("Stopped.")
        listener(progress)

    before = {number: signal.signal(number, ask) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield listen
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
