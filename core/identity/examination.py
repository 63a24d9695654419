"""Lays out the evidence behind a verdict for the views."""

from collections.abc import Mapping

import numpy as np

from core.identity.evidence import Evidence, Examination, Growth
from core.identity.judge import Judge, probabilities
from core.identity.verdict import Verdict
from core.reading.reading import Reading
from core.windows import RunnerName, Windows

GROWTH_AMOUNTS = 24
GROWTH_WRITERS = 3


def examination_of(
    judge: Judge,
    reading: Reading,
    verdict: Verdict,
    sampled: Mapping[RunnerName, Windows],
    focus: str | None,
) -> Examination:
    writers = tuple(candidate.writer for candidate in verdict.candidates)
    if not writers:
        return Examination(verdict, {}, {}, Growth(np.empty(0), (), np.empty((0, 0)), np.empty(0)))
    if focus is not None and focus in judge.writers and focus not in writers:
        writers += (focus,)
    columns = [judge.writers.index(writer) for writer in writers]

    def evidence(found: Mapping[RunnerName, Windows]) -> dict[RunnerName, Evidence]:
        return {
            name: Evidence(w, writers, judge.posteriors(name, w)[:, columns].astype(np.float32))
            for name, w in found.items()
        }

    growth = growth_of(judge, reading, writers[:GROWTH_WRITERS])
    return Examination(verdict, evidence(reading.windows), evidence(sampled), growth)


def growth_of(judge: Judge, reading: Reading, writers: tuple[str, ...]) -> Growth:
    count = min(GROWTH_AMOUNTS, *(len(windows) for windows in reading.windows.values()))
    shares = np.arange(1, count + 1) / count
    members = {
        name: np.arange(len(windows)) < np.rint(shares * len(windows))[:, None]
        for name, windows in reading.windows.items()
    }
    chances = probabilities(judge.fusion(judge.weigh(reading.windows, members)))
    columns = [judge.writers.index(writer) for writer in writers]
    return Growth(shares * reading.words, writers, chances[:, columns], chances[:, -1])
