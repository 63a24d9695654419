"""The jobs that the window and its dialogs run in the engine's process, besides Engine's own."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.analysis.inputs import Input, read_input
from core.analysis.live import go_on_from, live_verdict
from core.analysis.newcomer import newcomer_start
from core.analysis.scoreboard import record_attempt
from core.engine import Engine
from core.errors import SampleError, WriterIdError
from core.formats import Hints, Skipped, find_samples, read_sample
from core.formats.folders import summary_of
from core.formats.hints import AmbiguityError
from core.gallery.attempts import Attempt, delete_attempt, delete_attempts, read_attempts
from core.gallery.change import Added
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance
from core.identity.embedding import Reading
from core.identity.enrolment import EnrolmentCheck, doubts
from core.identity.evidence import Examination
from core.identity.verdict import Verdict
from core.progress import Listener, Progress
from core.sample import Medium, Sample
from core.scan.scan import Scan

FileJob = Callable[[Engine, Path, Hints], Any]
THUMBNAIL = (250, 96)


def prepare(engine: Engine, *, listener: Listener) -> str:
    """Load the models and embed the gallery. Returns the compute device, in words."""
    engine.warm_up(listener=listener)
    return engine.device()


def judge(engine: Engine, sample: Sample, **how: Any) -> tuple[Verdict, float]:
    """The verdict alone on writing that is under way, and the seconds that it took."""
    begun = time.perf_counter()
    return live_verdict(engine, sample, **how), time.perf_counter() - begun


def examine(
    engine: Engine, sample: Sample, pauses: Sequence[int], *, input_kind: str, **choices: Any
) -> tuple[Examination, int | None]:
    """The examination, and the one of the ink's `pauses` after which a newcomer seems to write."""
    examination = engine.examine(sample, input_kind=input_kind, **choices)
    go_on_from(engine, sample, examination.verdict)
    if not pauses:
        return examination, None
    scorer = engine.identifier("ink", input_kind=input_kind).scorer
    return examination, newcomer_start(scorer, engine.reading_of(sample), pauses)


@dataclass(frozen=True)
class Ambiguity:
    """A file can be read in several ways, and this field of Hints would settle it."""

    message: str
    hint: str


def list_files(engine: Engine, paths: Sequence[Path]) -> tuple[list[Path], list[Skipped]]:
    """The samples among `paths`, and what was skipped in the folders."""
    skipped: list[Skipped] = []
    if found := list(dict.fromkeys(find_samples(paths, skipped.append))):
        return found, skipped
    reasons = f" {summary_of(skipped)} {skipped[0].reason}" if skipped else ""
    raise SampleError(f"There are no ink files or scans there.{reasons}")


def on_file(engine: Engine, job: FileJob, path: Path, answers: Hints) -> Any:
    """The job's result, or a Question. An answer applies only to a file that raises its point."""
    hints = Hints()
    while True:
        try:
            return job(engine, path, hints)
        except AmbiguityError as error:
            if not error.hint or getattr(hints, error.hint) is not None:
                raise
            if (answer := getattr(answers, error.hint)) is None:
                return Ambiguity(str(error), error.hint)
            hints = replace(hints, **{error.hint: answer})


def read_file(engine: Engine, path: Path, hints: Hints) -> tuple[Sample, Hints]:
    """The sample, and the hints that it took."""
    return read_sample(path, hints), hints


def export_writers(engine: Engine, path: Path, names: Sequence[str] | None) -> list[str]:
    """Returns a note on each damaged sample that was left out."""
    from core.gallery.transfer import export_gallery

    return export_gallery(engine.gallery, path, names)


def import_writers(engine: Engine, path: Path) -> list[Added]:
    from core.gallery.transfer import import_gallery

    return import_gallery(engine.gallery, path)


def enrolled_words(engine: Engine, name: str) -> dict[Medium, float]:
    """About how much of `name`'s writing the gallery holds. A damaged sample counts for none."""
    writer, words = engine.gallery.find(name), defaultdict[Medium, float](float)
    for entry in writer.samples if writer else ():
        with suppress(WriterIdError):
            words[entry.medium] += engine.measure([engine.sample(entry.id)])
    return words


def appraise(engine: Engine, sample: Sample) -> tuple[float, str]:
    """About how many words the sample holds, or else why it cannot be enrolled."""
    try:
        return engine.read(sample).words, ""
    except SampleError as error:
        return 0.0, str(error)


def check_usable(
    engine: Engine, name: str, samples: Sequence[Sample], *, listener: Listener
) -> tuple[list[str], EnrolmentCheck | None]:
    """Each sample's problem, and the check on those that have none."""
    problems: list[str] = []
    for sample in samples:
        listener(Progress("Reading the writing", len(problems), len(samples)))
        problems.append(appraise(engine, sample)[1])
    usable = [sample for sample, problem in zip(samples, problems, strict=True) if not problem]
    return problems, engine.check_enrolment(name, usable, listener) if usable else None


def enrol_unless_doubted(
    engine: Engine, name: str, sample: Sample, provenance: Provenance
) -> Added | None:
    """Adds to an enrolled writer, unless the user has to be asked whether it is theirs."""
    name = engine.gallery.writer(name).name
    if doubts(name, [engine.read(sample)], engine.identifier):
        return None
    return engine.enrol(name, [(sample, provenance)])


def record(engine: Engine, sample: Sample, writer: str, claimed: str, input_kind: str) -> None:
    record_attempt(engine, sample, writer, claimed=claimed, input_kind=input_kind)


def withdraw(engine: Engine, digest: str, claimed: str) -> None:
    delete_attempt(engine.gallery, digest, claimed)


def attempts(engine: Engine) -> list[Attempt]:
    return read_attempts(engine.gallery)


def clear_attempts(engine: Engine) -> list[Attempt]:
    """Returns those that are left."""
    delete_attempts(engine.gallery)
    return attempts(engine)


def open_input(engine: Engine, path: Path, hints: Hints) -> Input:
    return read_input(path, hints)


def window_input(
    engine: Engine, sample: Sample, name: str, opened: tuple[Path, Hints] | None
) -> Input:
    """The window's writing as an Input, with its file's hash if that still holds the same."""
    whole = Scan(sample.pages) if isinstance(sample, Scan) else sample
    try:
        if name and opened and digest_of((found := read_input(*opened)).sample) == digest_of(whole):
            return replace(found, sample=sample)
    except SampleError:
        pass
    return Input(name or "Written in the window", sample)


def read_for_grouping(engine: Engine, path: Path, hints: Hints) -> tuple[Reading, bytes, Hints]:
    """The reading, a thumbnail as an image file's bytes, and the hints that it took."""
    from core.report.pictures import thumbnail, whole

    reading = engine.read(sample := read_sample(path, hints))
    if not isinstance(sample, Scan):
        return reading, whole(sample, (), THUMBNAIL)[0].content, hints
    written = next(overlay for overlay in engine.overlays(sample) if overlay.lines)
    return reading, thumbnail(sample, written, THUMBNAIL).content, hints


def read_again(engine: Engine, files: Sequence[tuple[Path, Hints]]) -> list[Sample]:
    return [read_sample(path, hints) for path, hints in files]
