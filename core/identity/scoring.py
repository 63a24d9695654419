"""The back end: from embedded writing to likelihood ratios, against writers or between pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import Calibration, Fusion, fusion_keys, probabilities
from core.identity.embedding import Reading
from core.identity.head import Head, head_of, styles_in
from core.identity.projection import Floats, Summaries
from core.models.files import Model
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.windows import RunnerName, Windows

Members = Mapping[RunnerName, NDArray[np.bool_]]  # (stretches, windows) for each runner


@dataclass(frozen=True, eq=False)
class Backend:
    """All that the models in use bring to scoring one medium."""

    medium: Medium
    calibrations: Mapping[RunnerName, Calibration]
    fusion: Fusion

    @classmethod
    def of(cls, models: Mapping[RunnerName, Model], medium: Medium) -> "Backend":
        found = {name: Calibration.of(model, medium) for name, model in models.items()}
        if (
            len(models) == 2
            and (keys := fusion_keys(models["bilstm"]))[0] in models["cnn"].calibration
        ):
            terms, odds, comparisons = (models["cnn"].calibration[key] for key in keys)
            pen, image, bias = terms.tolist()
            return cls(
                medium, found, Fusion({"bilstm": pen, "cnn": image}, bias, odds, comparisons)
            )
        # An average never claims more than the surer runner does.
        weights = dict.fromkeys(found, 1 / len(found))
        odds = np.max([each.stranger_odds for each in found.values()], axis=0)
        return cls(
            medium, found, Fusion(weights, 0.0, odds, next(iter(found.values())).comparisons)
        )

    def windows(self, reading: Reading, name: RunnerName) -> Windows:
        """One runner's windows, or none if it found nothing to read."""
        size = len(self.calibrations[name].projection.centre)
        return reading.windows.get(name) or Windows.none(size)

    def fit(self, writers: Mapping[str, Reading], listener: Listener = ignore) -> "Scorer":
        """Fits heads for writers who are in no gallery. `listener` follows the first runner's."""
        heads = {}
        for name, calibration in self.calibrations.items() if writers else ():
            projection = calibration.projection
            styles = [styles_in(projection, self.windows(r, name)) for r in writers.values()]
            heads[name], listener = head_of(projection, styles, listener), ignore
        return Scorer(self, tuple(writers), heads)

    def pair_ratios(
        self, known: Sequence[Reading], questioned: Sequence[Reading], listener: Listener = ignore
    ) -> Floats:
        """(known, questioned) natural log ratios, same writer against different.

        Each known reading is made a gallery's only writer. A pair that no runner could read both
        sides of gets 0.
        """
        summaries = {
            name: Summaries.join(
                [each.projection.summarise(self.windows(r, name)) for r in questioned]
            )
            for name, each in self.calibrations.items()
        }
        readers = [tuple(reading.windows) for reading in questioned]
        found = np.zeros((len(known), len(questioned)), np.float32)
        for row, reading in enumerate(known):
            listener(Progress("Comparing the samples", row, len(known)))
            heads = self.fit({"known": reading}).heads
            ratios = {
                name: self.calibrations[name].weigh(heads[name], summaries[name])[:, 0]
                for name in reading.windows
            }
            for theirs in set(readers):
                columns = np.array([each == theirs for each in readers])
                if shared := {name: ratios[name][columns] for name in theirs if name in ratios}:
                    found[row, columns] = self.fusion(shared)
        return found

    def mutual_ratios(self, readings: Sequence[Reading], listener: Listener = ignore) -> Floats:
        """(readings, readings), averaged over both directions so that order does not matter."""
        ratios = self.pair_ratios(readings, readings, listener)
        return np.asarray((ratios + ratios.T) / 2)


@dataclass(frozen=True, eq=False)
class Scorer:
    """Weighs writing in one medium against a fixed list of writers."""

    backend: Backend
    writers: tuple[str, ...]
    heads: Mapping[RunnerName, Head]

    def without(self, *writers: str) -> "Scorer":
        gone = set(writers)
        others = np.array([name not in gone for name in self.writers], bool)
        heads = {name: head[others] for name, head in self.heads.items()}
        return replace(self, writers=tuple(n for n in self.writers if n not in gone), heads=heads)

    def weigh(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> dict[RunnerName, Floats]:
        """Each runner's (stretches, writers) log ratios. With no `members`, all is one stretch."""
        ratios = {}
        for name, found in windows.items():
            calibration = self.backend.calibrations[name]
            stretches = calibration.projection.summarise(found, members[name] if members else None)
            ratios[name] = calibration.weigh(self.heads[name], stretches)
        return ratios

    def ratios(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> Floats:
        """(stretches, writers) log ratios, fused over the runners."""
        return self.backend.fusion(self.weigh(windows, members))

    def posteriors(self, runner: RunnerName, windows: Windows) -> NDArray[np.float64]:
        """(windows, writers + 1), each window taken by itself."""
        calibration = self.backend.calibrations[runner]
        return probabilities(
            calibration.weigh(self.heads[runner], calibration.projection.each(windows))
        )
