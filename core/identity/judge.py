"""Fuses the runners' calibrated evidence and decides."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import Calibration
from core.identity.head import Head
from core.identity.space import Floats
from core.identity.verdict import Candidate, Decision, Opinion, Verdict
from core.reading.reading import Reading
from core.windows import RunnerName, Windows

RATES = np.array([0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2])  # of strangers named
SIZES = np.array([1, 3, 14])  # writers in a gallery
AMOUNTS = np.array([2, 5, 10, 24])  # words
RATIO_EDGES = np.linspace(-8, 6, 57)  # log10 likelihood ratios
MOST_CANDIDATES = 20
FEWEST_WORDS = 1.0  # for a name: a single letter is less
FEWEST_WORDS_FOR_UNKNOWN = 2.0
SURELY_UNKNOWN = 0.9
KEEP_WRITING = "Too little writing to tell. Write a few more words."

Members = Mapping[RunnerName, NDArray[np.bool_]]  # (stretches, windows) for each runner


def probabilities(log_ratios: Floats) -> NDArray[np.float64]:
    """(..., writers + 1), the last for nobody enrolled, who is as likely as not beforehand."""
    odds = np.exp(np.minimum(log_ratios, 60), dtype=np.float64) / log_ratios.shape[-1]
    odds = np.concatenate([odds, np.ones((*odds.shape[:-1], 1))], axis=-1)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def log_odds(probability: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.log(probability + 1e-15) - np.log(1 - probability + 1e-15))


def nearness(values: NDArray[Any], knots: NDArray[Any]) -> NDArray[np.float64]:
    """(values, knots) weights that interpolate between the knots on a log scale."""
    return np.column_stack(
        [np.interp(np.log(values), np.log(knots), one) for one in np.eye(len(knots))]
    )


@dataclass(frozen=True, eq=False)
class Fusion:
    """How the runners' log ratios add up. They read the same writing, so each counts in part."""

    weights: Mapping[RunnerName, float]
    bias: float
    stranger_odds: Floats  # (SIZES, AMOUNTS, RATES)
    comparisons: Floats  # (2, bins) same-writer and different-writer trials in RATIO_EDGES

    def __call__(self, ratios: Mapping[RunnerName, Floats]) -> Floats:
        if len(ratios) == 1:
            return next(iter(ratios.values()))
        return np.asarray(sum(self.weights[name] * ratios[name] for name in ratios) + self.bias)


@dataclass(frozen=True, eq=False)
class Judge:
    """Weighs writing in one medium against a fixed list of writers."""

    writers: tuple[str, ...]
    heads: Mapping[RunnerName, Head]
    calibrations: Mapping[RunnerName, Calibration]
    fusion: Fusion
    false_naming_rate: float

    def without(self, writer: str) -> "Judge":
        others = np.array([name != writer for name in self.writers], bool)
        heads = {name: head[others] for name, head in self.heads.items()}
        return replace(self, writers=tuple(n for n in self.writers if n != writer), heads=heads)

    def weigh(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> dict[RunnerName, Floats]:
        """Each runner's (stretches, writers) log ratios. With no `members`, all is one stretch."""
        ratios = {}
        for name, found in windows.items():
            calibration = self.calibrations[name]
            stretches = calibration.space.summarise(found, members[name] if members else None)
            ratios[name] = calibration.weigh(self.heads[name], stretches)
        return ratios

    def posteriors(self, runner: RunnerName, windows: Windows) -> NDArray[np.float64]:
        """(windows, writers + 1), each window taken by itself."""
        calibration = self.calibrations[runner]
        return probabilities(calibration.weigh(self.heads[runner], calibration.space.each(windows)))

    def may_name(self, probability: NDArray[np.float64], words: float) -> NDArray[np.bool_]:
        """Whether strangers reach this probability no more often than the user allows."""
        needed = self.fusion.stranger_odds
        for value, knots in (
            (len(self.writers), SIZES),
            (words, AMOUNTS),
            (self.false_naming_rate, RATES),
        ):
            needed = np.tensordot(nearness(np.array([value]), knots)[0], needed, 1)
        return np.asarray(log_odds(probability) > np.maximum(needed, 0))

    def verdict(self, reading: Reading) -> Verdict:
        if not self.writers or not reading.windows:
            reason = KEEP_WRITING if self.writers else "Nobody is enrolled yet."
            return Verdict(
                "undecided" if self.writers else "unknown", (), 1.0, reading.words, reason
            )
        ratios = self.weigh(reading.windows)
        fused = self._opinion(self.fusion(ratios)[0])
        decision, reason = self._decide(fused, reading)
        opinions = {name: self._opinion(ratios[name][0]) for name in ratios}
        return Verdict(
            decision, fused.candidates, fused.unknown_probability, reading.words, reason, opinions
        )

    def _opinion(self, ratios: Floats) -> Opinion:
        chances = probabilities(ratios)
        best = np.argsort(-ratios, kind="stable")[:MOST_CANDIDATES].tolist()
        candidates = tuple(Candidate(self.writers[row], float(chances[row])) for row in best)
        return Opinion(candidates, float(chances[-1]))

    def _decide(self, opinion: Opinion, reading: Reading) -> tuple[Decision, str]:
        if reading.fault:
            return "undecided", reading.fault
        if reading.words < FEWEST_WORDS:
            return "undecided", KEEP_WRITING
        if self.may_name(np.array(opinion.candidates[0].probability), reading.words):
            return "identified", ""
        if (
            opinion.unknown_probability >= SURELY_UNKNOWN
            and reading.words >= FEWEST_WORDS_FOR_UNKNOWN
        ):
            return "unknown", "This is unlike the writing of everyone enrolled."
        return "undecided", "Not sure yet. More writing will help."
