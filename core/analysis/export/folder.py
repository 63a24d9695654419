"""What an export may hold and where it may go, and the making of its folder."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from core.analysis.export import tables
from core.analysis.export.samples import SampleFolder
from core.analysis.export.tables import Exported
from core.analysis.inputs import sha256_of
from core.analysis.study import sessions_of
from core.engine import Engine
from core.errors import GalleryError, WriterIdError
from core.formats.spreadsheet import write_table
from core.gallery.entries import Provenance, WriterEntry
from core.gallery.gallery import Gallery
from core.ink.ink import Ink
from core.progress import Listener, Progress, ignore
from core.wording import counted

MOST_SCORED = 5000  # samples in a score matrix


@dataclass(frozen=True)
class ExportPlan:
    source: Path
    target: Path  # a folder that is new or empty
    replace_names: bool = False
    key: Path | None = None  # a CSV file that leads back from the codes to the names
    enrol_session: str | None = None  # the other sessions are identified against this one
    scores: bool = True


def export(engine: Engine, plan: ExportPlan, listener: Listener = ignore) -> tuple[int, list[str]]:
    """The number of samples, and notes on any left out. The folder appears whole or not at all."""
    engine = engine.on(plan.source)
    writers = engine.gallery.snapshot().writers
    _check(plan, engine.gallery)
    labels = _codes(writers) if plan.replace_names else {w.name: w for w in writers}
    target, notes = plan.target.resolve(), list[str]()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
            (draft := Path(scratch) / "export").mkdir(mode=0o700)
            rows = list(_samples(engine, labels, draft, plan, notes, listener))
            _write_manifest(draft, rows)
            tables.write_embeddings(draft, engine, rows)
            if plan.scores:
                tables.write_scores(draft, engine, rows, listener)
            if plan.enrol_session is not None:
                tables.write_trials(draft, engine, rows, plan.enrol_session, listener)
            if plan.key:
                write_table(plan.key, ["code", "name"], [(c, w.name) for c, w in labels.items()])
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise WriterIdError(f"{plan.target} cannot be written: {error.strerror}.") from None
    return len(rows), notes


def _check(plan: ExportPlan, gallery: Gallery) -> None:
    count = sum(len(writer.samples) for writer in gallery.snapshot().writers)
    target = plan.target.resolve()
    if not count:
        raise GalleryError(f"{plan.source} holds no samples.")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise WriterIdError(f"{plan.target} is in use. Choose a new or empty folder.")
    if target.is_relative_to(plan.source.resolve()):
        raise WriterIdError("Choose a folder outside the one that is being exported.")
    if plan.key and plan.key.resolve().is_relative_to(target):
        raise WriterIdError("The key would give the names away. Keep it outside the export.")
    if plan.key and plan.key.exists():
        raise WriterIdError(f"{plan.key} exists, and may be the only key to another export.")
    if plan.scores and count > MOST_SCORED:
        raise WriterIdError(
            f"A score matrix takes at most {MOST_SCORED:,} samples, and there are "
            f"{count:,}. Export without it."
        )
    if plan.enrol_session is not None and plan.enrol_session not in (known := sessions_of(gallery)):
        listed = f"{counted(len(known), 'session')}: {', '.join(known)}".removesuffix(": ")
        raise GalleryError(f'There is no session "{plan.enrol_session}" among the {listed}.')


def _codes(writers: Sequence[WriterEntry]) -> dict[str, WriterEntry]:
    """In random order, since the order of enrolment could be matched with a list of names."""
    shuffled = random.SystemRandom().sample(writers, len(writers))
    return {f"W{number:04}": writer for number, writer in enumerate(shuffled, 1)}


def _samples(
    engine: Engine,
    writers: dict[str, WriterEntry],
    draft: Path,
    plan: ExportPlan,
    notes: list[str],
    listener: Listener,
) -> Iterator[Exported]:
    folder = SampleFolder(draft)
    entries = [(label, entry) for label, writer in writers.items() for entry in writer.samples]
    for done, (label, entry) in enumerate(entries):
        listener(Progress("Exporting the samples", done, len(entries)))
        source = entry.provenance
        if plan.replace_names:  # files are often named after people, and hours match a timetable
            source = replace(source, file="", date=source.date[:10])
        try:
            sample = engine.gallery.read(entry.id)
        except GalleryError as error:
            notes.append(f"A sample of {writers[label].name} is left out. {error}")
            continue
        if plan.replace_names and isinstance(sample, Ink) and sample.time_ms is not None:
            sample = replace(sample, time_ms=sample.time_ms - sample.time_ms[0])  # may be a clock
        reading = engine.stored(entry)
        yield Exported(folder.write(sample, source.session, label), label, source, reading)


def _write_manifest(draft: Path, rows: Sequence[Exported]) -> None:
    sources = ["original_file" if name == "file" else name for name in asdict(Provenance())]
    write_table(
        draft / "manifest.csv",
        ["file", "writer", "medium", "words", *sources, "sha256"],
        (
            [
                *(row.file, row.writer, row.reading.medium, round(row.reading.words, 1)),
                *asdict(row.source).values(),
                sha256_of(draft / row.file),
            ]
            for row in rows
        ),
    )
