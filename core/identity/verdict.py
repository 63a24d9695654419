"""The answer to "who wrote this?", and the words in which it is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.ink.layout import AS_IT_IS, MAYBE_MIRRORED, InkLayout
from core.windows import RunnerName
from core.wording import counted, percent

Decision = Literal["identified", "unknown", "undecided"]
OUTCOMES = {
    "named": "named correctly",
    "misnamed": "named as someone else",
    "turned_away": "told “not enrolled”",
    "strangers_named": "strangers named",
    "strangers_told": "strangers told so",
}


@dataclass(frozen=True)
class Candidate:
    writer: str
    probability: float


@dataclass(frozen=True)
class Opinion:
    """What one runner makes of a sample by itself."""

    candidates: tuple[Candidate, ...]
    unknown_probability: float


@dataclass(frozen=True)
class Verdict:
    decision: Decision
    candidates: tuple[Candidate, ...]  # best first, twenty at most
    unknown_probability: float  # that the writer is nobody enrolled
    words: float  # about how much was written
    reason: str = ""  # a sentence for the user on why nobody is named
    opinions: Mapping[RunnerName, Opinion] = field(default_factory=dict)
    several_hands: bool = False  # more than one person wrote this, so nobody is named
    more_will_help: bool = False  # it is undecided for want of writing, and for no other cause
    scribble: bool = False  # this is not handwriting, so it can be neither ranked nor enrolled
    layout: InkLayout = AS_IT_IS  # of ink: which way up it lay, and what was left out
    # The natural log ratios that decided, for all of the identifier's writers in its order.
    ratios: NDArray[np.float32] | None = field(default=None, compare=False, repr=False)

    @property
    def writer(self) -> str | None:
        return self.candidates[0].writer if self.decision == "identified" else None

    @property
    def headline(self) -> str:
        """The writer's name, or in a word or two why there is none."""
        if self.writer is not None:
            return self.writer
        if self.several_hands:
            return "Several writers"
        if self.decision == "unknown" and self.candidates:
            return "Not enrolled"
        return "Undecided" if self.more_will_help and self.candidates else "Cannot tell"

    @property
    def summary(self) -> str:
        """The headline, with the probability of a name."""
        if self.writer is None:
            return self.headline
        return f"{self.writer} ({percent(self.candidates[0].probability)})"

    @property
    def notes(self) -> list[str]:
        """Sentences on how ink was read, if not just as it is."""
        doubted = self.layout.maybe_mirrored and self.writer is None
        return self.layout.notes + [MAYBE_MIRRORED] * doubted

    @property
    def detail(self) -> str:
        """What goes under the headline."""
        named = f"Identified from about {counted(max(round(self.words), 1), 'word')}."
        return " ".join([self.reason or named, *self.notes])

    def outcomes(self, truth: str, *, enrolled: bool) -> dict[str, bool]:
        """Which of the outcomes that are open to this writer came about, keyed as OUTCOMES."""
        named, unknown = self.writer is not None, self.decision == "unknown"
        if not enrolled:
            return {"strangers_named": named, "strangers_told": unknown}
        right = self.writer == truth
        return {"named": right, "misnamed": named and not right, "turned_away": unknown}
