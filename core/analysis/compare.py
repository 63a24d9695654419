"""A questioned sample against one person's known ones, with no gallery."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.analysis import strength
from core.analysis.inputs import Input
from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.gallery.digest import digest_of
from core.identity.embedding import Reading, merged
from core.identity.hands import HandSplitter
from core.identity.scoring import Backend
from core.progress import Listener, Progress, ignore
from core.sample import medium_of

# The mean log10 ratio between two groups of known samples, below which they are taken for two
# hands. None of 99 writers' own samples, in five corpora, fell apart at it.
TWO_HANDS = -0.5
TWO_MEDIA = "Pen ink cannot be compared with a scan."
LITTLE_WRITING = "There is very little writing on one side, so the ratio is drawn toward 1."
ITSELF = "The questioned sample is itself among the known ones."


@dataclass(frozen=True, eq=False)
class Comparison:
    """The weight of the evidence that one person wrote both sides."""

    log10_ratio: float  # same writer against different writers
    bounds: tuple[float, float]  # of that
    trials: strength.Trials  # for as much writing as the shorter side has
    words: tuple[float, float]  # questioned, known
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
    inputs, comparer = [questioned, *known], Comparer(engine)
    if len({medium_of(each.sample) for each in inputs}) > 1:
        raise SampleError(TWO_MEDIA)
    for done, each in enumerate(inputs):
        listener(Progress("Reading the writing", done, len(inputs)))
        comparer.read(each)
    return comparer.compare(questioned, known)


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


class Comparer:
    """Makes any number of comparisons, reading and checking each input only once."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.readings: dict[Input, Reading] = {}  # a caller who has some may put them here
        self._digest = cache(lambda each: digest_of(each.sample))
        self._own_cautions = cache(self._check_one)
        self._pooling_cautions = cache(self._check_pool)

    def read(self, each: Input) -> Reading:
        """Raises a SampleError that names the input, if it cannot be used."""
        if each not in self.readings:
            try:
                self.readings[each] = self._engine.read(each.sample)
            except SampleError as error:
                raise SampleError(f"{each.name}: {error}") from None
        return self.readings[each]

    def compare(self, questioned: Input, known: Sequence[Input]) -> Comparison:
        """All of the inputs are of one medium."""
        distinct: dict[str, Input] = {}
        for each in known:
            distinct.setdefault(self._digest(each), each)
        if not (pool := tuple(distinct.values())):
            raise SampleError("There is no known writing to compare with.")
        sides = self.read(questioned), merged([self.read(each) for each in pool])
        if not sides[0].windows.keys() & sides[1].windows.keys():
            raise SampleError(NO_WRITING)
        cautions = [caution for each in (questioned, *pool) for caution in self._own_cautions(each)]
        cautions += self._pooling_cautions(pool)
        if self._digest(questioned) in distinct:
            cautions.append(ITSELF)
        elif copies := self._copies(questioned, pool):
            cautions.append(
                f"{listed([questioned.name, *copies])} hold the very same writing, as a page and "
                "its crop do. The ratio then says nothing of who wrote it."
            )
        if (fewest := min(side.words for side in sides)) < strength.FULL_WORDS:
            cautions.append(LITTLE_WRITING)
        backend = self._engine.backend(sides[0].medium)
        return Comparison(
            float(score_matrix(backend, sides)[0, 1]),
            strength.bounds_of(backend.fusion),
            strength.Trials.of(backend.fusion, fewest),
            (sides[0].words, sides[1].words),
            tuple(dict.fromkeys(cautions)),
        )

    def _check_one(self, each: Input) -> list[str]:
        reading = self.read(each)
        several = HandSplitter(self._engine.backend(reading.medium).fit({}), reading).several()
        return [f"{each.name} may hold several hands. Compare one at a time."] * several

    def _check_pool(self, pool: tuple[Input, ...]) -> list[str]:
        """Why these samples should perhaps not be taken together as one person's writing."""
        if len(pool) < 2:
            return []
        cautions = []
        readings = [self.read(each) for each in pool]
        hands = hands_among(score_matrix(self._engine.backend(readings[0].medium), readings))
        if len(hands) > 1:
            groups = "; ".join(listed([pool[row].name for row in hand]) for hand in hands)
            cautions.append(
                f"The known samples may not be by one hand: they fall into {len(hands)} groups "
                f"({groups}). Pooled, they can point away from the true writer."
            )
        for position, each in enumerate(pool):
            if copies := self._copies(each, pool[:position]):
                names = listed([*copies, each.name])
                cautions.append(f"{names} hold the very same writing, which then counts twice.")
        return cautions

    def _copies(self, each: Input, others: Sequence[Input]) -> list[str]:
        """The names of the `others` that share some writing with `each`."""
        from core.analysis.copies import copies_among  # OpenCV, which the window can do without

        ours, *theirs = ((one.sample, self.read(one)) for one in (each, *others))
        return [others[position].name for position in copies_among(ours, theirs)]


def hands_among(scores: NDArray[np.floating], least: float = TWO_HANDS) -> list[list[int]]:
    """The rows of a score matrix, in groups between which the mean is below `least`.

    This is average linkage.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(scores) == 1:
        return [[0]]
    ratios = scores[np.triu_indices(len(scores), 1)]
    top = max(float(ratios.max()), least)
    labels = fcluster(linkage(top - ratios, "average"), top - least, "distance")
    return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels.tolist())]


def listed(names: Sequence[str]) -> str:
    """As in a sentence: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
