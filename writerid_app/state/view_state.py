"""What the window shows: a steady verdict, the last examination, and the part being looked at."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import floor
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.identity.evidence import Evidence, Examination, Weights
from core.identity.verdict import Candidate, Verdict
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan
from core.windows import RunnerName, Windows

Pane = Literal["sampling", "telling", "map", "traits"]
TELLING_COUNT = 30
FAINTEST_SCALE = (
    3.0  # log odds; evidence that is all weaker than this is never shown at full colour
)
CELLS = 400  # along the page's longer side
PLACE = ("runner", "set", "page", "line", "first", "last")
HOLD_S = 0.7  # how long a different answer must stand before it is shown
SLIGHT = 0.05  # a lead in probability for which no name moves while the pen does
NEGLIGIBLE = 0.005  # a probability that is written "<1%"
HEADLINE = "decision", "several_hands", "more_will_help", "scribble"  # what sets it, with the name
WAVERING = "The evidence has not settled yet."


@dataclass
class SteadyVerdict:
    latest: Verdict | None = None
    shown: Verdict | None = None
    _latest_since_s: float = 0.0
    _agreed_s: float = 0.0

    @property
    def on_trial(self) -> bool:
        """Whether a name or "not enrolled" is waiting to be shown. No estimate may confirm it."""
        latest, shown = self.latest, self.shown
        decided = latest and latest.decision != "undecided"
        return bool(decided and latest and shown and _answer(latest) != _answer(shown))

    def offer(self, verdict: Verdict, *, now_s: float) -> bool:
        """Returns whether more has changed in the verdict on show than its figures."""
        before = self.shown
        if self.latest is None or _answer(verdict) != _answer(self.latest):
            self._latest_since_s = now_s
        self.latest = verdict
        has_stood = now_s - self._latest_since_s >= HOLD_S
        if self.shown is None or _answer(verdict) == _answer(self.shown) or has_stood:
            self.shown, self._agreed_s = verdict, now_s
        elif self.shown.writer and now_s - self._agreed_s >= HOLD_S:
            # A name that the engine has dropped goes, however it wavers between others.
            self.shown = replace(verdict, decision="undecided", reason=WAVERING)
        elif self.shown.more_will_help and not self.shown.scribble and verdict.candidates:
            # No figures contradict "Keep writing", so they need not wait with the headline.
            held = {name: getattr(self.shown, name) for name in HEADLINE}
            self.shown = replace(verdict, reason=self.shown.reason, **held)
        return (
            before is None
            or _answer(before) != _answer(self.shown)
            or bool(before.candidates) != bool(self.shown.candidates)
        )

    def rest(self) -> None:
        """The writing has stopped, so the engine's last word is the answer."""
        self.shown = self.latest


def _answer(verdict: Verdict) -> Hashable:
    return verdict.writer, *(getattr(verdict, name) for name in HEADLINE)


def in_their_places(listed: Sequence[str], candidates: Sequence[Candidate]) -> list[Candidate]:
    """The `listed` writers with their new probabilities, unless that would hide a real change.

    Unlikely candidates overtake each other at every point, faster than their names can be read.
    """
    leading, chances = (
        list(candidates[: len(listed)]),
        {c.writer: c.probability for c in candidates},
    )
    unlisted = 0.0 if candidates[-1].probability < NEGLIGIBLE else np.inf
    kept = [Candidate(writer, chances.get(writer, unlisted)) for writer in listed]
    gaps = (abs(a.probability - b.probability) for a, b in zip(kept, leading, strict=False))
    return kept if max(gaps, default=0) < SLIGHT else leading


@dataclass(frozen=True, eq=False)
class WindowSet:
    """Windows on show. Pointing and selecting use positions in it."""

    sample: Sample
    runner: RunnerName
    evidence: Evidence
    writer: str
    log_odds: NDArray[np.float64] | None = None  # (windows,) as in Weights, once they are weighed

    def __len__(self) -> int:
        return len(self.evidence.windows)

    @property
    def noun(self) -> str:
        return "stretch" if self.runner == "bilstm" else "patch"

    @property
    def terms(self) -> str:
        """What the papers call them, for subtitles."""
        return "RHSs" if self.runner == "bilstm" else "patches"

    @property
    def compared(self) -> tuple[str, ...]:
        """`writer`, and the best of the other candidates if there is one."""
        return self.writer, *[name for name in self.evidence.writers if name != self.writer][:1]

    @property
    def favours(self) -> bool:
        """Whether weighed windows together make `writer` more likely than not."""
        assert self.log_odds is not None
        return Weights(self.evidence.windows, self.log_odds).overall > 0

    @property
    def strength(self) -> NDArray[np.float64]:
        """(windows,) of weighed windows, from -1 against to 1 for, where the strongest reach."""
        assert self.log_odds is not None
        scale = max(float(np.quantile(np.abs(self.log_odds), 0.9)), FAINTEST_SCALE)
        shares = np.clip(self.log_odds / scale, -1, 1)
        return np.asarray(shares * np.sqrt(np.abs(shares)))  # middling ones recede

    def only(self, rows: NDArray[np.int64]) -> "WindowSet":
        windows, writers, posteriors = vars(self.evidence).values()
        log_odds = None if self.log_odds is None else self.log_odds[rows]
        evidence = Evidence(windows[rows], writers, posteriors[rows])
        return replace(self, evidence=evidence, log_odds=log_odds)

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


