"""`writerid calibrate`: fit a model's calibration afresh, leaving its encoder as it is."""

from collections import Counter
from pathlib import Path

import click

from core.formats import Hints
from core.models.files import read_model, shipped_model, write_model
from writerid_app.cli import output
from writerid_app.cli.batch import reporting_skipped
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import device_option, json_option, source_option

MODEL = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("calibrate")
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=MODEL, help="[default: the shipped one for the commoner medium]")
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The new file."
)
@click.option("--overwrite", is_flag=True, help="Replace an earlier model.")
@source_option
@device_option
@json_option
@hint_options
def calibrate(
    corpora: tuple[Path, ...],
    model: Path | None,
    out: Path,
    overwrite: bool,
    sources: tuple[str, ...],
    device: str,
    hints: Hints,
    as_json: bool,
) -> None:
    """Calibrate a model on the writers of CORPORA whom its encoder was not trained on."""
    from core.training.calibration.fit import recalibrated
    from core.training.corpus import from_sources, read_corpus
    from core.training.train import check_destination

    check_destination(out, resume=False, overwrite=overwrite)
    with reporting_skipped() as skip:
        items = from_sources(
            [i for path in corpora for i in read_corpus(path, hints, skip)], sources
        )
    medium = Counter(item.medium for item in items).most_common(1)[0][0]
    given = read_model(model or shipped_model("bilstm" if medium == "ink" else "cnn"))
    with output.progress_bar() as listener:
        found, faults = recalibrated(given, items, device=device, listener=listener)
    output.messages(f"Left out: {fault}" for fault in faults)
    write_model(found, out)
    row = {"model": str(out), "fingerprint": found.fingerprint}
    output.result(row, f"Saved {out}. Use it with --model.", as_json=as_json)
    if faults:
        raise click.exceptions.Exit(1)
