"""What is done with each of many files, and their verdicts as a table."""

from collections.abc import Iterable
from pathlib import Path

from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.formats import Hints, read_sample
from core.formats.spreadsheet import write_table
from core.identity.embedding import Reading
from core.identity.verdict import Verdict
from core.progress import Listener, ignore
from core.sample import Sample

VERDICT_COLUMNS = (
    "decision",
    "writer",
    "best_candidate",
    "probability",
    "unknown_probability",
    "words",
    "several_hands",
    "note",
)
Outcome = Verdict | str  # or why the file cannot be used


def identify_file(engine: Engine, path: Path, hints: Hints, listener: Listener = ignore) -> Verdict:
    verdict = engine.identify(read_sample(path, hints), listener)
    if not verdict.words:
        raise SampleError(NO_WRITING)
    return verdict


def read_file(engine: Engine, path: Path, hints: Hints) -> tuple[Sample, Reading]:
    """Refuses what is blank or a scribble."""
    sample = read_sample(path, hints)
    return sample, engine.read(sample)


def cells_of(outcome: Outcome) -> list[object]:
    """One for each of VERDICT_COLUMNS."""
    if isinstance(outcome, str):
        return ["error", *[""] * (len(VERDICT_COLUMNS) - 2), outcome]
    best = [(each.writer, round(each.probability, 6)) for each in outcome.candidates[:1]]
    return [
        outcome.decision,
        outcome.writer or "",
        *(best[0] if best else ("", "")),
        round(outcome.unknown_probability, 6),
        round(outcome.words, 1),
        int(outcome.several_hands),
        " ".join([outcome.reason, *outcome.notes]).strip(),
    ]


def write_outcomes(path: Path, outcomes: Iterable[tuple[Path, Outcome]]) -> None:
    rows = ([str(file), *cells_of(outcome)] for file, outcome in outcomes)
    write_table(path, ["file", *VERDICT_COLUMNS], rows)
