"""The answer to "who wrote this?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.windows import RunnerName

Decision = Literal["identified", "unknown", "undecided"]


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

    @property
    def writer(self) -> str | None:
        return self.candidates[0].writer if self.decision == "identified" else None
