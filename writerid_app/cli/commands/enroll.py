"""`writerid enroll`: add writers, or more writing to those enrolled."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

import click

from core.analysis.batch import read_file
from core.engine import Engine
from core.errors import GalleryError
from core.formats import Hints
from core.gallery.change import Added
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance, SampleEntry
from core.gallery.names import clean_name
from core.identity.embedding import Reading
from core.identity.enrolment import Doubt, doubts
from core.options import Options
from core.progress import Listener
from core.sample import Sample
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import FILE, Batch
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import engine_options, gallery_option, json_option

REMEDY = "Unless a second script or pen explains it, `writerid remove --sample` takes a file out."


@dataclass(frozen=True)
class _Enrolled:
    added: Added
    entries: list[SampleEntry]  # one for each file
    titles: list[str]
    doubts: tuple[Doubt, ...] | None  # a new writer's can wait, and be weighed on any core


@click.command("enroll")
@gallery_option
@click.option("--name", help="Who wrote FILES. A name that is already enrolled gains the samples.")
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with one subfolder for each writer, named after the writer.",
)
@click.option("--session", default="", help="A label for the sitting, stored with each sample.")
@json_option
@engine_options
@hint_options
@click.argument("files", nargs=-1, type=FILE)
def enroll(
    files: tuple[Path, ...],
    gallery: Path,
    name: str | None,
    folder: Path | None,
    session: str,
    options: Options,
    hints: Hints,
    as_json: bool,
) -> None:
    """Enrol one writer from FILES, or many from a folder. About 20 words each work well."""
    engine, batch = Engine(gallery, options), Batch(as_json=as_json)
    if folder is not None and name is None and not files:
        writers = batch.writers(folder)
        if not writers:
            raise GalleryError(f"{folder} has no subfolder with samples in it.")
    elif folder is None and name is not None and files:
        writers = {clean_name(name): list(batch.paths(files))}
    else:
        raise click.UsageError("Give either --name with files, or --folder.")

    with output.progress_bar() as listener:
        enrolled = _store(engine, batch, writers, folder, session, hints, listener)
        fit, names = partial(engine.warm_up, listener), [e.added.writer.name for e in enrolled]
        doubted = engine.crew.all(
            _doubts, enrolled, listener, "Checking the writing", meanwhile=fit
        )
        advice = engine.crew.all(Engine.advice, names, listener, "Checking the writers")
    for each, first, rest in zip(enrolled, doubted, advice, strict=True):
        _report(each.added, (*first, *rest), as_json=as_json)
    output.messages(engine.take_notices())
    batch.finish()


def _store(
    engine: Engine,
    batch: Batch,
    writers: dict[str, list[Path]],
    folder: Path | None,
    session: str,
    hints: Hints,
    listener: Listener,
) -> list[_Enrolled]:
    """Enrols each writer, without a fit. The next one is read while the disk takes the last."""
    # One fit serves every writer's check, since a writer's own samples are as they were until then.
    earlier = cache(engine.identifier)

    def store(
        writer: str,
        samples: list[tuple[Sample, Provenance]],
        readings: list[Reading],
        titles: list[str],
        found: tuple[Doubt, ...] | None,
    ) -> _Enrolled:
        added = engine.store(writer, samples, readings)
        entries = {entry.digest: entry for entry in added.writer.samples}
        return _Enrolled(added, [entries[digest_of(s)] for s, _ in samples], titles, found)

    stored: list[Future[_Enrolled]] = []
    files, job = list(chain(*writers.values())), partial(read_file, hints=hints)
    with (
        closing(engine.crew.each(job, files, listener, "Enrolling")) as results,
        ThreadPoolExecutor(1) as disk,
    ):
        for writer, paths in writers.items():
            samples, readings, titles = [], [], []
            for path, (sample, reading) in batch.usable(paths, results):
                samples.append((sample, Provenance(session=session, file=path.name)))
                readings.append(reading)
                titles.append(str(path.relative_to(folder) if folder else path))
            if stored:
                stored[-1].result()  # one thread at a time uses the gallery, and an error stops all
            if samples:
                known = engine.gallery.find(writer)
                found = doubts(known.name, readings, earlier) if known else None
                stored.append(disk.submit(store, writer, samples, readings, titles, found))
            elif folder is not None:
                output.message(f"{writer} is left out: none of their files can be read.")
    return [each.result() for each in stored]


def _doubts(engine: Engine, enrolled: _Enrolled) -> list[str]:
    """As sentences. They need no head, and so need not wait for the fit."""
    name, found = enrolled.added.writer.name, enrolled.doubts
    if found is None:
        nobody = partial(engine.identifier_of, writers={})
        found = doubts(name, list(map(engine.stored, enrolled.entries)), nobody)
    return [f"{doubt.sentence(name, enrolled.titles)} {REMEDY}" for doubt in found]


def _report(added: Added, warnings: tuple[str, ...], *, as_json: bool) -> None:
    name, samples = added.writer.name, len(added.writer.samples)
    repeats = f", {added.repeated} already there" if added.repeated else ""
    row = {"writer": name, "added": added.new, "samples": samples, "warnings": warnings}
    sentence = f"{name}: {counted(added.new, 'sample')} added{repeats}, {samples} in all"
    output.result(row, sentence, as_json=as_json)
    for warning in warnings:
        output.message(f"Warning: {name}: {warning}")
