"""Tries an enrolment out before anything is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.identity.embedding import Reading, merged
from core.identity.identifier import Identifier
from core.identity.verdict import Candidate, Verdict
from core.progress import Listener, Progress
from core.sample import Medium

ENOUGH_WORDS = 20.0  # what an enrolment asks for
RIVALS = 24  # the nearest writers, among whom the check is made: the rest seldom come first
MOST_FOLDS = 6  # each costs a fit

Enrolled = Callable[[str, Medium], Reading]  # all that a gallery holds by a writer in one medium


@dataclass(frozen=True)
class EnrolmentCheck:
    """How an enrolment would turn out. Nothing is stored until `Engine.enrol`."""

    words: float  # in the new samples and in what the writer has already
    losses: tuple[float, ...]  # of the head, through its fine-tuning
    held_out: tuple[Verdict, ...]  # for each sample, from a head fitted without it
    resembles: Candidate | None  # somebody else whom this writing is identified as
    warnings: tuple[str, ...]  # all of the above that needs saying, as sentences


def resemblance(identifier: Identifier, name: str, reading: Reading) -> Candidate | None:
    """Somebody other than `name` as whom this writing would be identified."""
    verdict = identifier.without(name).verdict(reading, one_hand=True)
    return verdict.candidates[0] if verdict.writer else None


def warnings_about(words: float, resembles: Candidate | None, missed: int = 0) -> tuple[str, ...]:
    warnings = []
    if resembles:
        warnings.append(
            f"This writing matches {resembles.writer}, who is already enrolled. "
            "If it is theirs, keep it under that one name."
        )
    if missed:
        warnings.append(
            f"Left out of the fit, {missed} of the samples looked more like somebody else's. "
            "More writing will help."
        )
    if words < ENOUGH_WORDS / 2:
        warnings.append(f"This is little writing. About {ENOUGH_WORDS:.0f} words work well.")
    return tuple(warnings)


def advice(name: str, writing: Sequence[tuple[Identifier, Reading]]) -> tuple[str, ...]:
    """Warnings about an enrolled writer, from their writing in each medium."""
    matches = (resemblance(identifier, name, reading) for identifier, reading in writing)
    words = sum(reading.words for _, reading in writing)
    return warnings_about(words, next(filter(None, matches), None))


def check(
    name: str,
    readings: Sequence[Reading],
    identifier_in: Callable[[Medium, Listener], Identifier],
    enrolled: Enrolled,
    listener: Listener,
) -> EnrolmentCheck:
    losses: list[float] = []
    held_out: dict[int, Verdict] = {}
    words, resembles = 0.0, None

    def record(progress: Progress) -> None:
        if progress.loss is not None:
            losses.append(progress.loss)
        listener(progress)

    def quietly(progress: Progress) -> None:
        listener(replace(progress, loss=None))

    for medium in dict.fromkeys(reading.medium for reading in readings):
        mine = {n: reading for n, reading in enumerate(readings) if reading.medium == medium}
        new, identifier = merged(list(mine.values())), identifier_in(medium, quietly)
        resembles = resembles or resemblance(identifier, name, new)
        rivals = {
            rival: enrolled(rival, medium) for rival in _rivals(identifier.without(name), new)
        }
        earlier = enrolled(name, medium)
        everything = merged([earlier, new])
        words += everything.words
        backend = identifier.scorer.backend
        backend.fit(rivals | {name: everything}, quietly if losses else record)

        folds = [list(mine)[first::MOST_FOLDS] for first in range(min(len(mine), MOST_FOLDS))]
        for done, fold in enumerate(folds):
            listener(Progress("Checking on writing left out of the fit", done, len(folds)))
            kept = merged([earlier, *(mine[n] for n in mine if n not in fold)])
            tried = {n: mine[n] for n in fold}
            if not kept.windows:
                kept, tried = _part(new, 0, 0.6), dict.fromkeys(fold, _part(new, 0.7, 1))
            rehearsal = Identifier(backend.fit(rivals | {name: kept}), identifier.false_naming_rate)
            held_out |= {
                n: rehearsal.verdict(reading, one_hand=True) for n, reading in tried.items()
            }

    verdicts = tuple(held_out[n] for n in range(len(readings)))
    missed = sum(bool(v.candidates) and v.candidates[0].writer != name for v in verdicts)
    warnings = warnings_about(words, resembles, missed)
    return EnrolmentCheck(words, tuple(losses), verdicts, resembles, warnings)


def _rivals(identifier: Identifier, reading: Reading) -> list[str]:
    """The writers who come nearest, oldest first."""
    if not identifier.writers or not reading.windows:
        return []
    nearest = np.sort(np.argsort(-identifier.scorer.ratios(reading.windows)[0])[:RIVALS])
    return [identifier.writers[row] for row in nearest]


def _part(reading: Reading, start: float, end: float) -> Reading:
    """A lone sample is checked on its own last part."""
    parts = {n: w[round(start * len(w)) : round(end * len(w))] for n, w in reading.windows.items()}
    return replace(reading, windows={name: part for name, part in parts.items() if len(part)})
