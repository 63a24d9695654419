"""Tries an enrolment out before anything is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.gallery.entries import WriterEntry
from core.identity.findings import ENOUGH_WORDS, EnrolmentCheck
from core.identity.judge import Judge
from core.identity.roster import Roster
from core.identity.verdict import Candidate, Verdict
from core.progress import Listener, Progress
from core.reading.reading import Reading, joined
from core.sample import Medium
from core.windows import RunnerName, Windows

RIVALS = 24  # the nearest writers, among whom the trial is held
MOST_FOLDS = 6
Writing = Mapping[RunnerName, Windows]


def resemblance(judge: Judge, name: str, reading: Reading) -> Candidate | None:
    """Somebody other than `name` as whom this writing would be identified."""
    verdict = judge.without(name).verdict(reading)
    return verdict.candidates[0] if verdict.writer else None


def warnings_about(
    words: float, faults: Sequence[str], resembles: Candidate | None, missed: int = 0
) -> tuple[str, ...]:
    warnings = [f"Sample {number}: {fault}" for number, fault in enumerate(faults, 1) if fault]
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


def advice(roster: Roster, writer: WriterEntry) -> tuple[str, ...]:
    media = dict.fromkeys(entry.medium for entry in writer.samples)
    readings = [Reading(medium, _enrolled(roster, writer.name, medium)) for medium in media]
    matches = (resemblance(roster.judge(r.medium), writer.name, r) for r in readings)
    return warnings_about(sum(r.words for r in readings), (), next(filter(None, matches), None))


def check(
    roster: Roster, name: str, readings: Sequence[Reading], listener: Listener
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
        new, judge = joined(list(mine.values())), roster.judge(medium, quietly)
        resembles = resembles or resemblance(judge, name, new)
        rivals = _rivals(roster, judge.without(name), new)
        earlier = Reading(medium, _enrolled(roster, name, medium))
        everything = joined([earlier, new])
        words += everything.words
        roster.panel.judge_of(
            medium, rivals | {name: everything.windows}, quietly if losses else record
        )

        folds = [list(mine)[first::MOST_FOLDS] for first in range(min(len(mine), MOST_FOLDS))]
        for done, fold in enumerate(folds):
            listener(Progress("Checking on writing left out of the fit", done, len(folds)))
            kept = joined([earlier, *(mine[n] for n in mine if n not in fold)])
            tried = {n: mine[n] for n in fold}
            if not kept.windows:
                kept, tried = _part(new, 0, 0.6), dict.fromkeys(fold, _part(new, 0.7, 1))
            trial = roster.panel.judge_of(medium, rivals | {name: kept.windows})
            held_out |= {n: trial.verdict(reading) for n, reading in tried.items()}

    verdicts = tuple(held_out[n] for n in range(len(readings)))
    faults = tuple(reading.fault for reading in readings)
    missed = sum(bool(v.candidates) and v.candidates[0].writer != name for v in verdicts)
    warnings = warnings_about(words, faults, resembles, missed)
    return EnrolmentCheck(words, tuple(losses), verdicts, resembles, faults, warnings)


def _enrolled(roster: Roster, name: str, medium: Medium) -> Writing:
    writer = roster.gallery.find(name)
    runners = roster.panel.names(medium)
    found = {runner: roster.writer_windows(writer, runner, medium) for runner in runners if writer}
    return {runner: windows for runner, windows in found.items() if len(windows)}


def _rivals(roster: Roster, judge: Judge, reading: Reading) -> dict[str, Writing]:
    if not judge.writers or not reading.windows:
        return {}
    nearest = np.sort(np.argsort(-judge.fusion(judge.weigh(reading.windows))[0])[:RIVALS])
    names = [judge.writers[row] for row in nearest]
    return {name: _enrolled(roster, name, reading.medium) for name in names}


def _part(reading: Reading, start: float, end: float) -> Reading:
    """A lone sample is checked on its own last part."""
    parts = {n: w[round(start * len(w)) : round(end * len(w))] for n, w in reading.windows.items()}
    return replace(reading, windows={name: part for name, part in parts.items() if len(part)})
