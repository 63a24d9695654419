"""A questioned sample against known ones, with no gallery."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis import strength
from core.analysis.inputs import Input, handwriting
from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.gallery.digest import digest_of
from core.identity.hands import Hands
from core.identity.pairs import mutual_ratios
from core.identity.panel import Panel
from core.identity.space import Floats, unit
from core.progress import Listener, Progress, ignore
from core.reading.reading import Reading, joined
from core.sample import medium_of
from core.windows import Windows

LIKENESSES = 6
MOST_WINDOWS = 2000  # of each side, among which the most similar are sought
TWO_MEDIA = "Pen ink cannot be compared with a scan."
LITTLE_WRITING = "There is very little writing on one side, so the ratio is drawn toward 1."


@dataclass(frozen=True, eq=False)
class Likeness:
    """A stretch of the questioned sample, and the stretch of known writing most like it."""

    questioned: Windows  # one row
    known: Windows  # one row
    source: int  # which of the known samples
    similarity: float  # cosine


@dataclass(frozen=True, eq=False)
class Comparison:
    log10_ratio: float  # same writer against different writers
    bounds: tuple[float, float]  # of that
    trials: Floats  # (2, bins) same-writer and different-writer counts in judge.RATIO_EDGES
    words: tuple[float, float]  # questioned, known
    likenesses: tuple[Likeness, ...]  # most similar first
    cautions: tuple[str, ...]

    @property
    def at_bound(self) -> bool:
        return self.log10_ratio in self.bounds

    @property
    def headline(self) -> str:
        return strength.headline_of(self.log10_ratio)

    @property
    def meaning(self) -> str:
        return strength.meaning_of(self.log10_ratio, at_bound=self.at_bound)


def compare(
    engine: Engine, questioned: Input, known: Sequence[Input], listener: Listener = ignore
) -> Comparison:
    """`known` is taken as one person's writing. A sample that is given twice counts once."""
    inputs, panel = [questioned, *known], engine.panel
    if len({medium_of(each.sample) for each in inputs}) > 1:
        raise SampleError(TWO_MEDIA)
    readings, cautions = [], []
    nobody = panel.judge(medium_of(questioned.sample), [], {})
    for done, each in enumerate(inputs):
        listener(Progress("Reading the writing", done, len(inputs)))
        try:
            readings.append(handwriting(engine, each.sample))
        except SampleError as error:
            raise SampleError(f"{each.name}: {error}") from None
        if Hands(panel, nobody, readings[-1]).several():
            cautions.append(f"{each.name} may hold several hands. Compare one at a time.")
    digests = [digest_of(each.sample) for each in known]
    if digest_of(questioned.sample) in digests:
        cautions.append("The questioned sample is itself among the known ones.")
    distinct = {row: r for row, r in enumerate(readings[1:]) if digests.index(digests[row]) == row}
    sides = readings[0], joined(list(distinct.values()))
    if not sides[0].windows.keys() & sides[1].windows.keys():
        raise SampleError(NO_WRITING)
    if min(side.words for side in sides) < strength.FULL_WORDS:
        cautions.append(LITTLE_WRITING)
    return Comparison(
        float(score_matrix(panel, sides)[0, 1]),
        strength.bounds_of(nobody.fusion),
        nobody.fusion.comparisons,
        (sides[0].words, sides[1].words),
        _likenesses(panel, readings[0], distinct),
        tuple(dict.fromkeys(cautions)),
    )


def score_matrix(
    panel: Panel, readings: Sequence[Reading], listener: Listener = ignore
) -> NDArray[np.float64]:
    """(readings, readings) the log10 ratio that `compare` reports for each pair."""
    words = np.array([reading.words for reading in readings])
    return strength.reported(
        mutual_ratios(panel, readings, listener),
        np.minimum.outer(words, words),
        strength.fusion_of(panel, readings[0].medium),
    )


def _likenesses(
    panel: Panel, questioned: Reading, known: dict[int, Reading]
) -> tuple[Likeness, ...]:
    # The CNN comes last, and is preferred because what it finds alike also looks alike.
    name = [n for n in questioned.windows if any(n in r.windows for r in known.values())][-1]
    space = panel.calibration(name, questioned.medium).space
    parts = {row: r.windows[name] for row, r in known.items() if name in r.windows}
    ours, theirs = questioned.windows[name], Windows.join(list(parts.values()))
    sources = np.repeat(list(parts), [len(part) for part in parts.values()])
    our_step, their_step = (-(-len(windows) // MOST_WINDOWS) for windows in (ours, theirs))
    ours, theirs, sources = ours[::our_step], theirs[::their_step], sources[::their_step]
    cosines = unit(space.project(ours.embeddings)) @ unit(space.project(theirs.embeddings)).T
    found: list[Likeness] = []
    while len(found) < LIKENESSES and np.isfinite(best := cosines.max()):
        row, column = divmod(int(cosines.argmax()), len(theirs))
        pair = ours[row : row + 1], theirs[column : column + 1]
        found.append(Likeness(*pair, int(sources[column]), float(best)))
        cosines[_touching(ours, row)] = -np.inf
        cosines[:, _touching(theirs, column) & (sources == sources[column])] = -np.inf
    return tuple(found)


def _touching(windows: Windows, row: int) -> NDArray[np.bool_]:
    first, last = windows.spans.T
    overlap = (first <= last[row]) & (last >= first[row])
    return np.asarray(overlap & (windows.lines == windows.lines[row]))
