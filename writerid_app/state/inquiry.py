"""The last examination, and the part of it that the user is looking at."""

from dataclasses import dataclass, field
from math import floor
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.identity.evidence import Evidence, Examination
from core.sample import Sample
from core.windows import RunnerName, Windows

Pane = Literal["sampling", "telling", "map"]
TELLING_COUNT = 30


@dataclass(frozen=True, eq=False)
class Exhibit:
    """Windows on show. Pointing and selecting use positions in it."""

    sample: Sample
    runner: RunnerName
    evidence: Evidence
    writer: str

    def __len__(self) -> int:
        return len(self.evidence.windows)

    @property
    def noun(self) -> str:
        return "RHS" if self.runner == "bilstm" else "patch"

    @property
    def plural(self) -> str:
        return "RHSs" if self.runner == "bilstm" else "patches"

    @property
    def confidence(self) -> NDArray[np.float32]:
        """(windows,) each one's posterior for `writer`."""
        return self.evidence.posteriors[:, self.evidence.writers.index(self.writer)]

    def at_point(self, point: int) -> int | None:
        """Of the windows that hold this point of the ink, the one most nearly centred on it."""
        first, last = self.evidence.windows.spans.T
        return _nearest(np.abs(first + last - 2 * point), (first <= point) & (point <= last))

    def at_place(self, page: int, x: float, y: float) -> int | None:
        """The same for a place on a scan."""
        corners = self.evidence.windows.corners - np.array([x, y])
        holds = (corners.min(axis=1) <= 0).all(axis=1) & (corners.max(axis=1) >= 0).all(axis=1)
        distance = np.linalg.norm(corners.mean(axis=1), axis=1)
        return _nearest(distance, holds & (self.evidence.windows.pages == page))


def alike(mine: Windows, theirs: Windows) -> NDArray[np.bool_]:
    """(mine, theirs) which are the same stretch, give or take a few points."""
    close = np.abs(mine.spans[:, :1] - theirs.spans[:, 0]) <= 0.05 * np.diff(mine.spans)
    return np.asarray(close & (mine.lines[:, None] == theirs.lines))


def _nearest(distance: NDArray[np.number], allowed: NDArray[np.bool_]) -> int | None:
    return int(np.where(allowed, distance, np.inf).argmin()) if allowed.any() else None


@dataclass
class Inquiry:
    pane: Pane = "sampling"
    runner: RunnerName = "bilstm"  # whose windows to show, when both have read the sample
    focus: str | None = None  # whose evidence to show; None follows the verdict
    count: int = 30
    seed: int = 0
    threshold: float | None = None  # the least confidence that is telling; None follows the best
    imaginary: bool = True  # whether pen-up strokes are drawn

    sample: Sample | None = None  # as it was when examined
    examination: Examination | None = None
    whole: Exhibit | None = None  # every window behind the verdict
    exhibit: Exhibit | None = None  # those of the pane
    pointed: int | None = None
    selected: int | None = None
    arriving: list[int] = field(default_factory=list)  # newly sampled, and still to light up
    lit: list[int] = field(default_factory=list)

    @property
    def singled_out(self) -> list[int]:
        """The windows that are pointed at or selected."""
        return [position for position in (self.pointed, self.selected) if position is not None]

    @property
    def current(self) -> int | None:
        """The window whose details are shown."""
        if self.singled_out:
            return self.singled_out[0]
        if not self.exhibit:
            return None
        return 0 if self.pane == "telling" else len(self.exhibit) - 1

    def threshold_for(self, whole: Exhibit) -> float:
        """The user's, or else half the best confidence: no one figure suits every gallery size."""
        if self.threshold is not None:
            return self.threshold
        return floor(100 * whole.confidence.max(initial=0) / 2) / 100

    def arrange(self, leader: str | None) -> None:
        """Work out the exhibits afresh. `leader` heads the verdict on show."""
        before, waiting, selected = self.exhibit, self.arriving, self.selected
        self.whole, self.exhibit = self._exhibits(leader)
        self.pointed = self.selected = None
        self.arriving, self.lit = [], []
        if not self.exhibit:
            return
        seen = np.zeros(len(self.exhibit), bool)
        if before and before.runner == self.exhibit.runner:
            like = alike(self.exhibit.evidence.windows, before.evidence.windows)
            if selected is not None and like[:, selected].any():
                self.selected = int(like[:, selected].argmax())
            seen |= np.delete(like, waiting, axis=1).any(axis=1)
        if self.pane == "sampling":
            self.arriving = np.flatnonzero(~seen).tolist()

    def light_next(self) -> None:
        """Light up the next of the new windows: one, or several if many are waiting."""
        count = 1 + len(self.arriving) // 8
        self.lit, self.arriving = self.arriving[:count], self.arriving[count:]

    def _exhibits(self, leader: str | None) -> tuple[Exhibit | None, Exhibit | None]:
        if self.sample is None or self.examination is None or not self.examination.evidence:
            return None, None
        found = self.examination.evidence
        runner = self.runner if self.runner in found else next(iter(found))
        evidence = found[runner]
        writers = [w for w in (self.focus, leader, *evidence.writers[:1]) if w in evidence.writers]
        if not writers:
            return None, None
        writer = str(writers[0])
        whole, shown = Exhibit(self.sample, runner, evidence, writer), None
        if self.pane == "sampling":
            shown = self.examination.sampled.get(runner)
        elif self.pane == "telling":
            least = self.threshold_for(whole)
            rows = evidence.most_confident(writer, count=TELLING_COUNT, threshold=least)
            shown = Evidence(evidence.windows[rows], evidence.writers, evidence.posteriors[rows])
        return whole, None if shown is None else Exhibit(self.sample, runner, shown, writer)
