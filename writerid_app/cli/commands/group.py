"""`writerid group`: sort unlabelled samples by hand."""

from contextlib import closing
from functools import partial
from pathlib import Path

import click

from core.analysis.batch import read_file
from core.analysis.group import groups_of
from core.engine import Engine
from core.errors import WriterIdError
from core.formats import Hints, read_sample
from core.gallery.entries import Provenance
from core.gallery.names import clean_name
from core.identity.enrolment import doubts
from core.options import Options
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option, json_option


@click.command("group")
@click.option(
    "--enroll",
    "naming",
    multiple=True,
    type=(click.IntRange(1), str),
    metavar="GROUP NAME",
    help="Enrol a group. The same files always get the same group numbers. May be repeated.",
)
@gallery_option
@json_option
@engine_options
@hint_options
@files_argument
def group(
    files: tuple[Path, ...],
    naming: tuple[tuple[int, str], ...],
    gallery: Path,
    options: Options,
    hints: Hints,
    as_json: bool,
) -> None:
    """Sort files, or the files in folders, into groups that are each by one hand."""
    engine, batch = Engine(gallery, options), Batch(as_json=as_json)
    names = {number: clean_name(name) for number, name in naming}
    paths, job = list(dict.fromkeys(batch.paths(files))), partial(read_file, hints=hints)
    with output.progress_bar() as listener:
        with closing(engine.crew.each(job, paths, listener, "Reading the writing")) as results:
            readings = {path: reading for path, (_, reading) in batch.usable(paths, results)}
        paths = list(readings)
        found = groups_of(engine, list(readings.values()), listener)
    groups = {number: [paths[row] for row in rows] for number, rows in enumerate(found, 1)}
    for number, members in groups.items():
        for path in members:
            row = {"file": str(path), "group": number}
            output.result(row, f"Group {number}: {path}", as_json=as_json)
    output.message(f"{counted(len(paths), 'sample')} in {counted(len(groups), 'group')}.")
    if missing := names.keys() - groups.keys():
        raise WriterIdError(f"There is no group {min(missing)}, so nobody was enrolled.")
    for number, name in names.items():
        samples = [(read_sample(p, hints), Provenance(file=p.name)) for p in groups[number]]
        known, theirs = engine.gallery.find(name), [readings[path] for path in groups[number]]
        found_doubts = doubts(known.name, theirs, engine.identifier) if known else ()
        warnings = [doubt.sentence(name, list(map(str, groups[number]))) for doubt in found_doubts]
        output.message(f"{name}: {counted(engine.enrol(name, samples).new, 'sample')} added")
        for warning in (*warnings, *engine.advice(name)):
            output.message(f"Warning: {name}: {warning}")
    output.messages(engine.take_notices())
    batch.finish()
