"""A questioned sample against known ones, with no gallery."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis import strength
from core.analysis.inputs import Input
from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.gallery.digest import digest_of
from core.identity.embedding import Reading, merged
from core.identity.hands import HandSplitter
from core.identity.projection import Floats, unit
from core.identity.scoring import Backend
from core.progress import Listener, Progress, ignore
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
    trials: Floats  # (2, bins) same-writer and different-writer counts in RATIO_EDGES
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
    inputs = [questioned, *known]
    if len({medium_of(each.sample) for each in inputs}) > 1:
        raise SampleError(TWO_MEDIA)
    readings, cautions = [], []
    backend = engine.backend(medium_of(questioned.sample))
    for done, each in enumerate(inputs):
        listener(Progress("Reading the writing", done, len(inputs)))
        try:
            readings.append(engine.read(each.sample))
        except SampleError as error:
            raise SampleError(f"{each.name}: {error}") from None
        if HandSplitter(backend.fit({}), readings[-1]).several():
            cautions.append(f"{each.name} may hold several hands. Compare one at a time.")
    digests = [digest_of(each.sample) for each in known]
    if digest_of(questioned.sample) in digests:
        cautions.append("The questioned sample is itself among the known ones.")
    distinct = {row: r for row, r in enumerate(readings[1:]) if digests.index(digests[row]) == row}
    sides = readings[0], merged(list(distinct.values()))
    if not sides[0].windows.keys() & sides[1].windows.keys():
        raise SampleError(NO_WRITING)
    if min(side.words for side in sides) < strength.FULL_WORDS:
        cautions.append(LITTLE_WRITING)
    return Comparison(
        float(score_matrix(backend, sides)[0, 1]),
        strength.bounds_of(backend.fusion),
        backend.fusion.comparisons,
        (sides[0].words, sides[1].words),
        _likenesses(backend, readings[0], distinct),
        tuple(dict.fromkeys(cautions)),
    )


def score_matrix(
    backend: Backend, readings: Sequence[Reading], listener: Listener = ignore
) -> NDArray[np.float64]:
    """(readings, readings) the log10 ratio that `compare` reports for each pair."""
    words = np.array([reading.words for reading in readings])
    return strength.reported(
        backend.mutual_ratios(readings, listener),
        np.minimum.outer(words, words),
        backend.fusion,
    )


def _likenesses(
    backend: Backend, questioned: Reading, known: dict[int, Reading]
) -> tuple[Likeness, ...]:
    # The CNN comes last, and is preferred because what it finds alike also looks alike.
    name = [n for n in questioned.windows if any(n in r.windows for r in known.values())][-1]
    projection = backend.calibrations[name].projection
    parts = {row: r.windows[name] for row, r in known.items() if name in r.windows}
    ours, theirs = questioned.windows[name], Windows.join(list(parts.values()))
    sources = np.repeat(list(parts), [len(part) for part in parts.values()])
    our_step, their_step = (-(-len(windows) // MOST_WINDOWS) for windows in (ours, theirs))
    ours, theirs, sources = ours[::our_step], theirs[::their_step], sources[::their_step]
    cosines = (
        unit(projection.project(ours.embeddings)) @ unit(projection.project(theirs.embeddings)).T
    )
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
