import numpy as np
import pytest

from core.evaluation import analyses
from core.evaluation.agreement import adjusted_rand_index, cllr, equal_error_rate
from core.evaluation.analyses import FIGURES, measure_analyses
from core.training.corpus import Item
from tests.pages import lines


def test_the_measures_match_worked_examples():
    assert equal_error_rate(np.array([1.0, 3, 4, 5]), np.array([-2.0, -1, 0, 2])) == 0.25
    assert cllr(np.zeros(3), np.zeros(5)) == 1
    assert cllr(np.log10([3.0]), -np.log10([3.0])) == pytest.approx(np.log2(4 / 3))
    assert adjusted_rand_index(np.array([0, 0, 1, 1]), np.array([5, 5, 2, 2])) == 1
    assert adjusted_rand_index(np.array([0, 0, 1, 2]), np.array([0, 0, 1, 1])) == pytest.approx(
        4 / 7
    )


def test_every_figure_is_measured_and_depends_on_the_labels(stocked_engine, monkeypatch):
    def corpus(hand_of):
        return [
            Item("c", f"w{w}", f"p{n // 2}", "s", lambda w=w, n=n: lines(hand_of(w, n), n, 1))
            for w in range(3)
            for n in range(4)
        ]

    monkeypatch.setattr(analyses, "SPLICED_PAGES", 2)
    true = measure_analyses(stocked_engine, corpus(lambda w, n: w))
    shuffled = measure_analyses(stocked_engine, corpus(lambda w, n: (w + n // 2) % 3))
    assert list(true) == list(FIGURES) and None not in true.values()
    assert true["compare_eer"] < 20 < shuffled["compare_eer"]
    assert true["group_ari"] > 0.5 > shuffled["group_ari"]
    assert true["spliced_lines_right"] > shuffled["spliced_lines_right"]
    assert measure_analyses(stocked_engine, corpus(None)[:8]) == dict.fromkeys(FIGURES)
