"""From a trained encoder to a model that can give verdicts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.errors import ModelError
from core.identity.calibration import Calibration, Record
from core.identity.projection import Floats, Projection
from core.identity.scoring import FUSION
from core.models.architectures import runner_type
from core.models.devices import Compute
from core.models.files import Arrays, Model, read_model, shipped_model
from core.models.runner import Runner
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.training.calibration.conditions import CONDITIONS
from core.training.calibration.network import (
    as_strict,
    comparisons_of,
    fit_fusion,
    fit_network,
    ratios_of,
    record_of,
)
from core.training.calibration.pools import COHORT, Pool, as_written, pools_of
from core.training.calibration.projection_fit import fit_projection
from core.training.calibration.stand_in import StandIn
from core.training.calibration.trials import SimulatedGallery, trials_of
from core.training.corpus import Item
from core.training.holdout import some_writers

FEWEST_ASIDE = 3  # writers on one source
ENOUGH_ASIDE = 20  # writers in one medium; a calibration on fewer is too sure of itself
CAUTION = 0.5  # log odds asked in addition, for each that is missing
# Fewer writers hold fewer pairs who write alike, so names take up to LOOKALIKES more log odds.
MANY_ASIDE, LOOKALIKES = 180, 1.2
COHORT_WRITERS = 400
TRIALS_PER_WRITER, MOST_TRIALS = 25, 1600
# In ink, the scripts that are least like the training writers' also come from the poorest devices.
# These measures would tell the network to doubt every unknown script as it must doubt those.
# On scans, distance follows the words: a text written three times comes no nearer than once.
MISLEADING = {
    "ink": ("query_familiarity", "enrolment_familiarity", "query_size", "enrolment_size"),
    "scan": ("distance", "distance_over_chance"),
}
DRAWN_SHARE = 0.25  # of the trials for scans, in which drawn ink stands for further kinds of scan


def lacking(aside: Sequence[Item], medium: str) -> int:
    """How many more writers a calibration would need to be trusted."""
    return max(ENOUGH_ASIDE - len({item.writer for item in aside if item.medium == medium}), 0)


def calibrated(
    model: Model,
    trained: Sequence[Item],
    aside: Sequence[Item],
    *,
    stand_in: StandIn | None = None,
    device: str = "auto",
    listener: Listener = ignore,
) -> Model:
    """`model`, calibrated afresh for each medium that it reads and that `aside` holds.

    A CNN's fusion is fitted with the shipped pen model.
    """
    runner = runner_type(model.architecture)(model, Compute(device))
    model, drawn = replace(model, calibration={}), list[Pool]()
    for medium in runner.media:
        items = [item for item in aside if item.medium == medium]
        pools = pools_of(runner, items, CONDITIONS[medium], listener)
        if not any(len(pool.people) >= FEWEST_ASIDE for pool in pools):
            continue
        projection = fit_projection(_cohort(runner, trained, medium, listener) or pools, pools)
        trials = _trials(projection, pools + _weighted(drawn, pools), listener)
        own = len(trials)
        trials += stand_in.trials(medium) if stand_in else []
        trials = [trial.without(MISLEADING[medium]) for trial in trials]
        network = fit_network(trials)
        ratios, caution = ratios_of(network, trials), CAUTION * lacking(aside, medium)
        record = record_of(ratios, trials, medium)
        unmet = max(1 - sum(len(pool.people) for pool in pools) / MANY_ASIDE, 0)
        record = replace(
            record, thresholds=record.thresholds.raised(np.array([LOOKALIKES * unmet, 0]))
        )
        calibration = Calibration(projection, network, record, caution)
        model = model.with_part(medium, calibration.to_arrays())
        if medium == "ink" and runner.name == "cnn":
            fusion = _fusion(runner, items, ratios[:own], listener)
            model, drawn = model.with_part(FUSION, fusion), pools
    if not model.calibration:
        raise ModelError(
            f"Calibration needs at least {FEWEST_ASIDE} writers whom the model was not trained on, "
            "each with two samples or more, or with several lines."
        )
    return model


def _cohort(
    runner: Runner, trained: Sequence[Item], medium: Medium, listener: Listener
) -> list[Pool]:
    """Training writers as they wrote. There are far more of them than are set aside."""
    people = some_writers((item for item in trained if item.medium == medium), COHORT_WRITERS)
    items = [item for theirs in people for item in theirs]
    return as_written(runner, items, COHORT, listener)


def _weighted(drawn: list[Pool], pools: list[Pool]) -> list[Pool]:
    wanted = sum(pool.weight for pool in pools) * DRAWN_SHARE / (1 - DRAWN_SHARE)
    return [replace(p, weight=wanted * p.weight / sum(d.weight for d in drawn)) for p in drawn]


def _trials(
    projection: Projection, pools: list[Pool], listener: Listener
) -> list[SimulatedGallery]:
    count = min(TRIALS_PER_WRITER * sum(len(pool.people) for pool in pools), MOST_TRIALS)
    trials: list[SimulatedGallery] = []
    for trial in trials_of(projection, pools, count):
        trials.append(trial)
        listener(Progress("Trying simulated galleries", len(trials), count))
    return trials


def _fusion(cnn: Runner, items: Sequence[Item], image: list[Floats], listener: Listener) -> Arrays:
    partner = read_model(shipped_model("bilstm"))
    pen, calibration = (
        runner_type(partner.architecture)(partner, cnn.compute),
        Calibration.of(partner, "ink"),
    )
    trials = _trials(
        calibration.projection, pools_of(pen, items, CONDITIONS["ink"], listener), listener
    )
    ratios = ratios_of(calibration.network, trials)
    terms = fit_fusion(ratios, image, trials)
    fused = [terms[0] * a + terms[1] * b + terms[2] for a, b in zip(ratios, image, strict=True)]
    thresholds = as_strict(calibration.record.thresholds, ratios, fused, trials)
    return {"terms": terms, **Record(thresholds, comparisons_of(fused, trials)).to_arrays()}
