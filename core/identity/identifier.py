"""The one place where a verdict is decided."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import AMOUNTS, RATES, SIZES, log_odds, nearness, probabilities
from core.identity.embedding import Reading
from core.identity.hands import HandSplitter
from core.identity.projection import Floats
from core.identity.scoring import Scorer
from core.identity.verdict import Candidate, Decision, Opinion, Verdict
from core.sample import Medium

MOST_CANDIDATES = 20
FEWEST_WORDS = 1.0  # for a name: a single letter is less
FEWEST_WORDS_FOR_UNKNOWN = 2.0  # since one odd word should turn nobody away
SURELY_UNKNOWN = 0.9
MEDIA = {"ink": ("pen ink", "scans"), "scan": ("scans", "pen ink")}  # each, and the other
TOO_LITTLE = "Too little writing to tell. Write a few more words."
NOT_SURE = "Not sure yet. More writing will help."
SEVERAL_HANDS = "More than one person seems to have written this, so nobody is named."


@dataclass(frozen=True, eq=False)
class Identifier:
    """Says which of a scorer's writers wrote a reading, if the evidence is there."""

    scorer: Scorer
    false_naming_rate: float
    others_enrolled: bool = False  # some writers have only the other medium, or other input
    inputs: tuple[str, str] | None = None  # in words: this writing's kind of input, and theirs

    @property
    def writers(self) -> tuple[str, ...]:
        return self.scorer.writers

    def without(self, writer: str) -> "Identifier":
        return replace(self, scorer=self.scorer.without(writer))

    def for_input(self, kind: str, others: Mapping[str, frozenset[str]]) -> "Identifier":
        """Without `others`, who enrolled only with other kinds of input than `kind`.

        Between pen, finger and mouse, the best candidate is wrong more often than right.
        """
        if not others:
            return self
        theirs = " or ".join(sorted(frozenset().union(*others.values())))
        inputs = f"{kind} writing", f"{theirs} writing"
        scorer = self.scorer.without(*others)
        return replace(self, scorer=scorer, others_enrolled=True, inputs=inputs)

    def verdict(self, reading: Reading, *, one_hand: bool = False) -> Verdict:
        """Who wrote `reading`. Unless it is known to be by `one_hand`, that is checked first."""
        words = reading.words
        if reading.fault:  # probabilities would mean nothing
            return Verdict(
                "undecided", (), 1.0, words, reading.fault, more_will_help=True, scribble=True
            )
        if not self.writers:
            decision, reason = self._stranger(reading.medium)
            return Verdict(decision, (), 1.0, words, reason)
        if not reading.windows:
            return Verdict("undecided", (), 1.0, words, TOO_LITTLE, more_will_help=True)
        ratios = self.scorer.weigh(reading.windows)
        fused = self._opinion(self.scorer.backend.fusion(ratios)[0])
        several = not one_hand and HandSplitter(self.scorer, reading).several()
        decision, reason = self._decide(fused, reading, several_hands=several)
        opinions = {name: self._opinion(ratios[name][0]) for name in ratios}
        return Verdict(
            decision,
            fused.candidates,
            fused.unknown_probability,
            words,
            reason,
            opinions,
            several_hands=several,
            more_will_help=reason in (TOO_LITTLE, NOT_SURE),
        )

    def may_name(self, probability: NDArray[np.float64], words: float) -> NDArray[np.bool_]:
        """Whether strangers reach this probability no more often than the user allows."""
        needed = self.scorer.backend.fusion.stranger_odds
        for value, knots in (
            (len(self.writers), SIZES),
            (words, AMOUNTS),
            (self.false_naming_rate, RATES),
        ):
            needed = np.tensordot(nearness(np.array([value]), knots)[0], needed, 1)
        return np.asarray(log_odds(probability) > np.maximum(needed, 0))

    def _opinion(self, ratios: Floats) -> Opinion:
        chances = probabilities(ratios)
        best = np.argsort(-ratios, kind="stable")[:MOST_CANDIDATES].tolist()
        candidates = tuple(Candidate(self.writers[row], float(chances[row])) for row in best)
        return Opinion(candidates, float(chances[-1]))

    def _decide(
        self, opinion: Opinion, reading: Reading, *, several_hands: bool
    ) -> tuple[Decision, str]:
        if several_hands:  # their average would be a third hand
            return "undecided", SEVERAL_HANDS
        if reading.words < FEWEST_WORDS:
            return "undecided", TOO_LITTLE
        if self.may_name(np.array(opinion.candidates[0].probability), reading.words):
            return "identified", ""
        if (
            opinion.unknown_probability >= SURELY_UNKNOWN
            and reading.words >= FEWEST_WORDS_FOR_UNKNOWN
        ):
            return self._stranger(reading.medium)
        return "undecided", NOT_SURE

    def _stranger(self, medium: Medium) -> tuple[Decision, str]:
        """Somebody who is none of the writers may have enrolled in the other medium."""
        this, other = self.inputs or MEDIA[medium]
        if self.others_enrolled and self.writers:
            reason = f"This is unlike everyone who enrolled with {this}. Some have only {other}."
        elif self.others_enrolled:
            reason = f"Everyone here enrolled with {other}, which cannot be compared with {this}."
        elif self.writers:
            reason = "This is unlike the writing of everyone enrolled."
        else:
            reason = "Nobody is enrolled yet."
        return "undecided" if self.others_enrolled else "unknown", reason
