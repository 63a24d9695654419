"""Trials in scripts that are really unknown, which an encoder trained on all the data cannot give.

A second encoder of the same kind stands in, which never met some of the corpora. The measures that
calibration reads mean the same for both, so its trials can teach the first one's calibration.
"""

from collections.abc import Mapping, Sequence
from functools import cache

from core.errors import ModelError
from core.identity.projection import Projection
from core.models.architectures import runner_type
from core.models.devices import Compute
from core.models.files import Model
from core.progress import Listener, Progress
from core.sample import Medium
from core.training.about import by_training
from core.training.calibration.conditions import CONDITIONS
from core.training.calibration.pools import COHORT, UNFAMILIAR, Pool, as_written, pools_of
from core.training.calibration.projection_fit import fit_projection
from core.training.calibration.trials import SimulatedGallery, trials_of
from core.training.corpus import Item
from core.training.holdout import some_writers

# Writers of each corpus: for the projection, for its fault probes, and for the trials.
KNOWN, PROBED, UNKNOWN = 70, 8, 135
FEWEST_IN_POOL = 12
TRIALS_PER_POOL = 200


class StandIn:
    def __init__(
        self, model: Model, digests: Mapping[Item, str], device: str, listener: Listener
    ) -> None:
        met = {item.corpus for item in by_training(model, digests)[0]}
        self._known = [item for item in digests if item.corpus in met]
        self._unknown = [item for item in digests if item.corpus not in met]
        if not self._known or not self._unknown:
            raise ModelError("A stand-in must have trained on some of the corpora, but not on all.")
        self._runner = runner_type(model.architecture)(model, Compute(device))
        self._listener, self._pools = listener, cache(self._read)

    def trials(self, medium: Medium) -> list[SimulatedGallery]:
        """For scans, drawn ink is one more kind of scan."""
        pools = self._pools(medium) + (self._pools("ink") if medium == "scan" else [])
        if not pools or not any(item.medium == medium for item in self._known):
            return []
        projection, trials = self._projection(medium), list[SimulatedGallery]()
        for done, pool in enumerate(pools):
            self._listener(Progress("Trying unknown scripts", done, len(pools)))
            trials += trials_of(projection, [pool], TRIALS_PER_POOL)
        return trials

    def _read(self, medium: Medium) -> list[Pool]:
        items = _some(self._unknown, medium, UNKNOWN)
        pools = as_written(self._runner, items, UNFAMILIAR, self._listener)
        return [pool for pool in pools if len(pool.people) >= FEWEST_IN_POOL]

    def _projection(self, medium: Medium) -> Projection:
        many, few = (_some(self._known, medium, count) for count in (KNOWN, PROBED))
        return fit_projection(
            as_written(self._runner, many, COHORT, self._listener),
            pools_of(self._runner, few, CONDITIONS[medium], self._listener, plain=COHORT),
        )


def _some(items: Sequence[Item], medium: Medium, count: int) -> list[Item]:
    """The items of so many writers from each corpus."""
    found: list[Item] = []
    for corpus in sorted({item.corpus for item in items}):
        people = some_writers((i for i in items if (i.corpus, i.medium) == (corpus, medium)), count)
        found += [item for theirs in people for item in theirs]
    return found
