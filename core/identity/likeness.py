"""Which enrolled writing lies near a query: stretch by stretch, and on a map."""

import numpy as np

from core.identity.evidence import thinned
from core.identity.findings import GalleryMap, Match
from core.identity.judge import Judge
from core.identity.roster import Roster
from core.identity.space import Floats, unit
from core.reading.reading import Reading
from core.sample import Medium
from core.windows import RunnerName


def similar_stretches(
    roster: Roster, writer: str, runner: RunnerName, medium: Medium, embedding: Floats, count: int
) -> list[Match]:
    query, found = unit(embedding), []
    for entry in roster.gallery.writer(writer).samples_in(medium):
        windows = roster.sample_windows(entry, runner)
        cosines = unit(windows.embeddings) @ query
        rows = thinned(windows, np.argsort(-cosines), count)
        found += [(float(cosines[row]), entry.id, windows[row : row + 1]) for row in rows]
    found = sorted(found, key=lambda match: -match[0])[:count]
    samples = {key: roster.gallery.read(key) for key in {key for _, key, _ in found}}
    return [Match(key, samples[key], window, cosine) for cosine, key, window in found]


class Atlas:
    """The two directions in which one judge's writers differ most."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self._runner = next(iter(judge.heads))
        head = judge.heads[self._runner]
        means = unit(np.add.reduceat(head.styles.means, head.firsts))
        self._centre = means.mean(axis=0)
        offsets = means - self._centre
        axes = np.linalg.eigh(offsets.T @ offsets)[1][:, :-3:-1]
        self._axes = axes * np.where(offsets[0] @ axes > 0, -1, 1)  # no flips as writers join
        self._places = (offsets @ self._axes).astype(np.float64)

    def map(self, reading: Reading | None) -> GalleryMap:
        query = None
        if reading is not None and self._runner in reading.windows:
            space = self.judge.calibrations[self._runner].space
            mean = space.summarise(reading.windows[self._runner]).means[0]
            query = ((unit(mean) - self._centre) @ self._axes).astype(np.float64)
        return GalleryMap(self.judge.writers, self._places, query)
