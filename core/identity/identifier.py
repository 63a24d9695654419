"""The one place where a verdict is decided."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from core.blas import one_blas_thread
from core.identity.calibration import Features, answer_odds, probabilities
from core.identity.embedding import Reading
from core.identity.hands import HandSplitter
from core.identity.head import UNLIKE
from core.identity.projection import Floats
from core.identity.scoring import Assessment, Scorer
from core.identity.verdict import Candidate, Decision, Opinion, Verdict
from core.sample import Medium

MOST_CANDIDATES = 20
FEWEST_WORDS = 1.0  # for a name: a single letter is less
FEWEST_WORDS_FOR_UNKNOWN = 1.5  # since one odd word should turn nobody away
SOME_WORDS, PLENTY = 4.0, 15.0  # from which a fault can be told; beyond which more adds little
SURE = 1.0  # log odds from a threshold, across which the CNN seldom moves the pen model
EVIDENT = 0.7  # of a fault's measure, which clean writing seldom reaches
OTHER_SETTING = np.log1p(UNLIKE)
RIVAL = 0.15  # the probability from which a second candidate stands in the first one's way
MEDIA = {"ink": ("pen ink", "scans"), "scan": ("scans", "pen ink")}  # each, and the other
TOO_LITTLE = "Too little writing to tell. Write a few more words."
NOT_SURE = "Not sure yet. More writing will help."
SEVERAL_HANDS = "More than one person seems to have written this, so nobody is named."
POOR = {
    "ink": "is coarse: points are rounded, lost or evenly spaced. A pen tablet would help.",
    "scan": "is blurred, blotted or broken. A sharp scan in grey or colour would help.",
}
OTHER_KIND = (
    "This is in another script, or from another kind of pen or device, than the writing that it "
    "comes nearest to. Enrolling such writing would help."
)
LEVELLED = "More of this will not settle it. Enrolling more, best from another day, would help."

# (2,) by how much the log odds exceed what a name takes, and what "not enrolled" takes
Margins = NDArray[np.float64]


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

    @one_blas_thread()
    def verdict(
        self,
        reading: Reading,
        *,
        one_hand: bool = False,
        in_full: Callable[[], Reading] | None = None,
    ) -> Verdict:
        """Who wrote `reading`. Unless it is known to be by `one_hand`, that is checked first.

        A second runner has a say only where the first is unsure. `reading` may therefore hold the
        first one's windows alone, if `in_full` can give everyone's. Adapted models always ask both.
        """
        if self.writers and len(self.scorer.heads) > 1 and not reading.fault:
            first = replace(reading, windows=dict(islice(reading.windows.items(), 1)))
            alone = first.windows and not self.scorer.backend.fusion.is_adapted
            if alone and (verdict := self._if_sure(first, one_hand=one_hand)):
                return verdict
            reading = in_full() if in_full else reading
        words = reading.words
        if reading.fault:  # probabilities would mean nothing
            return Verdict(
                "undecided", (), 1.0, words, reading.fault, more_will_help=True, scribble=True
            )
        if not self.writers:
            decision, reason = self._stranger(reading.medium)
            return Verdict(decision, (), 1.0, words, reason, layout=reading.layout)
        if not reading.windows:
            return Verdict("undecided", (), 1.0, words, TOO_LITTLE, more_will_help=True)
        return self._verdict(reading, *self._assess(reading), one_hand=one_hand)

    def _if_sure(self, reading: Reading, *, one_hand: bool) -> Verdict | None:
        """One runner's verdict, if it is well past a threshold, or a few words are well short."""
        found, margins = self._assess(reading)
        allowed = reading.words >= np.array([FEWEST_WORDS, FEWEST_WORDS_FOR_UNKNOWN])
        margin = margins[allowed].max(initial=-np.inf)
        too_early = margin < -SURE and reading.words < SOME_WORDS
        if not too_early and margin <= SURE:
            return None
        verdict = self._verdict(reading, found, margins, one_hand=one_hand)
        return verdict if too_early or verdict.decision != "undecided" else None

    def _assess(self, reading: Reading) -> tuple[Assessment, Margins]:
        found = self.scorer.assess(reading.windows)
        needed = self.scorer.backend.needed(found, self.false_naming_rate)
        return found, np.asarray((answer_odds(found.ratios) - needed)[0])

    def _verdict(
        self, reading: Reading, found: Assessment, margins: Margins, *, one_hand: bool
    ) -> Verdict:
        fused = self._opinion(found.ratios[0])
        several = not one_hand and HandSplitter(self.scorer, reading).several()
        decision, reason = self._decide(found.features, margins, fused, reading)
        if several:  # their average would be a third hand
            decision, reason = "undecided", SEVERAL_HANDS
        opinions = {
            name: fused if ratios is found.ratios else self._opinion(ratios[0])
            for name, ratios in found.by_runner.items()
        }
        return Verdict(
            decision,
            fused.candidates,
            fused.unknown_probability,
            reading.words,
            reason,
            opinions,
            several_hands=several,
            more_will_help=reason in (TOO_LITTLE, NOT_SURE),
            layout=reading.layout,
            ratios=found.ratios[0],
        )

    def _opinion(self, ratios: Floats) -> Opinion:
        chances = probabilities(ratios)
        best = np.argsort(-ratios, kind="stable")[:MOST_CANDIDATES].tolist()
        candidates = tuple(Candidate(self.writers[row], float(chances[row])) for row in best)
        return Opinion(candidates, float(chances[-1]))

    def _decide(
        self, features: Features, margins: Margins, opinion: Opinion, reading: Reading
    ) -> tuple[Decision, str]:
        if reading.words < FEWEST_WORDS:
            return "undecided", TOO_LITTLE
        named, unknown = margins > 0
        if named:
            return "identified", ""
        # A fault on one side alone can hide a writer, more often than calibration's faults do.
        hidden = features["fault_difference"] > EVIDENT
        if unknown and reading.words >= FEWEST_WORDS_FOR_UNKNOWN and not hidden:
            return self._stranger(reading.medium)
        return "undecided", _obstacle(features, opinion, reading) or NOT_SURE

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


def _obstacle(features: Features, opinion: Opinion, reading: Reading) -> str:
    """What keeps a verdict open that more of the same writing will not mend, if anything."""
    if reading.words < SOME_WORDS:
        return ""
    plenty, (first, *others) = reading.words >= PLENTY, opinion.candidates
    # Coarse ink that is like the enrolment, as from one mouse, still gains from more.
    if plenty or reading.medium == "scan" or features["fault_difference"] > EVIDENT:
        if features["query_fault"] > EVIDENT:
            return f"This writing {POOR[reading.medium]}"
        if features["enrolment_fault"] > EVIDENT:
            return f"The enrolled writing {POOR[reading.medium]}"
    if features["setting_difference"] > OTHER_SETTING:
        return OTHER_KIND
    if plenty and others and others[0].probability > RIVAL:
        both = f"{first.writer} and {others[0].writer}"
        return f"{both} write too much alike here. Enrolling more by both would help."
    return LEVELLED if plenty else ""
