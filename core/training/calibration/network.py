"""Fits the calibration network, the runners' fusion and the thresholds to trials."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor
from torch.nn import functional

from core.identity.calibration import (
    AMOUNTS,
    CONTEXT,
    RATES,
    RATIO_EDGES,
    SLOPE,
    CalibrationNet,
    Record,
    Thresholds,
    answer_odds,
    nearest_amount,
    standardised,
    table_of,
)
from core.identity.identifier import EVIDENT, FEWEST_WORDS, FEWEST_WORDS_FOR_UNKNOWN
from core.identity.projection import Floats
from core.options import DEFAULT_FALSE_NAMING_RATE
from core.sample import Medium
from core.training.calibration.trials import SimulatedGallery

MEMBERS, UNITS = 8, 24  # several small networks, averaged
MOST_STEPS, STEPS_PER_TRIAL, BATCH = 1000, 10, 1024
DECAY = 0.25  # over the number of trials; less is too sure of scripts that it has not met
MEASURABLE_RATE = 0.01  # below it there are too few strangers, and the odds are extrapolated
# So many times the stated share of strangers are named in the trials. Those for ink are harder than
# real use: a third have a fault, and some strangers are an enrolled writer under a second name.
# Those for scans are less so, since they hold no real script that is quite unknown.
NAMED: dict[Medium, float] = {"ink": 1.5, "scan": 1.2}
# The share of enrolled writers turned away in the trials, given the usual amount of writing. Those
# for scans are the harder, with their drawn ink and their Greek against English.
TURNED_AWAY: dict[Medium, float] = {"ink": 0.052, "scan": 0.062}
WITH_MORE = 0.35  # the share falls by this power of any more, which leaves strangers further off
QUANTILE_STEPS, QUANTILE_DECAY = 200, 0.35
CONTENDERS = 16  # for a query; the rest of a large gallery adds work and next to no probability
ABSENT = -1e3  # pads the scores of a gallery smaller than the largest

Chosen = NDArray[np.bool_]


def _padded(rows: Sequence[Floats]) -> Tensor:
    width = max(row.shape[1] for row in rows)
    padded = [np.pad(r, ((0, 0), (0, width - r.shape[1])), constant_values=ABSENT) for r in rows]
    return torch.from_numpy(np.concatenate(padded))


def _sizes(trials: Sequence[SimulatedGallery]) -> Floats:
    """(queries,) writers in each one's gallery."""
    return np.concatenate([np.full(len(t.truth), t.scores.shape[1], np.float32) for t in trials])


def _labels(trials: Sequence[SimulatedGallery]) -> tuple[Tensor, Tensor]:
    """Each query's class, with 0 for a stranger, and the log of its gallery's size."""
    classes = np.concatenate([trial.truth for trial in trials]) + 1
    return torch.from_numpy(classes), torch.from_numpy(np.log(_sizes(trials)))


def _loss(ratios: Tensor, classes: Tensor, log_sizes: Tensor) -> Tensor:
    """Cross-entropy of `probabilities`, for (..., queries, writers) log ratios."""
    logits = functional.pad(ratios - log_sizes[:, None], (1, 0))
    return -logits.log_softmax(-1)[..., torch.arange(len(classes)), classes].mean()


def _contenders(gaps: Tensor, classes: Tensor) -> tuple[Tensor, Tensor]:
    """Only each query's writer, now in the first column, and the best few others."""
    own = torch.arange(gaps.shape[1]) == classes[:, None] - 1
    columns = gaps.masked_fill(own, 1).topk(min(CONTENDERS, gaps.shape[1])).indices
    return gaps.gather(1, columns), classes.clamp(max=1)


def _limits(table: Floats) -> Floats:
    return np.quantile(table, [0.0005, 0.9995], axis=0).astype(np.float32)


def fit_network(trials: Sequence[SimulatedGallery]) -> CalibrationNet:
    features = np.concatenate([table_of(trial.features) for trial in trials])
    limits = _limits(features)
    inputs = torch.from_numpy(standardised(features, limits))
    gaps = _padded([t.scores - t.scores.max(axis=1, keepdims=True) for t in trials])
    classes, log_sizes = _labels(trials)
    gaps, classes = _contenders(gaps, classes)
    random = torch.Generator().manual_seed(0)
    width = inputs.shape[1]
    hidden = (0.2 * torch.randn(MEMBERS, width, UNITS, generator=random)).requires_grad_()
    output = torch.zeros(MEMBERS, UNITS + width, 2, requires_grad=True)
    optimiser = torch.optim.Adam([hidden, output])
    steps, decay = min(STEPS_PER_TRIAL * len(trials), MOST_STEPS), DECAY / len(trials)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.04 * (1 - step / steps)
        rows = torch.randint(len(inputs), (BATCH,), generator=random)
        batch = inputs[rows].expand(MEMBERS, -1, -1)
        both = torch.cat([(batch @ hidden).tanh(), batch], dim=-1) @ output
        ratios = (SLOPE * both[..., 1:].exp() * gaps[rows]).log_softmax(-1) + both[..., :1]
        size = (
            hidden.square().sum()
            + output[:, :UNITS].square().sum()
            + 0.3 * output[:, UNITS:].square().sum()
        )
        optimiser.zero_grad()
        (_loss(ratios, classes[rows], log_sizes[rows]) + decay * size / MEMBERS).backward()
        optimiser.step()
    first, second = hidden.detach().numpy(), output.detach().numpy() / MEMBERS
    return CalibrationNet(
        limits,
        np.hstack(list(first)),
        np.vstack([*second[:, :UNITS], second[:, UNITS:].sum(axis=0)]),
    )


def ratios_of(network: CalibrationNet, trials: Sequence[SimulatedGallery]) -> list[Floats]:
    return [network(trial.scores, trial.features) for trial in trials]


