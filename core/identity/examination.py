"""Lays out the evidence behind a verdict for the views."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from core.identity.evidence import Evidence, Examination, Growth
from core.identity.judge import Judge, probabilities
from core.identity.verdict import Verdict
from core.reading.reading import Reading
from core.windows import RunnerName, Windows

GROWTH_AMOUNTS = 24
GROWTH_WRITERS = 3

_Rows = tuple[Windows, NDArray[np.float64]]
_RECENT: WeakKeyDictionary[Judge, dict[tuple[RunnerName, str], _Rows]] = WeakKeyDictionary()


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

    def evidence(found: Mapping[RunnerName, Windows], kind: str) -> dict[RunnerName, Evidence]:
        chances = {name: _posteriors(judge, name, kind, w) for name, w in found.items()}
        return {
            name: Evidence(w, writers, chances[name][:, columns].astype(np.float32))
            for name, w in found.items()
        }

    growth = growth_of(judge, reading, writers[:GROWTH_WRITERS])
    return Examination(
        verdict, evidence(reading.windows, "even"), evidence(sampled, "random"), growth
    )


def _posteriors(judge: Judge, name: RunnerName, kind: str, windows: Windows) -> NDArray[np.float64]:
    """Live ink grows at its end, so the windows that it began with last time keep their rows."""
    recent = _RECENT.setdefault(judge, {})
    earlier, rows = recent.get((name, kind), (windows[:0], np.empty((0, len(judge.writers) + 1))))
    size = min(len(earlier), len(windows))
    same = int((earlier.embeddings[:size] == windows.embeddings[:size]).all(axis=1).cumprod().sum())
    rows = rows[:same]
    if same < len(windows):
        rows = np.vstack([rows, judge.posteriors(name, windows[same:])])
    recent[name, kind] = windows, rows
    return rows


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
