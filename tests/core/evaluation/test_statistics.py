import numpy as np
import pytest
from scipy.stats import norm

from core.evaluation.statistics import COUNTS, DRAWS, Bootstrap, random_subsets

OWNERS = np.repeat(np.arange(20), 200)


def test_errors_that_belong_to_a_few_writers_widen_the_interval():
    few, everyone = (
        Bootstrap(20).rate(flags, OWNERS) for flags in (OWNERS < 2, np.arange(4000) % 10 == 0)
    )
    assert few.value == everyone.value == 10
    assert few.high - few.low > 10 * (everyone.high - everyone.low) > 0


def test_no_errors_in_few_queries_is_not_certainty():
    figure = Bootstrap(10).rate(np.zeros(10, bool), np.arange(10))
    assert (figure.value, figure.low) == (0, 0)
    assert figure.high == pytest.approx(27.75, abs=0.01)  # Wilson's
    assert Bootstrap(10).det(np.ones(10), np.arange(10), np.zeros(10), np.arange(10))[0] == figure


def test_the_equal_error_rate_of_two_normal_distributions():
    impostor, genuine = np.random.default_rng(0).normal([[0], [2]], 1, (2, 4000))
    figure, curve = Bootstrap(20).det(genuine, OWNERS, impostor, OWNERS)
    assert figure.value == pytest.approx(100 * norm.cdf(-1), abs=1)
    assert figure.low < figure.value < figure.high
    assert (curve.x[0], curve.y[0].value, curve.x[-1], curve.y[-1].value) == (100, 0, 0, 100)


def test_a_wrong_best_candidate_is_a_miss_at_every_threshold():
    genuine = np.where(OWNERS < 5, -np.inf, 1.0)
    assert Bootstrap(20).det(genuine, OWNERS, np.zeros(4000), OWNERS)[0].value == 25


def test_calibration_error_weighs_each_bin_by_its_queries():
    stated = np.where(OWNERS < 15, 1.0, 0.25)
    figure, curve = Bootstrap(20).calibration(stated, np.arange(4000) % 2 == 0, OWNERS)
    assert figure.value == 0.75 * 50 + 0.25 * 25
    assert (curve.x, [point.value for point in curve.y]) == ([25, 100], [50, 50])


def test_subsets_have_each_count_of_windows():
    sizes = random_subsets(25, np.random.default_rng(0)).sum(axis=1)
    assert sizes.tolist() == np.repeat(np.minimum(COUNTS, 25), DRAWS).tolist()
