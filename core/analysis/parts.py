"""Who wrote which part of a sample."""

from dataclasses import dataclass, replace

import numpy as np

from core.engine import Engine
from core.identity.embedding import Reading, merged
from core.identity.hands import HandSplitter, Indices, Segments
from core.identity.identifier import Identifier
from core.identity.verdict import Verdict
from core.ink.ink import Ink
from core.progress import Listener, ignore
from core.sample import Sample, medium_of
from core.windows import Windows
from core.wording import counted, numbered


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
        if self.verdict.writer is not None:
            return self.verdict.summary
        finding = f", {self.verdict.headline.lower()}" if self.verdict.candidates else ""
        return f"Hand {self.number}{finding}"

    @property
    def extent(self) -> str:
        words = f"about {counted(max(round(self.verdict.words), 1), 'word')}"
        return f"{numbered(self.unit, self.runs)}; {words}"


def who_wrote_what(engine: Engine, sample: Sample, listener: Listener = ignore) -> list[Hand]:
    identifier = engine.identifier(medium_of(sample), listener)
    return hands_in(engine, identifier, sample, engine.read(sample))


def hands_in(
    engine: Engine, identifier: Identifier, sample: Sample, reading: Reading
) -> list[Hand]:
    search = HandSplitter(identifier.scorer, reading)
    segments, labels = search.segments, search.labels()
    changes = np.flatnonzero(np.diff(labels, prepend=-1))
    if isinstance(sample, Ink):
        sample = reading.layout.upright(sample)  # a short stretch may not show which way is up
        stretches, rows = _within(
            _strokes(sample, segments, changes), reading.layout.writing(sample)
        )
        owners = run_owners = labels[changes][rows]
        unit = "stroke"
        runs = sample.start.cumsum()[stretches.spans.clip(max=len(sample) - 1)].clip(min=1)
    else:
        stretches, owners, unit = _lines(segments), labels, "line"
        run_owners = labels[changes]
        runs = (
            segments.starts[np.column_stack([changes, np.r_[changes[1:], len(segments)] - 1])] + 1
        )

    def writing(hand: int) -> Reading:
        """Ink is read again, since a passage that two people share is sized wrongly for both."""
        if not (isinstance(sample, Ink) and labels.any()):
            return segments[labels == hand]
        return merged(
            [engine.reading_of(sample[a : b + 1]) for a, b in stretches.spans[owners == hand]]
        )

    return [
        Hand(
            hand + 1,
            identifier.verdict(writing(hand), one_hand=True),
            stretches[owners == hand],
            unit,
            [(first, last) for first, last in runs[run_owners == hand].tolist()],
        )
        for hand in range(labels.max() + 1)
    ]


def _strokes(ink: Ink, segments: Segments, changes: Indices) -> Windows:
    """A change of hand is put at the longest pen lift nearby, which is often a line break."""
    strokes = np.flatnonzero(ink.start)
    ends = np.flatnonzero(ink.down)[np.flatnonzero(ink.start[ink.down]) - 1]
    lifts = np.hypot(*(ink.xy[strokes] - ink.xy[ends]).T) + 1e-9
    places = np.interp(strokes, np.r_[segments.starts, len(ink)], np.arange(len(segments) + 1))
    firsts = [0]
    for change in changes[1:]:
        merit = np.where(strokes > max(firsts[-1], strokes[0]), lifts, 0)
        merit *= np.exp(-np.square(places - change) / 2)
        fallback = max(segments.starts[change], firsts[-1] + 1)  # ink that has no pen lifts
        firsts.append(strokes[merit.argmax()] if merit.max() > 1e-3 * lifts.mean() else fallback)
    spans = np.column_stack([firsts, np.r_[firsts[1:], len(ink)].astype(np.int64) - 1])
    words = np.add.reduceat(segments.words, changes).astype(np.float32)
    return Windows.on_ink(np.empty((len(spans), 0), np.float32), words, spans)


def _within(stretches: Windows, writing: list[slice]) -> tuple[Windows, Indices]:
    """The stretches cut so as to leave drawings out, and the row from which each piece comes."""
    firsts = np.maximum(stretches.spans[:, :1], [rows.start for rows in writing])
    lasts = np.minimum(stretches.spans[:, 1:], [rows.stop - 1 for rows in writing])
    rows, spans = (
        np.nonzero(firsts <= lasts)[0],
        np.stack([firsts, lasts], axis=-1)[firsts <= lasts],
    )
    sizes = spans[:, 1] - spans[:, 0] + 1
    words = stretches.words[rows] * sizes / np.bincount(rows, sizes)[rows]
    return replace(stretches[rows], spans=spans, words=words.astype(np.float32)), rows


def _lines(segments: Segments) -> Windows:
    windows = next(iter(segments.reading.windows.values()))
    left = windows[np.searchsorted(windows.lines, segments.starts)]
    right = windows[np.searchsorted(windows.lines, segments.starts, side="right") - 1]
    on_the_right = np.array([False, True, True, False])[:, None]
    return replace(
        left,
        embeddings=left.embeddings[:, :0],
        words=segments.words.astype(np.float32),
        spans=np.column_stack([left.spans[:, 0], right.spans[:, 1]]),
        corners=np.where(on_the_right, right.corners, left.corners),
    )
