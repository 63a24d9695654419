"""`writerid calibrate`: fit a model's probabilities, leaving its encoder as it is."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.formats import Hints
from core.identity.verdict import OUTCOMES
from core.models.files import Model, read_model, shipped_model, write_model
from writerid_app.cli import output
from writerid_app.cli.batch import reporting_skipped
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import device_option, json_option, source_option

if TYPE_CHECKING:
    from core.training.calibration.adaptation import Adaptation

MODEL = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("calibrate")
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=MODEL, help="[default: the shipped one for the commoner medium]")
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The new file."
)
@click.option("--overwrite", is_flag=True, help="Replace an earlier model.")
@click.option(
    "--afresh", is_flag=True, help="Replace the whole calibration. That takes many writers."
)
@click.option(
    "--stand-in",
    type=MODEL,
    help="A model that never met some of the corpora, to show what unknown scripts are like. "
    "Implies --afresh.",
)
@source_option
@device_option
@json_option
@hint_options
def calibrate(
    corpora: tuple[Path, ...],
    model: Path | None,
    out: Path,
    overwrite: bool,
    afresh: bool,
    stand_in: Path | None,
    sources: tuple[str, ...],
    device: str,
    hints: Hints,
    as_json: bool,
) -> None:
    """Adapt a model to the writers of CORPORA, or calibrate one that has no calibration yet.

    Each is a folder with one subfolder for each writer, a gallery, a packed .h5 corpus or a folder
    of those. An adaptation is checked on writers who were left out, and kept only if it is better.
    """
    from core.training.corpus import commoner_medium, from_sources, read_corpus
    from core.training.recalibrate import recalibrated
    from core.training.train import check_destination

    check_destination(out, resume=False, overwrite=overwrite)
    with reporting_skipped() as skip:
        items = [item for path in corpora for item in read_corpus(path, hints, skip)]
    items = from_sources(items, sources)
    given = read_model(
        model or shipped_model("bilstm" if commoner_medium(items) == "ink" else "cnn")
    )
    second = read_model(stand_in) if stand_in else None
    with output.progress_bar() as listener:
        found = recalibrated(
            given, items, afresh=afresh, stand_in=second, device=device, listener=listener
        )
    output.messages(f"Left out: {fault}" for fault in found.faults)
    write_model(found.model, out)
    report_saved(found.model, found.adaptation, out, as_json=as_json)
    if found.faults:
        raise click.exceptions.Exit(1)


def report_saved(
    model: Model, adaptation: "Adaptation | None", out: Path, *, as_json: bool
) -> None:
    row: dict[str, object] = {"model": str(out), "fingerprint": model.fingerprint}
    if adaptation:
        before, after = adaptation.before, adaptation.after
        row |= {"before": before, "after": after, "adapted": adaptation.better}
        output.messages(
            f"  {text:<24}{before[n]:5.1f}% before, {after[n]:5.1f}% after"
            for n, text in OUTCOMES.items()
        )
        output.message(adaptation.conclusion)
    use = ". Use it with --model." if model.calibration else ". It names nobody until calibrated."
    if adaptation and not adaptation.better:
        use = ", unchanged."
    output.result(row, f"Saved {out}{use}", as_json=as_json)
