"""The models in use: which of them read each medium, and how their evidence is fused."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.collector import importing
from core.errors import ModelError
from core.identity.calibration import Calibration
from core.identity.head import Head, head_of
from core.identity.judge import Fusion, Judge
from core.identity.styles import styles_in
from core.models.architectures import runner_type
from core.models.files import Model, read_model, shipped_model
from core.options import Options
from core.progress import Listener, ignore
from core.reading.reader import Reader
from core.reading.reading import Reading
from core.sample import Medium, Sample, medium_of
from core.windows import RunnerName, Windows

if TYPE_CHECKING:
    from core.models.devices import Compute
    from core.models.runner import Runner


def fusion_keys(partner: Model) -> list[str]:
    """Where a CNN's file keeps its fusion with one pen model. Terms are two weights and a bias."""
    parts = ("terms", "stranger_odds", "comparisons")
    return [f"ink/with {partner.fingerprint}/{part}" for part in parts]


class Panel:
    """Loads each model, and torch, at its first use."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.reader = Reader()
        self._runners: dict[RunnerName, Runner] = {}

    @cached_property
    def compute(self) -> "Compute":
        with importing():
            from core.models.devices import Compute

        return Compute(self.options.device)

    @cached_property
    def _chosen(self) -> dict[RunnerName, Model]:
        models = [read_model(path) for path in self.options.models]
        chosen = {runner_type(model.architecture).name: model for model in models}
        if len(chosen) < len(models):
            raise ModelError("Choose at most one pen model and one CNN.")
        return chosen

    def runner(self, name: RunnerName) -> "Runner":
        if name not in self._runners:
            model = self._chosen.get(name) or read_model(shipped_model(name))
            self._runners[name] = runner_type(model.architecture)(model, self.compute)
        return self._runners[name]

    def names(self, medium: Medium) -> tuple[RunnerName, ...]:
        choice = "cnn" if medium == "scan" else self.options.runners
        if choice != "both":
            return (choice,)
        # A CNN that was trained on scans alone has nothing to say about ink.
        reads_ink = "cnn" not in self._chosen or "ink/centre" in self._chosen["cnn"].calibration
        return ("bilstm", "cnn") if reads_ink else ("bilstm",)

    def calibration(self, name: RunnerName, medium: Medium) -> Calibration:
        return Calibration.of(self.runner(name).model, medium)

    def nothing(self, name: RunnerName, medium: Medium) -> Windows:
        return Windows.none(len(self.calibration(name, medium).space.centre))

    def read(self, sample: Sample) -> Reading:
        return self.reader.read(sample, [self.runner(n) for n in self.names(medium_of(sample))])

    def judge(
        self, medium: Medium, writers: Sequence[str], heads: Mapping[RunnerName, Head]
    ) -> Judge:
        calibrations = {name: self.calibration(name, medium) for name in self.names(medium)}
        fusion = self._fusion(calibrations)
        return Judge(tuple(writers), heads, calibrations, fusion, self.options.false_naming_rate)

    def judge_of(
        self,
        medium: Medium,
        writers: Mapping[str, Mapping[RunnerName, Windows]],
        listener: Listener = ignore,
    ) -> Judge:
        """A judge for writers who are in no gallery. `listener` follows the first runner's fit."""
        heads = {}
        for name in self.names(medium):
            space, nothing = self.calibration(name, medium).space, self.nothing(name, medium)
            styles = [styles_in(space, found.get(name, nothing)) for found in writers.values()]
            heads[name], listener = head_of(space, styles, listener), ignore
        return self.judge(medium, list(writers), heads)

    def take_notices(self) -> list[str]:
        if not self._runners:
            return []
        notices, self.compute.notices = self.compute.notices, []
        return notices

    def _fusion(self, calibrations: Mapping[RunnerName, Calibration]) -> Fusion:
        if len(calibrations) == 2:
            stored = self.runner("cnn").model.calibration
            keys = fusion_keys(self.runner("bilstm").model)
            if keys[0] in stored:
                terms, odds, comparisons = (stored[key] for key in keys)
                pen, image, bias = terms.tolist()
                return Fusion({"bilstm": pen, "cnn": image}, bias, odds, comparisons)
        # An average never claims more than the surer runner does.
        weights = dict.fromkeys(calibrations, 1 / len(calibrations))
        odds = np.max([found.stranger_odds for found in calibrations.values()], axis=0)
        return Fusion(weights, 0.0, odds, next(iter(calibrations.values())).comparisons)
