import numpy as np
import pytest

from core.scan.ruling import without_ruling


@pytest.mark.parametrize(("gap", "kept"), [(2, True), (12, False)])
def test_a_straight_run_is_a_rule_only_if_enough_of_it_lies_between_the_words(gap, kept):
    darkness, (rule, hand) = np.zeros((60, 1200), np.uint8), np.zeros((2, 10, 200), np.float32)
    darkness[32:34], rule[5] = 150, 0.9
    hand[3:7, np.arange(200) % 40 >= gap] = 1
    assert without_ruling(darkness, rule, hand, 60).any() == kept