def weighed_sets(
    whole: WindowSet, examination: Examination, weights: Mapping[RunnerName, Weights]
) -> dict[RunnerName, WindowSet]:
    """For each runner, all the windows behind the examination that `whole` is of, weighed."""
    return {
        runner: WindowSet(whole.sample, runner, evidence, whole.writer, weights[runner].log_odds)
        for runner, evidence in examination.evidence.items()
        if runner in weights and len(weights[runner].windows) == len(evidence.windows)
    }


def continues(sample: Sample, earlier: Sample) -> bool:
    """Whether `sample` is the `earlier` one, or the same ink with more written since."""
    if isinstance(sample, Ink) and isinstance(earlier, Ink):
        return np.array_equal(sample.xy[: len(earlier)], earlier.xy)
    return sample is earlier


def alike(mine: Windows, theirs: Windows) -> NDArray[np.bool_]:
    """(mine, theirs) which are the same stretch, give or take a few points."""
    close = np.abs(mine.spans[:, :1] - theirs.spans[:, 0]) <= 0.05 * np.diff(mine.spans)
    return np.asarray(close & (mine.lines[:, None] == theirs.lines))


def _nearest(distance: NDArray[np.number], allowed: NDArray[np.bool_]) -> int | None:
    return int(np.where(allowed, distance, np.inf).argmin()) if allowed.any() else None


@dataclass
class ViewState:
    pane: Pane = "sampling"
    runner: RunnerName = "bilstm"  # whose windows to show, when both have read the sample
    focus: str | None = None  # whose evidence to show; None follows the verdict
    count: int = 30
    seed: int = 0
    paper: bool = False  # whether the most telling are the RHS paper's thirty, or the best few
    threshold: float | None = None  # the least confidence among the thirty; None follows the best
    imaginary: bool = True  # whether pen-up strokes are drawn
    projected: bool = False  # the panes are hidden, and nothing is marked on the writing

    sample: Sample | None = None  # as it was when examined
    examination: Examination | None = None
    whole: WindowSet | None = None  # every window behind the verdict
    weighings: Mapping[RunnerName, WindowSet] = field(default_factory=dict)  # at the last pause
    on_show: WindowSet | None = None  # those of the pane
    pointed: int | None = None
    selected: int | None = None
    arriving: list[int] = field(default_factory=list)  # newly sampled, and still to light up
    lit: list[int] = field(default_factory=list)

    @property
    def weighed(self) -> WindowSet | None:
        """Every window with its weight. While the writing grows, those of the last pause."""
        return self._weighed(self.whole)

    @property
    def sampling(self) -> bool:
        """Whether the random windows are on show."""
        return self.pane == "sampling" and not self.projected

    @property
    def needs_weights(self) -> bool:
        """A scan is always tinted, and ink only while the best few are on show."""
        return isinstance(self.sample, Scan) or (self.pane == "telling" and not self.paper)

    @property
    def singled_out(self) -> list[int]:
        """The windows that are pointed at or selected."""
        return [position for position in (self.pointed, self.selected) if position is not None]

    @property
    def current(self) -> int | None:
        """The window whose details are shown."""
        if self.singled_out:
            return self.singled_out[0]
        if not self.on_show:
            return None
        return 0 if self.pane == "telling" else len(self.on_show) - 1

    def threshold_for(self, whole: WindowSet) -> float:
        """The user's, or else half the best confidence: no one figure suits every gallery size."""
        if self.threshold is not None:
            return self.threshold
        return floor(100 * whole.confidence.max(initial=0) / 2) / 100

    def arrange(self, leader: str | None) -> None:
        """Work out the window sets afresh. `leader` heads the verdict on show."""
        before, waiting, selected = self.on_show, self.arriving, self.selected
        self.whole, self.on_show = self._window_sets(leader)
        if self.sample is None:
            self.weighings = {}
        self.pointed = self.selected = None
        self.arriving, self.lit = [], []
        if not self.on_show:
            return
        seen = np.zeros(len(self.on_show), bool)
        if before and before.runner == self.on_show.runner:
            like = alike(self.on_show.evidence.windows, before.evidence.windows)
            if selected is not None and like[:, selected].any():
                self.selected = int(like[:, selected].argmax())
            seen |= np.delete(like, waiting, axis=1).any(axis=1)
        if self.sampling:
            self.arriving = np.flatnonzero(~seen).tolist()

    def light_next(self) -> None:
        """Light up the next of the new windows: one, or several if many are waiting."""
        count = 1 + len(self.arriving) // 4  # so that thirty are in before the next examination
        self.lit, self.arriving = self.arriving[:count], self.arriving[count:]

    def _window_sets(self, leader: str | None) -> tuple[WindowSet | None, WindowSet | None]:
        if self.sample is None or self.examination is None or not self.examination.evidence:
            return None, None
        found = self.examination.evidence
        runner = self.runner if self.runner in found else next(iter(found))
        evidence = found[runner]
        writers = [w for w in (self.focus, leader, *evidence.writers[:1]) if w in evidence.writers]
        if not writers:
            return None, None
        writer = str(writers[0])
        whole, shown = WindowSet(self.sample, runner, evidence, writer), None
        if self.pane == "sampling" and runner in self.examination.sampled:
            shown = replace(whole, evidence=self.examination.sampled[runner])
        elif self.pane == "telling" and self.paper:
            least = self.threshold_for(whole)
            shown = whole.only(
                evidence.most_confident(writer, count=TELLING_COUNT, threshold=least)
            )
        elif self.pane == "telling" and (weighed := self._weighed(whole)):
            assert weighed.log_odds is not None
            shown = weighed.only(Weights(weighed.evidence.windows, weighed.log_odds).telling())
        return whole, shown

    def _weighed(self, whole: WindowSet | None) -> WindowSet | None:
        found = self.weighings.get(whole.runner) if whole else None
        if (
            whole
            and found
            and found.writer == whole.writer
            and continues(whole.sample, found.sample)
        ):
            return found
        return None


