"""`writerid compare`: were these written by one person?"""

from pathlib import Path

import click

from core.analysis.compare import compare
from core.analysis.inputs import Input
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from core.formats.saving import save_private
from core.options import Options
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.boxes import Boxes, box_options
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, json_option
from writerid_app.cli.targets import target_option
from writerid_app.places import default_gallery


@click.command("compare")
@json_option
@target_option("--report", ".html", "Also write a report.")
@box_options
@engine_options
@hint_options
@click.argument("questioned", type=FILE)
@click.argument("known", nargs=-1, required=True, type=FILE)
def compare_command(
    questioned: Path,
    known: tuple[Path, ...],
    report: Path | None,
    boxes: Boxes,
    options: Options,
    hints: Hints,
    as_json: bool,
) -> None:
    """Weigh whether QUESTIONED is by the writer of the KNOWN files or folders. Needs no gallery."""
    boxes.check(1 + len(known))
    engine, batch = Engine(default_gallery(), options), Batch(as_json=as_json)

    def read(position: int, paths: list[Path]) -> list[tuple[Path, Input]]:
        found = []
        for path in paths:
            with batch.file(path):
                each = boxes.read(path, hints, position=position)
                engine.read(each.sample)
                found.append((path, each))
        return found

    ours = read(0, [questioned])
    theirs = [f for n, place in enumerate(known, 1) for f in read(n, list(batch.paths([place])))]
    if ours and theirs:
        sides = ours[0][1], [each for _, each in theirs]
        try:
            comparison = compare(engine, *sides)
        except SampleError as error:
            batch.fail(questioned, error)
        else:
            row = {
                "questioned": str(questioned),
                "known": [str(path) for path, _ in theirs],
                "log10_likelihood_ratio": comparison.log10_ratio,
                "bounds": comparison.bounds,
                "reading": comparison.headline,
                "words": [round(words, 1) for words in comparison.words],
                "cautions": comparison.cautions,
            }
            ratio = f"log10 likelihood ratio {comparison.log10_ratio:+.2f}"
            output.result(
                row, f"{comparison.headline} ({ratio}). {comparison.meaning}", as_json=as_json
            )
            for caution in comparison.cautions:
                output.message(f"Warning: {caution}")
            if report:
                from core.report.reports import comparison_report

                save_private(report, comparison_report(engine, *sides, comparison).encode())
    output.messages(engine.take_notices())
    batch.finish()
