"""`writerid parts`: who wrote which part of each file."""

from pathlib import Path
from typing import Any

import click

from core.analysis.parts import Hand, who_wrote_what
from core.engine import Engine
from core.formats import Hints, read_sample
from core.ink.ink import Ink
from core.options import Options
from core.sample import Sample
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.commands.identify import row_of
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option, json_option


@click.command("parts")
@gallery_option
@json_option
@engine_options
@hint_options
@files_argument
def parts(
    files: tuple[Path, ...], gallery: Path, options: Options, hints: Hints, as_json: bool
) -> None:
    """Find the hands in each file, and say who each is and which strokes or lines are theirs."""
    engine, batch = Engine(gallery, options), Batch(as_json=as_json)
    for path in batch.paths(files):
        with batch.file(path), output.progress_bar() as listener:
            sample = read_sample(path, hints)
            hands = who_wrote_what(engine, sample, listener)
            rows = [{**row_of(hand.verdict), "stretches": _places(sample, hand)} for hand in hands]
            told = " | ".join(f"{hand.title}: {hand.extent}" for hand in hands)
            output.result({"file": str(path), "hands": rows}, f"{path}: {told}", as_json=as_json)
    output.messages(engine.take_notices())
    batch.finish()


def _places(sample: Sample, hand: Hand) -> list[dict[str, Any]]:
    """Strokes, lines and pages count from 1."""
    found = hand.stretches
    if isinstance(sample, Ink):
        return [{"first_stroke": first, "last_stroke": last} for first, last in hand.runs]
    return [
        {"line": int(line) + 1, "page": int(page) + 1, "corners": corners.round().tolist()}
        for line, page, corners in zip(found.lines, found.pages, found.corners, strict=True)
    ]
