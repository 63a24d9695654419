"""From a trained encoder to a model that can give verdicts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.errors import ModelError, SampleError
from core.identity.calibration import Calibration
from core.identity.panel import fusion_keys
from core.identity.space import Floats, Space, unit, whitening_of
from core.models.architectures import runner_type
from core.models.devices import Compute
from core.models.files import Model
from core.models.runner import Runner
from core.progress import Listener, Progress, ignore
from core.reading.reader import Reader
from core.sample import Medium
from core.training.calibration.disguises import AS_WRITTEN
from core.training.calibration.pools import Pool, pools_of
from core.training.calibration.trials import Trial, trials_of
from core.training.calibration.trust import (
    comparisons,
    fit_fusion,
    fit_trust,
    ratios_of,
    stranger_odds,
)
from core.training.corpus import Item, by_writer
from core.windows import Windows

FEWEST_ASIDE = 3  # writers on one source
MOST_DIMENSIONS = 512
LINE_WEIGHT = 10.0  # what changes from line to line does not average out, as single windows do
RIDGE = 1.0  # of the mean variance
BROAD_AXES = 40
COHORT, COHORT_SAMPLES = 300, 2
TRIALS_PER_WRITER, MOST_TRIALS = 20, 2000


def calibrated(
    model: Model,
    trained: Sequence[Item],
    aside: Sequence[Item],
    *,
    partner: Model | None = None,
    device: str = "auto",
    listener: Listener = ignore,
) -> Model:
    """`model`, calibrated for each medium that it reads and that `aside` holds.

    A CNN's `partner` is the calibrated pen model with which its fusion is fitted.
    """
    compute = Compute(device)
    runner = runner_type(model.architecture)(model, compute)
    arrays: dict[str, Floats] = {}
    ink_pools: list[Pool] = []
    for medium in runner.media:
        items = _in_medium(aside, medium)
        pools = pools_of(runner, items, medium, listener)
        if not any(len(pool.writers) >= FEWEST_ASIDE for pool in pools):
            continue
        space = fit_space(cohort_of(runner, _in_medium(trained, medium) or items, listener), pools)
        # Rendered ink stands in for further kinds of scan, of which there are few.
        trials = _trials(space, pools + _weighing(ink_pools, pools, share=0.3), listener)
        trust = fit_trust(trials)
        ratios = ratios_of(trust, trials)
        record = stranger_odds(ratios, trials), comparisons(ratios, trials)
        arrays |= Calibration(space, trust, *record).to_arrays(medium)
        if medium == "ink":
            ink_pools = pools
        if medium == "ink" and partner is not None:
            pen = runner_type(partner.architecture)(partner, compute)
            fusion = _fusion(pen, items, ratios, trials, listener)
            arrays |= dict(zip(fusion_keys(partner), fusion, strict=True))
    if not arrays:
        raise ModelError(
            f"Calibration needs at least {FEWEST_ASIDE} set-aside writers, "
            "each with two samples or more, or with several lines."
        )
    return replace(model, calibration=arrays)


def cohort_of(runner: Runner, items: Sequence[Item], listener: Listener) -> Floats:
    """(writers, dimensions) mean embeddings of some of the training writers."""
    people = by_writer(items)
    chosen = np.random.default_rng(0).permutation(sorted(people))[:COHORT]
    means = []
    for done, name in enumerate(chosen):
        listener(Progress("Reading the training writers", done, len(chosen)))
        found: list[Windows] = []
        for item in people[name][:: -(-len(people[name]) // COHORT_SAMPLES)]:
            with suppress(SampleError):
                found += Reader().read(item.load(), [runner]).windows.values()
        if found:
            means.append(unit(Windows.join(found).embeddings).mean(axis=0))
    return np.array(means)


def fit_space(cohort: Floats, pools: Sequence[Pool]) -> Space:
    """How one hand varies is taken from set-aside writers: training has flattened it in others."""
    writers = [w for pool in pools if pool.disguise == AS_WRITTEN for w in pool.writers]
    within = _covariance([writer.points for writer in writers])
    axes = np.linalg.eigh(within + np.cov(cohort.T, bias=True))[1][:, -MOST_DIMENSIONS:]
    noise = axes.T @ (within + LINE_WEIGHT * _covariance([w.lines for w in writers])) @ axes
    noise += (RIDGE * np.trace(noise) / len(noise) + 1e-12) * np.eye(len(noise))
    projection = axes @ whitening_of(noise)
    variance = np.trace(projection.T @ within @ projection) / len(noise)
    projection = (projection / np.sqrt(variance + 1e-12)).astype(np.float32)
    centre = cohort.mean(axis=0)
    known = unit((cohort - centre) @ projection)
    broad = np.linalg.svd(known, full_matrices=False)[2][: min(BROAD_AXES, min(known.shape) // 4)]
    return Space(centre, projection, known, broad.T)


def _covariance(groups: Sequence[Floats]) -> Floats:
    """Of points about their own group's mean."""
    deviations = np.concatenate([points - points.mean(axis=0) for points in groups])
    return np.asarray(deviations.T @ deviations / len(deviations))


def _in_medium(items: Sequence[Item], medium: Medium) -> list[Item]:
    return [item for item in items if item.medium == medium]


def _weighing(extra: list[Pool], pools: list[Pool], *, share: float) -> list[Pool]:
    """`extra`, weighted to get `share` of the trials beside `pools`."""
    wanted = sum(pool.weight for pool in pools) * share / (1 - share)
    return [replace(p, weight=wanted * p.weight / sum(e.weight for e in extra)) for p in extra]


def _trials(space: Space, pools: list[Pool], listener: Listener) -> list[Trial]:
    writers = sum(len(pool.writers) for pool in pools if pool.disguise == AS_WRITTEN)
    count = min(TRIALS_PER_WRITER * writers, MOST_TRIALS)
    trials: list[Trial] = []
    for trial in trials_of(space, pools, count):
        trials.append(trial)
        listener(Progress("Trying simulated galleries", len(trials), count))
    return trials


def _fusion(
    pen: Runner, items: Sequence[Item], image: list[Floats], trials: list[Trial], listener: Listener
) -> list[Floats]:
    calibration = Calibration.of(pen.model, "ink")
    pen_trials = _trials(calibration.space, pools_of(pen, items, "ink", listener), listener)
    ratios = ratios_of(calibration.trust, pen_trials)
    fusion = fit_fusion(ratios, image, trials)
    fused = [fusion[0] * a + fusion[1] * b + fusion[2] for a, b in zip(ratios, image, strict=True)]
    return [fusion, stranger_odds(fused, pen_trials), comparisons(fused, pen_trials)]