def heat_map(on_show: WindowSet, page: int) -> NDArray[np.float64]:
    """(rows, columns) the patches' mean strength over each part of a page; NaN where none."""
    assert isinstance(on_show.sample, Scan)
    size = np.array(on_show.sample.pages[page].shape[1::-1])
    cells = np.maximum(np.rint(size * CELLS / size.max()), 1).astype(int)
    total, count = np.zeros((2, *cells[::-1]))
    here = on_show.evidence.windows.pages == page
    corners = on_show.evidence.windows.corners[here] * cells / size
    lows = np.maximum(np.rint(corners.min(axis=1)), 0).astype(int)
    highs = np.maximum(np.rint(corners.max(axis=1)), 0).astype(int)
    for (left, top), (right, bottom), value in zip(
        lows, highs, on_show.strength[here], strict=True
    ):
        total[top:bottom, left:right] += value
        count[top:bottom, left:right] += 1
    for mask in on_show.sample.masks:  # a patch can reach across one without reading it
        if mask.page == page:
            corners = np.array([[mask.left, mask.top], [mask.right, mask.bottom]]) * cells / size
            (left, top), (right, bottom) = np.maximum(np.rint(corners), 0).astype(int)
            count[top:bottom, left:right] = 0
    return total / np.where(count > 0, count, np.nan)


def posterior_table(examination: Examination) -> tuple[list[str], list[list[object]]]:
    """The header and the rows. The set "verdict" is evenly spaced; "sampled" is the random draw."""
    sets = {"verdict": examination.evidence, "sampled": examination.sampled}
    found = [(runner, name, each) for name in sets for runner, each in sets[name].items()]
    writers = list(dict.fromkeys(writer for *_, each in found for writer in each.writers))
    rows: list[list[object]] = []
    for runner, name, evidence in found:
        windows = evidence.windows
        places = zip(
            windows.pages.tolist(), windows.lines.tolist(), *windows.spans.T.tolist(), strict=True
        )
        for place, posterior in zip(places, evidence.posteriors.tolist(), strict=True):
            by_writer = dict(zip(evidence.writers, posterior, strict=True))
            rows.append([runner, name, *place, *(by_writer.get(each, "") for each in writers)])
    return [*PLACE, *writers], rows
