"""What an evaluation found. Every rate is in percent."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from core.identity.verdict import OUTCOMES
from core.sample import Medium
from core.wording import counted

Protocol = Literal["enrol", "closed", "retrieval"]

GALLERIES = {"open": "Half enrolled", "small": "Galleries of 1 to 5", "long": "Half, three lines"}
FIGURES = {
    "top_1": "Best candidate right",
    "top_5": "Writer among the best five",
    "map": "Mean average precision",
    "line_error": "Best candidate wrong",
    "short_error": "Best candidate wrong, from about two words",
    **{f"{a}_{b}": f"{GALLERIES[a]}: {OUTCOMES[b]}" for a in GALLERIES for b in OUTCOMES},
    "equal_error": "Equal error rate",
    "calibration_error": "Expected calibration error",
}
WINDOW_NAMES = {"bilstm": "RHSs", "cnn": "patches"}


@dataclass(frozen=True)
class Settings:
    protocol: Protocol = "enrol"
    medium: Medium | None = None  # by default, the commoner
    enrol: int = 4  # samples of each writer
    queries: int = 24  # of each writer, at most
    windows: int = 1000  # RHSs sampled from a page in the closed protocol
    other_writers: bool = False  # a name that a model was trained on means someone else here
    analyses: bool = False  # also measure comparing, who wrote which part, and grouping


@dataclass(frozen=True)
class Figure:
    """With its 95% confidence interval over writers."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f}% ({self.low:.1f} to {self.high:.1f})"


@dataclass(frozen=True)
class Curve:
    name: str
    x: list[float]
    y: list[Figure]


@dataclass(frozen=True)
class Findings:
    writers: int
    queries: int
    split: Mapping[str, int]  # writers whose queries come from another session, page or sample
    figures: Mapping[str, Figure]  # keyed as FIGURES
    amounts: list[Curve]  # top-1 accuracy against the number of windows
    det: Curve | None  # misses against false acceptances
    calibration: Curve | None  # how often the best candidate is right against its probability
    confusions: list[tuple[str, str, int]]  # writer, best candidate and queries; commonest first


@dataclass(frozen=True)
class Report:
    corpus: str
    settings: Settings
    models: Mapping[str, str]  # each runner's fingerprint
    false_naming_rate: float
    findings: Findings
    notes: list[str]
    faults: list[str]  # files that could not be read
    analyses: Mapping[str, float | None] = field(default_factory=dict)

    def summary(self) -> str:
        found = self.findings
        split = " and ".join(
            f"by {name}" + f" for {counted(count, 'writer')}" * (len(found.split) > 1)
            for name, count in found.split.items()
        )
        how = "each against all the others" if self.settings.protocol == "retrieval" else ""
        return (
            f"{self.corpus}: {counted(found.writers, 'writer')}, "
            f"{found.queries:,} {self.settings.medium} queries, {how or f'split {split}'}."
        )

    def to_json(self) -> dict[str, Any]:
        """Each figure's value stands at the top level, and again with its interval in `figures`."""
        fields = asdict(self)
        values = {name: figure.value for name, figure in self.findings.figures.items()}
        findings = fields.pop("findings")
        return {**values, **fields, **findings}
