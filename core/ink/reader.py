"""Reads which strokes of some ink are handwriting, and which way up it lies.

In doubt, ink is writing and is left as it lies. resources/models/ink_reader.md says how the limits
below were set, and what they achieve.
"""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from core.ink.figures import PAST
from core.ink.frames import FRAME, NEIGHBOURS, PERIODS, SMALL, SPANS, Indices, Trace
from core.ink.ink import Ink
from core.ink.layout import Drawing, InkLayout
from core.ink.network import DRAWING, REACH, WAYS, scores_of
from core.ink.normalise import STEPS_PER_WORD, normalise
from core.letter_height import Flags, Floats
from core.orientation import Orientation

NOT_WRITING = "This is a scribble, a drawing or one shape over and over, not handwriting."

MOST_ODDS = 6.0  # a frame's log odds count up to this, so that no one letter outweighs its line
REFUSING = 15.0  # the sum of those from which strokes are a drawing: more than one odd letter has
CHANGING = 35.0  # what each change between writing and drawing takes besides
CONVINCING = 80.0  # the sum for writing that must be left beside a drawing: about a word's
LARGE = 3.0  # times the size of the writing's strokes, which capitals do not reach
LEANING = (4.5, -0.25)  # added to a frame's log odds if there is a drawing: theirs, and others'
CLEAR = 2.0  # log odds for writing, by the frame, of nearly all real lines
FLAT = 30  # of the encoders' steps to a frame; writing has about 5, and a ruled line hundreds
# The share of the frames' votes that each way needs. Upright writing hardly ever looks sideways.
# Strokes that are drawn upward make it look upside down, and columns make it look mirrored.
SHARES = (1.0, 0.5, 0.6, 0.5, 0.75, 0.75, 0.7, 0.75)
LEAD = 6.0  # votes beyond that share, so that it takes a word or so
# What a stroke's evidence depends on: strokes to either side for its size, then frames.
NEAR_STROKES, NEAR_FRAMES = NEIGHBOURS + 1, REACH + SPANS[-1] // FRAME + 1
PAST_FRAMES = NEAR_FRAMES + PERIODS[0] // FRAME + PERIODS[1]  # what it may repeat lies further back
FRAMES, SIZE = DRAWING + 1, DRAWING + 2  # the last columns of the evidence


class InkReader:
    """It remembers the last ink, so that ink which grows costs no more than its end."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._last = np.empty((0, 2)), np.empty(0, bool), np.empty((0, SIZE + 1))

    def layout(self, ink: Ink) -> InkLayout:
        if not ink.start.any():
            return InkLayout()
        xy, start = (array.compress(ink.down, axis=0) for array in (ink.xy, ink.start))
        self._last = xy, start, (evidence := self._evidence(xy, start))
        drawn = _drawn(evidence, ink)
        if drawn.all():
            return InkLayout(fault=NOT_WRITING)
        return replace(_way(evidence[~drawn]), left_out=_drawings(drawn, ink))

    def _evidence(self, xy: Floats, start: Flags) -> Floats:
        """(strokes, columns) votes for each way up, log odds of a drawing, frames and size."""
        last_xy, last_start, known = self._last
        size = min(len(xy), len(last_xy))
        differs = (xy[:size] != last_xy[:size]).ravel()
        if differs.any() or not np.array_equal(start[:size], last_start[:size]):
            size = 0
        if size == len(xy) == len(last_xy):
            return known
        changed = max(int(np.count_nonzero(start[:size])) - 1 - NEAR_STROKES, 0)
        before = np.append(0, known[:changed, FRAMES].cumsum())
        kept = _back(before, changed, NEAR_FRAMES)
        first = min(_back(before, kept, PAST_FRAMES), _back(before, kept, REACH) - PAST)
        first = max(first - NEAR_STROKES, 0)
        point = np.flatnonzero(start)[first]
        fresh = self._weighed(xy[point:], start[point:], kept - first)
        return np.concatenate([known[:kept], fresh])

    def _weighed(self, xy: Floats, start: Flags, first: int) -> Floats:
        """The evidence of the strokes from `first` on."""
        trace = Trace.of(xy, start)
        features, skipped = trace.features(), trace.frames[:first].sum()
        frames, sizes, units = trace.frames[first:], trace.sizes[first:], trace.units[first:]
        blank = np.zeros((REACH, features.shape[1]), np.float32)
        scores = scores_of(np.concatenate([blank, features, blank])[skipped:], _weights())
        table = np.ones((len(scores), FRAMES + 1))
        votes = np.exp(scores[:, :WAYS].astype(np.float64).clip(-300, 300))
        total = votes.sum(axis=1)
        table[:, :WAYS] = votes / total[:, None]
        table[:, DRAWING] = (scores[:, DRAWING] - np.log(total)).clip(-MOST_ODDS, MOST_ODDS)
        evidence = np.add.reduceat(table, frames.cumsum() - frames)
        evidence[:, DRAWING] *= _say(sizes / units)
        return np.column_stack([evidence, sizes])


layout_of = InkReader().layout  # for all but the embedder, whose live ink must not be displaced


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    """In single precision, and laid out for the products that they enter."""
    stored = load((files("resources") / "models" / "ink_reader.safetensors").read_bytes())
    return {
        name.removeprefix("weights/"): np.asfortranarray(array, np.float32)
        for name, array in stored.items()
    }


def _back(before: Indices, stroke: int, frames: int) -> int:
    """The last stroke that begins so many `frames` before `stroke`, from the frames before each."""
    return max(int(np.searchsorted(before, before[stroke] - frames, "right")) - 1, 0)


def _say(sizes: Floats) -> Floats:
    """Of strokes so many times the writing's size. A dot that is scribbled in is no drawing."""
    return np.asarray(np.minimum(sizes / SMALL, 1) ** 2)


