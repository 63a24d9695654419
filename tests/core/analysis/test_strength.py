import numpy as np
import pytest
from scipy.stats import norm

from core.analysis.strength import (
    Trials,
    bounds_of,
    headline_of,
    meaning_of,
    ratio_text,
    reported,
    verbal_scale,
)
from core.identity.calibration import RATIO_EDGES, Record
from core.identity.scoring import Fusion


def calibrated(trials, *, shift=0.0):
    """Natural log ratios of mean ±8 and variance 16 are perfectly calibrated."""
    shares = [np.diff(norm.cdf(RATIO_EDGES * np.log(10), mean + shift, 4)) for mean in (8, -8)]
    return Fusion({}, 0.0, Record(None, np.rint(trials * np.array([shares])).astype(np.float32)))


@pytest.mark.parametrize("trials", [30, 1000, 100_000])
def test_no_ratio_exceeds_the_number_of_trials_behind_it(trials):
    low, high = bounds_of(calibrated(trials))
    assert np.log10(trials) - 1.5 < high <= np.log10(trials)
    assert -np.log10(trials) <= low < 1.5 - np.log10(trials)


def test_an_overconfident_model_is_held_to_less_and_no_trials_support_nothing():
    assert bounds_of(calibrated(1000, shift=8))[1] < bounds_of(calibrated(1000))[1]
    assert bounds_of(calibrated(0)) == (0, 0)


def test_ratios_are_bounded_and_shrink_with_little_writing():
    fusion = calibrated(1000)
    assert tuple(reported([-99, 99], 20, fusion)) == bounds_of(fusion)
    assert reported(np.log(100), [0, 1, 2, 4, 50], fusion) == pytest.approx([0, 0.5, 1, 2, 2])


def test_the_wording_follows_the_sign_and_size():
    assert headline_of(0.1) == "No support either way"
    assert headline_of(0.8) == "Weak support for the same writer"
    assert headline_of(-2.5) == "Moderately strong support for different writers"
    assert "1,000 times more probable if different people" in meaning_of(-3, at_bound=False)
    assert "the most" in meaning_of(2, at_bound=True)
    assert headline_of(5.5).startswith("Very strong") and headline_of(7).startswith("Extremely")
    ratios = [ratio_text(value) for value in (3.25, -1.55, 0, -0.001, 0.5, 6)]
    assert ratios == ["1,800", "1/35", "1", "1", "3.2", "1,000,000"]
    assert verbal_scale()[1] == ("2 to 10", "Weak support")
    assert verbal_scale()[-1] == ("over 1,000,000", "Extremely strong support")


def test_error_rates_count_the_trials_that_misled():
    trials = Trials(calibrated(1e6, shift=-2).comparisons, pooled=False)
    assert trials.misleading() == pytest.approx([norm.cdf(-6 / 4), norm.cdf(-10 / 4)], rel=0.05)
    hundred = np.log(100)
    expected = [norm.cdf((-hundred - 6) / 4), norm.cdf((-hundred - 10) / 4)]
    assert trials.misleading(-2) == pytest.approx(expected, rel=0.05)
    assert trials.misleading(2.1) == trials.misleading(2)
    assert trials.equal_error_rate == pytest.approx(norm.cdf(-2), rel=0.05)