def fit_fusion(
    pen: Sequence[Floats], image: Sequence[Floats], trials: Sequence[SimulatedGallery]
) -> Floats:
    """The weights of two runners' log ratios on the same trials, and a bias."""
    both = torch.stack([_padded(pen), _padded(image)], dim=-1)
    classes, log_sizes = _labels(trials)
    fusion = torch.tensor([0.5, 0.5, 0.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([fusion], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = _loss(both @ fusion[:2] + fusion[2], classes, log_sizes)
        value.backward()
        return value

    optimiser.step(loss)
    return fusion.detach().numpy()


def record_of(
    ratios: Sequence[Floats], trials: Sequence[SimulatedGallery], medium: Medium
) -> Record:
    return Record(_thresholds(ratios, trials, medium), comparisons_of(ratios, trials))


def as_strict(
    thresholds: Thresholds,
    ratios: Sequence[Floats],
    others: Sequence[Floats],
    trials: Sequence[SimulatedGallery],
) -> Thresholds:
    """Thresholds for ink at which `others` err as often as `ratios` do at those given."""
    needed = np.concatenate(
        [thresholds(t.features, DEFAULT_FALSE_NAMING_RATE, "ink") for t in trials]
    )
    before, after = (np.concatenate(list(map(answer_odds, r))) - needed for r in (ratios, others))
    shifts = [
        np.quantile(after[rows, k], np.mean(before[rows, k] <= 0)) if rows.any() else 0.0
        for k, rows in enumerate(_open_to_error(trials))
    ]
    return thresholds.raised(np.array(shifts))


def _open_to_error(trials: Sequence[SimulatedGallery]) -> tuple[Chosen, Chosen]:
    """Queries by strangers who could be named, and by enrolled writers who could be turned away."""
    words, truth = (np.concatenate([getattr(t, n) for t in trials]) for n in ("words", "truth"))
    hidden = np.concatenate([trial.features["fault_difference"] for trial in trials]) > EVIDENT
    enrolled = (truth >= 0) & (words >= FEWEST_WORDS_FOR_UNKNOWN) & ~hidden
    return (truth < 0) & (words >= FEWEST_WORDS), enrolled


def _thresholds(
    ratios: Sequence[Floats], trials: Sequence[SimulatedGallery], medium: Medium
) -> Thresholds:
    named, turned_away = NAMED[medium], TURNED_AWAY[medium]
    context = np.concatenate([table_of(trial.features, CONTEXT) for trial in trials])
    limits, odds = _limits(context), np.concatenate(list(map(answer_odds, ratios)))
    inputs = standardised(context, limits)
    strangers, enrolled = _open_to_error(trials)
    naming = _quantile_fit(inputs[strangers], odds[strangers, 0], named * DEFAULT_FALSE_NAMING_RATE)
    brevity = context[enrolled, CONTEXT.index("query_brevity")]  # about words ** -0.5
    shares = turned_away * np.minimum(brevity / np.median(brevity if len(brevity) else 1), 1) ** (
        2 * WITH_MORE
    )
    refusing = _quantile_fit(
        inputs[enrolled], odds[enrolled, 1], shares if len(shares) else turned_away
    )
    excess = odds[strangers, 0] - np.maximum(inputs[strangers] @ naming, 0)
    measurable = np.maximum(RATES, MEASURABLE_RATE)
    shifts = np.quantile(excess, 1 - named * measurable) if len(excess) else -np.log(measurable)
    shifts += np.log(measurable / RATES)
    shifts -= np.interp(DEFAULT_FALSE_NAMING_RATE, RATES, shifts)
    return Thresholds(limits, np.column_stack([naming, refusing]), shifts.astype(np.float32))


def _quantile_fit(inputs: Floats, values: NDArray[np.float64], chances: ArrayLike) -> Floats:
    """Weights of the inputs, the last a bias, that give what each value exceeds by its chance."""
    share, each = float(np.asarray(chances).mean()), torch.tensor(chances, dtype=torch.float32)
    weights = np.zeros(inputs.shape[1], np.float32)
    weights[-1] = np.quantile(values, 1 - share) if len(values) else -np.log(share)
    if share * len(values) < inputs.shape[1]:  # too few exceed it to tell what that depends on
        return weights
    centre = np.r_[inputs[:, :-1].mean(axis=0), np.float32(0)]
    given, wanted = torch.from_numpy(inputs - centre), torch.from_numpy(values).float()
    fitted = torch.from_numpy(weights).requires_grad_()
    optimiser = torch.optim.Adam([fitted])
    for step in range(QUANTILE_STEPS):
        optimiser.param_groups[0]["lr"] = 0.05 * (1 - step / QUANTILE_STEPS)
        excess = wanted - given @ fitted
        pinball = torch.maximum((1 - each) * excess, -each * excess).mean() / share
        optimiser.zero_grad()
        (pinball + QUANTILE_DECAY * fitted[:-1].square().sum()).backward()
        optimiser.step()
    weights[-1] -= centre @ weights
    return weights


def comparisons_of(ratios: Sequence[Floats], trials: Sequence[SimulatedGallery]) -> Floats:
    """(AMOUNTS, 2, bins) how often the one writer of a gallery, and others, reach each ratio."""
    counts = np.zeros((len(AMOUNTS), 2, len(RATIO_EDGES) - 1), np.float32)
    for found, trial in zip(ratios, trials, strict=True):
        if trial.scores.shape[1] == 1:
            bins = np.searchsorted(RATIO_EDGES[1:-1], found[:, 0] / np.log(10))
            np.add.at(counts, (nearest_amount(trial.words), (trial.truth < 0).astype(int), bins), 1)
    return counts
