"""Calibration on made-up scores, whose right answers are known."""

import numpy as np
import pytest

from core.identity.calibration import AMOUNTS, CONTEXT, RATIO_EDGES, probabilities
from core.training.calibration import network
from core.training.calibration.trials import SimulatedGallery

SPREAD = 0.05  # of every score


def galleries(count, seed, sizes=(1, 4)):
    """Half are hard: a writer's own score stands 2 deviations over the others', and not 5."""
    random = np.random.default_rng(seed)
    for number in range(count):
        size, hard = sizes[number // 2 % len(sizes)], number % 2
        truth = np.r_[random.integers(size, size=32), np.full(32, -1)]
        own = np.arange(size) == truth[:, None]
        scores = (SPREAD * (random.normal(size=own.shape) + own * (2 if hard else 5))).astype("f4")
        features = dict.fromkeys((*CONTEXT, "mean_rival_cosine"), np.zeros(64, "f4"))
        features["query_brevity"] = np.full(64, 0.4, "f4")
        features |= {"query_spread": np.full(64, hard, "f4"), "score": scores.max(axis=1)}
        yield SimulatedGallery(scores, features, np.full(64, 2 if hard else 10, "f4"), truth)


@pytest.fixture(scope="module")
def fitted():
    trials = list(galleries(160, seed=0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "MOST_STEPS", 300)
        patch.setitem(network.NAMED, "ink", 1)  # these trials are just like those they are put to
        net = network.fit_network(trials)
        return net, network.record_of(network.ratios_of(net, trials), trials, "ink")


def test_probabilities_on_new_trials_come_true_as_often_as_they_say(fitted):
    trials = list(galleries(80, seed=1))
    unknown = np.concatenate(
        [probabilities(r)[:, -1] for r in network.ratios_of(fitted[0], trials)]
    )
    strangers = np.concatenate([trial.truth < 0 for trial in trials])
    assert np.mean((unknown > 0.5) == strangers) > 0.8
    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1.01)):
        rows = (unknown >= low) & (unknown < high)
        assert strangers[rows].mean() == pytest.approx(unknown[rows].mean(), abs=0.06)


@pytest.mark.parametrize("rate", [0.02, 0.005])
def test_thresholds_hold_wrong_answers_to_their_rate_in_easy_and_hard_galleries(fitted, rate):
    net, record = fitted
    for hard in (0, 1):
        trials = list(galleries(200, seed=2))[hard::2]
        needed = np.concatenate(
            [record.thresholds(trial.features, rate, "ink") for trial in trials]
        )
        named, refused = (
            np.vstack([*map(network.answer_odds, network.ratios_of(net, trials))]) > needed
        ).T
        strangers = np.concatenate([trial.truth < 0 for trial in trials])
        assert named[strangers].mean() < 2 * rate
        assert refused[~strangers].mean() < 1.5 * network.TURNED_AWAY["ink"]
        assert named[~strangers].mean() > (0.1 if hard else 0.9)
        assert refused[strangers].mean() > (0.1 if hard else 0.9)


def test_comparisons_are_counted_by_amount_of_writing(fitted):
    counts = dict(zip(AMOUNTS, fitted[1].comparisons, strict=True))
    missed = {words: counts[words][0, RATIO_EDGES[1:] <= 0].sum() / 1280 for words in (2, 10)}
    assert [each.sum() for each in counts.values()] == [2560, 0, 2560, 0]
    assert missed[2] == pytest.approx(0.16, abs=0.06)
    assert missed[10] < 0.03
