"""`writerid identify`: who wrote each file."""

from pathlib import Path
from typing import Any

import click

from core.analysis.batch import identify_file
from core.engine import Engine
from core.formats import Hints
from core.identity.verdict import Verdict
from core.options import Options
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option, json_option


@click.command("identify")
@gallery_option
@json_option
@engine_options
@hint_options
@files_argument
def identify(
    files: tuple[Path, ...], gallery: Path, options: Options, hints: Hints, as_json: bool
) -> None:
    """Say who wrote each file, or each file in a folder."""
    engine, batch = Engine(gallery, options), Batch(as_json=as_json)
    for path in batch.paths(files):
        with batch.file(path), output.progress_bar() as listener:
            verdict = identify_file(engine, path, hints, listener)
            row = {"file": str(path), **row_of(verdict)}
            said = " ".join([verdict.reason, *verdict.notes]).strip()
            why = f". {said}" * bool(said)
            advice = " See `writerid parts`." * verdict.several_hands
            output.result(row, f"{path}: {verdict.summary}{why}{advice}", as_json=as_json)
        output.messages(engine.take_notices())
    if not engine.snapshot().writers:
        output.message(f"Nobody is enrolled in {gallery}.")
    batch.finish()


def row_of(verdict: Verdict) -> dict[str, Any]:
    return {
        "decision": verdict.decision,
        "writer": verdict.writer,
        "candidates": [vars(candidate) for candidate in verdict.candidates],
        "unknown_probability": verdict.unknown_probability,
        "words": round(verdict.words, 1),
        "reason": verdict.reason,
        "notes": verdict.notes,
        "several_hands": verdict.several_hands,
    }