def _drawn(evidence: Floats, ink: Ink) -> Flags:
    """Whether each stroke is part of a drawing."""
    odds, frames = evidence[:, DRAWING], evidence[:, FRAMES].sum()
    drawn = _likeliest(odds) if odds[odds > 0].sum() > REFUSING else np.zeros(len(odds), bool)
    if drawn.any():
        if odds[~drawn].sum() > -CONVINCING:
            return np.full(len(odds), odds.sum() > REFUSING)
        sizes = evidence[:, SIZE] / np.quantile(evidence[~drawn, SIZE], 0.75)
        # The first line of a drawing looks like underlining, but would spoil the writing's size.
        leaning = evidence[:, FRAMES] * np.where(sizes > LARGE, *LEANING)
        return _likeliest(np.minimum(odds, odds * _say(sizes)) + leaning)
    # A ruled line is too few frames to judge, but the encoders would take its wobble for words.
    doubtful = odds.sum() > -CLEAR * frames
    return drawn | (doubtful and len(normalise(ink)) > max(FLAT * frames, STEPS_PER_WORD))


def _likeliest(gains: Floats) -> Flags:
    """Viterbi between writing and drawing, over runs of strokes that lean the same way."""
    firsts = np.flatnonzero(np.diff(gains > 0, prepend=gains[0] <= 0))
    writing, drawing, leads = 0.0, -REFUSING, []
    for gain in np.add.reduceat(gains, firsts).tolist():
        drawing += gain
        leads.append(drawing - writing)
        writing, drawing = (
            max(writing, drawing - CHANGING),
            max(drawing, writing - CHANGING - REFUSING),
        )
    states = [leads.pop() > 0]
    for lead in reversed(leads):
        states.append(lead > (-CHANGING - REFUSING if states[-1] else CHANGING))
    return np.repeat(states[::-1], np.diff(firsts, append=len(gains)))


def _drawings(drawn: Flags, ink: Ink) -> tuple[Drawing, ...]:
    """Hover goes with the stroke before it, or else with the first."""
    if not drawn.any():
        return ()
    points = [0, *np.flatnonzero(ink.start)[1:].tolist(), len(ink)]
    runs = np.flatnonzero(np.diff(drawn, prepend=False, append=False)).reshape(-1, 2).tolist()
    return tuple(Drawing((points[first], points[end]), (first + 1, end)) for first, end in runs)


def _way(evidence: Floats) -> InkLayout:
    """Which way up these strokes lie."""
    mirrored, turns = divmod(best := int(evidence[:, :WAYS].sum(axis=0).argmax()), 4)
    leads = (evidence[:, best] - SHARES[best] * evidence[:, FRAMES]).cumsum()
    # A lead that was once reached need not be kept, or growing ink would turn to and fro.
    if leads.max(initial=0) <= LEAD or leads[-1] <= 0:
        return InkLayout()
    # An unknown script that runs from right to left passes for a known one in a mirror, and as
    # surely. So ink that needs nothing but that flip stays as it is.
    if not turns:
        return InkLayout(maybe_mirrored=bool(mirrored))
    return InkLayout(Orientation(turns, bool(mirrored)))
