"""Which files of a pile are in the hand of a query."""

from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from core.analysis.neighbours import Neighbours
from core.analysis.pile import Pile
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints, read_sample
from core.identity.projection import Floats
from core.sample import Medium, Sample

DEFAULT_TOP = 20
_NOTHING_LIKE_IT = {
    "ink": "This is pen ink, and the folder holds no other ink to compare it with.",
    "scan": "This is a scan, and the folder holds no other scan to compare it with.",
}
_OTHER_MEDIUM = {
    "ink": "This is pen ink, which cannot be compared with a scan.",
    "scan": "This is a scan, which cannot be compared with pen ink.",
}


@dataclass(frozen=True)
class Match:
    file: Path  # as found under the folder that was given
    score: float  # higher is more alike. It ranks, and is no probability


@dataclass(frozen=True)
class Ranking:
    """A search's answer for one query."""

    matches: tuple[Match, ...]  # best first
    medium: Medium
    searched: int  # samples
    left_out: dict[Path, str]  # each file that could not be searched, and why


class Searcher:
    """Answers any number of queries on one pile. No answer depends on the other queries."""

    def __init__(self, engine: Engine, pile: Pile, hints: Hints = Hints()) -> None:  # noqa: B008
        self._engine, self._pile, self._hints = engine, pile, hints
        self._neighbours: dict[Medium, Neighbours] = {}
        self._left_out: dict[Medium, dict[Path, str]] = {}

    def search(
        self, query: Sample | PathLike[str], top: int = DEFAULT_TOP, *, file: Path | None = None
    ) -> Ranking:
        """A query that lies in the pile is no match for itself, nor is a sample for its `file`."""
        file = Path(query) if isinstance(query, PathLike) else file
        medium, vector = self._embedded(query)
        embedded = self._pile.media.get(medium)
        own = embedded.rows_of(file) if embedded and file else []
        if embedded is None or len(own) == len(embedded.files):
            raise SampleError(_NOTHING_LIKE_IT[medium])
        if medium not in self._neighbours:
            self._neighbours[medium] = Neighbours(embedded.vectors)
            self._left_out[medium] = self.left_out([medium])
        rows, scores = self._neighbours[medium].ranking(vector, top, without=own)
        matches = map(Match, (Path(embedded.files[row]) for row in rows), scores.tolist())
        searched = len(embedded.files) - len(own)
        return Ranking(tuple(matches), medium, searched, self._left_out[medium])

    def left_out(self, media: Collection[Medium]) -> dict[Path, str]:
        """The files that no query in these `media` can find, and why."""
        reasons = {Path(file): str(error) for file, error in self._pile.problems.items()}
        for medium, embedded in self._pile.media.items():
            if media and medium not in media:
                reasons |= dict.fromkeys(map(Path, embedded.files), _OTHER_MEDIUM[medium])
        return reasons

    def _embedded(self, query: Sample | PathLike[str]) -> tuple[Medium, Floats]:
        if isinstance(query, PathLike):
            for medium, embedded in self._pile.media.items():
                if not self._hints.selections and (rows := embedded.rows_of(Path(query))):
                    return medium, embedded.vectors[rows[0]]
            query = read_sample(Path(query), self._hints)
        reading = self._engine.read(query)
        return reading.medium, self._engine.vector(reading)
