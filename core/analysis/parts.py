"""Who wrote which part of a sample."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis.inputs import handwriting
from core.engine import Engine
from core.identity.cells import Cells, Indices
from core.identity.hands import Hands
from core.identity.judge import Judge
from core.identity.panel import Panel
from core.identity.verdict import Verdict
from core.ink.ink import Ink
from core.progress import Listener, ignore
from core.reading.reading import Reading, joined
from core.sample import Sample, medium_of
from core.windows import Windows
from core.wording import counted, percent


@dataclass(frozen=True, eq=False)
class Hand:
    """All that one person wrote of the sample."""

    number: int  # from 1, in order of appearance
    verdict: Verdict  # on their writing alone
    stretches: Windows  # runs of whole strokes, or lines of a scan; they have no embeddings
    unit: str  # "stroke" or "line"
    runs: list[tuple[int, int]]  # the first and last of each run of those, counted from 1

    @property
    def title(self) -> str:
        verdict = self.verdict
        if not verdict.candidates:
            return f"Hand {self.number}"
        if verdict.writer is not None:
            return f"{verdict.writer} ({percent(verdict.candidates[0].probability)})"
        finding = "not enrolled" if verdict.decision == "unknown" else "undecided"
        return f"Hand {self.number}, {finding}"

    @property
    def extent(self) -> str:
        words = f"about {counted(max(round(self.verdict.words), 1), 'word')}"
        runs = ", ".join(f"{a}–{b}" if b > a else f"{a}" for a, b in self.runs)
        return f"{self.unit}{'s' * (not runs.isdigit())} {runs}; {words}"


def who_wrote_what(engine: Engine, sample: Sample, listener: Listener = ignore) -> list[Hand]:
    medium = medium_of(sample)
    judge = engine.roster.judge(medium, listener)
    return [
        replace(hand, verdict=engine.allowing_for_media(hand.verdict, judge, medium))
        for hand in hands_in(engine.panel, judge, sample, handwriting(engine, sample))
    ]


def hands_in(panel: Panel, judge: Judge, sample: Sample, reading: Reading) -> list[Hand]:
    search = Hands(panel, judge, reading)
    cells, labels = search.cells, search.labels()
    changes = np.flatnonzero(np.diff(labels, prepend=-1))
    if isinstance(sample, Ink):
        stretches, owners, unit = _strokes(sample, cells, changes), labels[changes], "stroke"
        runs = sample.start.cumsum()[stretches.spans.clip(max=len(sample) - 1)].clip(min=1)
    else:
        stretches, owners, unit = _lines(cells), labels, "line"
        runs = cells.starts[np.column_stack([changes, np.r_[changes[1:], len(cells)] - 1])] + 1

    def writing(hand: int) -> Reading:
        """Ink is read again, since a passage that two people share is sized wrongly for both."""
        if not (isinstance(sample, Ink) and labels.any()):
            return cells[labels == hand]
        return joined([panel.read(sample[a : b + 1]) for a, b in stretches.spans[owners == hand]])

    return [
        Hand(
            hand + 1,
            judge.verdict(writing(hand)),
            stretches[owners == hand],
            unit,
            [(first, last) for first, last in runs[labels[changes] == hand].tolist()],
        )
        for hand in range(labels.max() + 1)
    ]


def _strokes(ink: Ink, cells: Cells, changes: Indices) -> Windows:
    """A change of hand is put at the longest pen lift nearby, which is often a line break."""
    strokes = np.flatnonzero(ink.start)
    ends = np.flatnonzero(ink.down)[np.flatnonzero(ink.start[ink.down]) - 1]
    lifts = np.hypot(*(ink.xy[strokes] - ink.xy[ends]).T) + 1e-9
    places = np.interp(strokes, np.r_[cells.starts, len(ink)], np.arange(len(cells) + 1))
    firsts = [0]
    for change in changes[1:]:
        merit = np.where(strokes > max(firsts[-1], strokes[0]), lifts, 0)
        merit *= np.exp(-np.square(places - change) / 2)
        fallback = max(cells.starts[change], firsts[-1] + 1)  # ink that has no pen lifts
        firsts.append(strokes[merit.argmax()] if merit.max() > 1e-3 * lifts.mean() else fallback)
    spans = np.column_stack([firsts, np.r_[firsts[1:], len(ink)].astype(np.int64) - 1])
    words = np.add.reduceat(cells.words, changes).astype(np.float32)
    return Windows.on_ink(np.empty((len(spans), 0), np.float32), words, spans)


def _lines(cells: Cells) -> Windows:
    windows = next(iter(cells.reading.windows.values()))
    left = windows[np.searchsorted(windows.lines, cells.starts)]
    right = windows[np.searchsorted(windows.lines, cells.starts, side="right") - 1]
    on_the_right = np.array([False, True, True, False])[:, None]
    return replace(
        left,
        embeddings=left.embeddings[:, :0],
        words=cells.words.astype(np.float32),
        spans=np.column_stack([left.spans[:, 0], right.spans[:, 1]]),
        corners=np.where(on_the_right, right.corners, left.corners),
    )
