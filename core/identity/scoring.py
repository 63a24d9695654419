"""The back end: from embedded writing to likelihood ratios, against writers or between pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.identity.calibration import Calibration, Features, Record, nearest_amount, probabilities
from core.identity.embedding import Reading
from core.identity.head import Head, fit_head, styles_in
from core.identity.projection import Floats, Summaries
from core.models.files import Model
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.windows import RunnerName, Windows

Members = Mapping[RunnerName, NDArray[np.bool_]]  # (stretches, windows) for each runner


FUSION = "ink/fusion"  # where a CNN's file keeps its weights beside a pen model's


def adaptation_group(medium: Medium, runners: Iterable[RunnerName]) -> str:
    """Where a model's file keeps what adapting these runners to someone's own writers gave."""
    return f"{medium}/adapted {' and '.join(runners)}"


@dataclass(frozen=True, eq=False)
class Fusion:
    """How the runners' log ratios add up. They read the same writing, so each counts in part."""

    weights: Mapping[RunnerName, float]
    bias: float
    record: Record
    is_adapted: bool = False  # to someone's own writers, which holds for the sum alone

    @property
    def comparisons(self) -> Floats:
        """(2, bins) same-writer and different-writer trials in RATIO_EDGES."""
        return np.asarray(self.record.comparisons.sum(axis=0))

    def comparisons_for(self, words: float) -> Floats:
        """Those of `comparisons` whose shorter side had about this much writing."""
        return np.asarray(self.record.comparisons[nearest_amount(words)])

    def __call__(self, ratios: Mapping[RunnerName, Floats]) -> Floats:
        if len(ratios) < len(self.weights):  # the other runner found nothing to read
            return next(iter(ratios.values()))
        return np.asarray(sum(self.weights[name] * ratios[name] for name in ratios) + self.bias)

    def adapted(self, terms: Floats) -> "Fusion":
        """With a factor and an offset on the log ratios, and an offset on each threshold."""
        factor, offset = terms[:2].tolist()
        record = replace(self.record, thresholds=self.record.thresholds.raised(terms[2:]))
        weights = {name: factor * weight for name, weight in self.weights.items()}
        return Fusion(weights, factor * self.bias + offset, record, is_adapted=True)


@dataclass(frozen=True, eq=False)
class Backend:
    """All that the models in use bring to scoring one medium."""

    medium: Medium
    calibrations: Mapping[RunnerName, Calibration]
    fusion: Fusion

    @classmethod
    def of(cls, models: Mapping[RunnerName, Model], medium: Medium) -> "Backend":
        found = {name: Calibration.of(model, medium) for name, model in models.items()}
        fusion = Fusion(dict.fromkeys(found, 1.0), 0.0, next(iter(found.values())).record)
        if len(models) == 2:
            stored = models["cnn"].part(FUSION)
            pen, image, bias = stored["terms"].tolist()
            fusion = Fusion({"bilstm": pen, "cnn": image}, bias, Record.from_arrays(stored))
        adaptations = (model.part(adaptation_group(medium, models)) for model in models.values())
        if adaptation := next(filter(None, adaptations), None):
            fusion = fusion.adapted(adaptation["terms"])
        return cls(medium, found, fusion)

    def needed(self, assessment: "Assessment", false_naming_rate: float) -> Floats:
        """(stretches, 2) the log odds needed for a name, and for "not enrolled"."""
        used = [self.calibrations[name] for name in assessment.by_runner]
        record = (self.fusion if len(used) == len(self.calibrations) else used[0]).record
        caution = max(calibration.caution for calibration in used)
        return record.thresholds(assessment.features, false_naming_rate, self.medium) + caution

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
            heads[name], listener = fit_head(projection, styles, listener), ignore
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
                name: self.calibrations[name].weigh(heads[name], summaries[name])[0][:, 0]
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
class Assessment:
    ratios: Floats  # (stretches, writers) natural logs, fused
    by_runner: Mapping[RunnerName, Floats]
    features: Features  # the first runner's


@dataclass(frozen=True, eq=False)
class Scorer:
    """Weighs writing in one medium against a fixed list of writers."""

    backend: Backend
    writers: tuple[str, ...]
    heads: Mapping[RunnerName, Head]
    offset: float = 0.0  # on every log ratio, where the writers were picked as the nearest of many

    def without(self, *writers: str) -> "Scorer":
        gone = set(writers)
        others = np.array([name not in gone for name in self.writers], bool)
        heads = {name: head[others] for name, head in self.heads.items()}
        return replace(self, writers=tuple(n for n in self.writers if n not in gone), heads=heads)

    def assess(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> Assessment:
        """Scores each stretch of `members`. Without them, all is one stretch."""
        ratios, features = {}, []
        for name, found in windows.items():
            calibration = self.backend.calibrations[name]
            stretches = calibration.projection.summarise(found, members[name] if members else None)
            ratios[name], behind = calibration.weigh(self.heads[name], stretches)
            features.append(behind)
        fused = self.backend.fusion(ratios)
        return Assessment(fused + self.offset if self.offset else fused, ratios, features[0])

    def weigh(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> Mapping[RunnerName, Floats]:
        """Each runner's (stretches, writers) log ratios."""
        return self.assess(windows, members).by_runner

    def ratios(
        self, windows: Mapping[RunnerName, Windows], members: Members | None = None
    ) -> Floats:
        """(stretches, writers) log ratios, fused over the runners."""
        return self.assess(windows, members).ratios

    def posteriors(self, runner: RunnerName, windows: Windows) -> NDArray[np.float64]:
        """(windows, writers + 1), each window taken by itself."""
        calibration = self.backend.calibrations[runner]
        each = calibration.projection.each(windows)
        return probabilities(calibration.weigh(self.heads[runner], each)[0])
