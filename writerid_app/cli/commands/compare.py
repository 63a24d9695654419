"""`writerid compare`: were these written by one person?"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from core.analysis.case import Case, weigh
from core.analysis.case_file import SUFFIX, read_case, save_case
from core.analysis.compare import Comparison, compare
from core.analysis.inputs import Input, read_input
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints
from core.formats.saving import save_private
from core.options import Options
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import ink_options
from writerid_app.cli.parameters import engine_options, gallery_option, json_option
from writerid_app.cli.selections import Numbered, by_position, selection_options
from writerid_app.cli.targets import target_option


@click.command("compare")
@json_option
@target_option("--report", ".html", "Also write a report.")
@target_option("--save", SUFFIX, "Also save the samples as a case, to go on with in the window.")
@gallery_option
@selection_options
@engine_options
@ink_options
@click.argument("questioned", type=FILE)
@click.argument("known", nargs=-1, type=FILE)
def compare_command(
    questioned: Path,
    known: tuple[Path, ...],
    report: Path | None,
    save: Path | None,
    gallery: Path,
    selections: Sequence[Numbered],
    options: Options,
    hints: Hints,
    as_json: bool,
) -> None:
    """Weigh whether QUESTIONED is by the writer of the KNOWN files or folders.

    Given a saved case (FILE.widcase) alone, weigh each of its items against each of its suspects.
    The gallery is read only for a case's enrolled suspects.
    """
    saved = questioned.suffix.lower() == SUFFIX
    if saved and (known or selections):
        raise click.UsageError("A case holds its own known samples, regions, masks and turns.")
    if not saved and not known:
        raise click.UsageError(f"Give one or more KNOWN samples, or else a case (FILE{SUFFIX}).")
    own = [replace(hints, selections=each) for each in by_position(selections, 1 + len(known))]
    engine, batch = Engine(gallery, options), Batch(as_json=as_json)
    case: Case | None
    whole = True
    if saved:
        case, whole = _weigh_case(engine, questioned, as_json=as_json)
    else:
        case = _compare_files(engine, questioned, known, own, batch, as_json=as_json)
    if case and save:
        save_case(case, save)
    if case and report:
        from core.report.reports import case_report

        with output.progress_bar() as listener:
            save_private(report, case_report(engine, case, listener).encode())
    for path in filter(None, (save, report) if case else ()):
        output.message(f"Saved {path}. It holds handwriting: keep it private.")
    output.messages(engine.take_notices())
    batch.finish()
    if not whole:
        raise click.exceptions.Exit(1)


def _compare_files(
    engine: Engine,
    questioned: Path,
    known: tuple[Path, ...],
    hints: Sequence[Hints],
    batch: Batch,
    *,
    as_json: bool,
) -> Case | None:
    """Prints the comparison, and returns it as a case if it could be made.

    `hints` has one for each argument.
    """

    def read(position: int, paths: list[Path]) -> dict[Input, Path]:
        found = {}
        for path in paths:
            with batch.file(path):
                each = read_input(path, hints[position])
                engine.read(each.sample)
                found[each] = path
        return found

    ours, theirs = list(read(0, [questioned])), dict[Input, Path]()
    for position, place in enumerate(known, 1):
        theirs |= read(position, list(batch.paths([place])))
    if ours and theirs:
        with batch.file(questioned):
            names = {"questioned": str(questioned), "known": list(map(str, theirs.values()))}
            _print(compare(engine, ours[0], list(theirs)), names, "", as_json=as_json)
            folder = known[0].resolve().name if len(known) == 1 and known[0].is_dir() else ""
            return Case.between(ours[0], list(theirs), suspect=folder)
    return None


def _weigh_case(engine: Engine, path: Path, *, as_json: bool) -> tuple[Case, bool]:
    """Prints a row for each item and suspect. Returns the case, and whether all was compared."""
    case = read_case(path)
    case.link(engine.gallery)
    if not (case.questioned and case.suspects):
        raise SampleError(f"{path} needs a questioned item and a suspect.")
    with output.progress_bar() as listener:
        table = weigh(engine, case, listener)
    for item, row in zip(case.questioned, table, strict=True):
        for suspect, finding in zip(case.suspects, row, strict=True):
            names = {"file": str(path), "item": item.label, "suspect": suspect.name or None}
            title = f"{item.label} against {suspect.title}: "
            if finding.comparison:
                used = [suspect.known[position].input.name for position in finding.known]
                sides = {"questioned": item.input.name, "known": used}
                _print(finding.comparison, names | sides, title, as_json=as_json)
            else:
                problem = f"{title}Not compared. {finding.problem}"
                output.result(names | {"error": finding.problem}, problem, as_json=as_json)
    return case, all(finding.comparison for row in table for finding in row)


def _print(comparison: Comparison, names: dict[str, Any], title: str, *, as_json: bool) -> None:
    row = names | {
        "log10_likelihood_ratio": comparison.log10_ratio,
        "bounds": comparison.bounds,
        "reading": comparison.headline,
        "words": [round(words, 1) for words in comparison.words],
        "cautions": comparison.cautions,
    }
    ratio = f"log10 likelihood ratio {comparison.log10_ratio:+.2f}"
    sentence = f"{title}{comparison.headline} ({ratio}). {comparison.meaning}"
    output.result(row, sentence, as_json=as_json)
    output.messages(f"Warning: {title}{caution}" for caution in comparison.cautions)
