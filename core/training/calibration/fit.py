"""From a trained encoder to a model that can give verdicts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.errors import ModelError, SampleError
from core.identity.calibration import Calibration, fusion_keys
from core.identity.embedding import Embedder
from core.identity.projection import Floats, Projection, unit, whitening_of
from core.models.architectures import runner_type
from core.models.devices import Compute
from core.models.files import Model, read_model, shipped_model
from core.models.runner import Runner
from core.progress import Listener, Progress, ignore
from core.sample import Medium
from core.training.about import Seen, hashed, with_calibrators
from core.training.calibration.caution import cautious
from core.training.calibration.conditions import AS_WRITTEN
from core.training.calibration.network import (
    comparisons,
    fit_fusion,
    fit_network,
    ratios_of,
    stranger_odds,
)
from core.training.calibration.pools import Pool, pools_of
from core.training.calibration.trials import SimulatedGallery, trials_of
from core.training.corpus import Item, by_writer, digests_of
from core.windows import Windows

FEWEST_ASIDE = 3  # writers on one source
MOST_DIMENSIONS = 512
LINE_WEIGHT = 10.0  # what changes from line to line does not average out, as single windows do
RIDGE = 1.0  # of the mean variance
BROAD_AXES = 40
COHORT, COHORT_SAMPLES = 300, 2
TRIALS_PER_WRITER, MOST_TRIALS = 20, 2000


def recalibrated(
    model: Model, items: Sequence[Item], *, device: str = "auto", listener: Listener = ignore
) -> tuple[Model, list[str]]:
    """`model`, calibrated on the writers whom its encoder never saw, and the unreadable files."""
    media, seen = runner_type(model.architecture).media, Seen.by([model])
    digests, faults = digests_of([item for item in items if item.medium in media], listener)
    names = set(model.about.get("writers", ()))
    trained = [item for item in digests if hashed(item.writer) in names and seen.writer(item)]
    aside = [item for item in digests if not (hashed(item.writer) in names and seen.writer(item))]
    model = calibrated(model, trained, aside, device=device, listener=listener)
    return replace(model, about=with_calibrators(model, aside, digests)), faults


def calibrated(
    model: Model,
    trained: Sequence[Item],
    aside: Sequence[Item],
    *,
    device: str = "auto",
    listener: Listener = ignore,
) -> Model:
    """`model`, calibrated for each medium that it reads and that `aside` holds.

    A CNN's fusion is fitted with the shipped pen model.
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
        projection = fit_projection(
            cohort_of(model, device, _in_medium(trained, medium) or items, listener), pools
        )
        # Rendered ink stands in for further kinds of scan, of which there are few.
        trials = _trials(projection, pools + _weighing(ink_pools, pools, share=0.3), listener)
        network = fit_network(trials)
        ratios = ratios_of(network, trials)
        record = stranger_odds(ratios, trials), comparisons(ratios, trials)
        arrays |= Calibration(projection, network, *record).to_arrays(medium)
        if medium == "ink":
            ink_pools = pools
        if medium == "ink" and runner.name == "cnn":
            partner = read_model(shipped_model("bilstm"))
            pen = runner_type(partner.architecture)(partner, compute)
            fusion = _fusion(pen, items, ratios, trials, listener)
            arrays |= dict(zip(fusion_keys(partner), fusion, strict=True))
    if not arrays:
        raise ModelError(
            f"Calibration needs at least {FEWEST_ASIDE} set-aside writers, "
            "each with two samples or more, or with several lines."
        )
    return cautious(replace(model, calibration=arrays), aside)


def cohort_of(model: Model, device: str, items: Sequence[Item], listener: Listener) -> Floats:
    """(writers, dimensions) mean embeddings of some of the training writers."""
    people, embedder = by_writer(items), Embedder([model], device)
    chosen = np.random.default_rng(0).permutation(sorted(people))[:COHORT]
    means = []
    for done, name in enumerate(chosen):
        listener(Progress("Reading the training writers", done, len(chosen)))
        found: list[Windows] = []
        for item in people[name][:: -(-len(people[name]) // COHORT_SAMPLES)]:
            with suppress(SampleError):
                found += embedder.read(item.load(), list(embedder.chosen)).windows.values()
        if found:
            means.append(unit(Windows.join(found).embeddings).mean(axis=0))
    return np.array(means)


def fit_projection(cohort: Floats, pools: Sequence[Pool]) -> Projection:
    """How one hand varies is taken from set-aside writers: training has flattened it in others."""
    writers = [w for pool in pools if pool.condition == AS_WRITTEN for w in pool.writers]
    within = _covariance([writer.points for writer in writers])
    axes = np.linalg.eigh(within + np.cov(cohort.T, bias=True))[1][:, -MOST_DIMENSIONS:]
    noise = axes.T @ (within + LINE_WEIGHT * _covariance([w.lines for w in writers])) @ axes
    noise += (RIDGE * np.trace(noise) / len(noise) + 1e-12) * np.eye(len(noise))
    matrix = axes @ whitening_of(noise)
    variance = np.trace(matrix.T @ within @ matrix) / len(noise)
    matrix = (matrix / np.sqrt(variance + 1e-12)).astype(np.float32)
    centre = cohort.mean(axis=0)
    known = unit((cohort - centre) @ matrix)
    broad = np.linalg.svd(known, full_matrices=False)[2][: min(BROAD_AXES, min(known.shape) // 4)]
    return Projection(centre, matrix, known, broad.T)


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


def _trials(
    projection: Projection, pools: list[Pool], listener: Listener
) -> list[SimulatedGallery]:
    writers = sum(len(pool.writers) for pool in pools if pool.condition == AS_WRITTEN)
    count = min(TRIALS_PER_WRITER * writers, MOST_TRIALS)
    trials: list[SimulatedGallery] = []
    for trial in trials_of(projection, pools, count):
        trials.append(trial)
        listener(Progress("Trying simulated galleries", len(trials), count))
    return trials


def _fusion(
    pen: Runner,
    items: Sequence[Item],
    image: list[Floats],
    trials: list[SimulatedGallery],
    listener: Listener,
) -> list[Floats]:
    calibration = Calibration.of(pen.model, "ink")
    pen_trials = _trials(calibration.projection, pools_of(pen, items, "ink", listener), listener)
    ratios = ratios_of(calibration.network, pen_trials)
    fusion = fit_fusion(ratios, image, trials)
    fused = [fusion[0] * a + fusion[1] * b + fusion[2] for a, b in zip(ratios, image, strict=True)]
    return [fusion, stranger_odds(fused, pen_trials), comparisons(fused, pen_trials)]
