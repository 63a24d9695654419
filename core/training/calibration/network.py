"""Fits the calibration network, the runners' fusion and the thresholds to trials."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.identity.calibration import (
    AMOUNTS,
    RATES,
    RATIO_EDGES,
    SIZES,
    SLOPE,
    CalibrationNet,
    log_odds,
    log_ratios,
    nearness,
    probabilities,
    standardised,
)
from core.identity.identifier import FEWEST_WORDS
from core.identity.projection import Floats
from core.options import DEFAULT_FALSE_NAMING_RATE
from core.training.calibration.trials import SimulatedGallery

MEMBERS, UNITS = 4, 24  # several small networks, averaged
MOST_STEPS, STEPS_PER_TRIAL, BATCH = 3000, 10, 1024
DECAY = 0.2  # over the number of trials; chosen with each set-aside device left out in turn
MEASURABLE_RATE = 0.01  # below it there are too few strangers, and the odds are extrapolated
FEW_STRANGERS = 500  # a shift that rests on this many counts half
ABSENT = -1e3  # pads the scores of a gallery smaller than the largest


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


def fit_network(trials: Sequence[SimulatedGallery]) -> CalibrationNet:
    features = np.concatenate([trial.features for trial in trials])
    limits = np.quantile(features, [0.0005, 0.9995], axis=0).astype(np.float32)
    inputs = torch.from_numpy(standardised(features, limits))
    gaps = _padded([t.scores - t.scores.max(axis=1, keepdims=True) for t in trials])
    classes, log_sizes = _labels(trials)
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
    return [log_ratios(trial.scores, *network(trial.features)) for trial in trials]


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


def stranger_odds(ratios: Sequence[Floats], trials: Sequence[SimulatedGallery]) -> Floats:
    """(SIZES, AMOUNTS, RATES) the log odds that strangers reach.

    The rates come from all trials. Each size and amount shifts them by what its own trials show.
    """
    best = np.concatenate([probabilities(found)[:, :-1].max(axis=1) for found in ratios])
    words = np.concatenate([trial.words for trial in trials])
    strangers = np.concatenate([trial.truth < 0 for trial in trials]) & (words >= FEWEST_WORDS)
    odds, measurable = log_odds(best[strangers]), np.maximum(RATES, MEASURABLE_RATE)
    reached = np.quantile(odds, 1 - measurable) if len(odds) else -np.log(measurable)
    by_size = nearness(_sizes(trials)[strangers], SIZES)
    by_amount = nearness(words[strangers], AMOUNTS)
    shifts = np.zeros((len(SIZES), len(AMOUNTS), 1))
    for size, amount in np.ndindex(shifts.shape[:2]):
        weights, share = by_size[:, size] * by_amount[:, amount], 1 - DEFAULT_FALSE_NAMING_RATE
        if count := weights.sum():
            own = np.quantile(odds, share, weights=weights, method="inverted_cdf")
            shifts[size, amount] = (
                (own - np.quantile(odds, share)) * count / (count + FEW_STRANGERS)
            )
    return np.asarray(shifts + reached + np.log(measurable / RATES), np.float32)


def comparisons(ratios: Sequence[Floats], trials: Sequence[SimulatedGallery]) -> Floats:
    """(2, bins) how often the one writer of a gallery, and others, reach each ratio."""
    lone = [n for n, trial in enumerate(trials) if trial.scores.shape[1] == 1]
    found = np.concatenate([ratios[n][:, 0] for n in lone]) / np.log(10)
    found = found.clip(RATIO_EDGES[0], RATIO_EDGES[-1])
    same = np.concatenate([trials[n].truth == 0 for n in lone])
    return np.array([np.histogram(found[k], RATIO_EDGES)[0] for k in (same, ~same)], np.float32)
