import numpy as np
import pytest

from core.errors import SampleError
from core.evaluation.retrieval import ranked
from tests.corpora import items_of, rows_of, save_folder, writerid


class OnALine:
    """Ranks samples by their distance from the query."""

    def __init__(self, places):
        self.places = places

    def ranking(self, query, count, *, without):
        order = np.abs(self.places - query).argsort()
        return order[~np.isin(order, without)], None


def figures_of(places, writers):
    places = np.array(places)
    return ranked(OnALine(places), places, list(writers))


def test_the_figures_are_those_worked_out_by_hand():
    # A finds AxAB., AxAB., BBxAA; B finds BA... and BA...; x has no second sample to find.
    found = figures_of([0, 1, 10, 3, 12, 13], "AAAxBB")
    precisions = [(1 + 2 / 3) / 2, (1 + 2 / 3) / 2, (1 / 4 + 2 / 5) / 2, 1, 1]
    assert (found.writers, found.queries) == (2, 5)
    assert found.figures["map"].value == pytest.approx(100 * np.mean(precisions), abs=0.01)
    assert (found.figures["top_1"].value, found.figures["top_5"].value) == (80, 100)
    assert found.confusions == [("A", "B", 1)]


def test_a_sample_with_nothing_to_read_counts_against_the_figures():
    found = figures_of([0, 1, 10, 11], "AABBB")
    assert (found.figures["top_1"].value, found.figures["map"].value) == (80, 60)
    with pytest.raises(SampleError, match="two writers"):
        figures_of([0, 1, 10], "AAB")


def test_the_command_counts_a_copy_once_and_saves_its_report(tmp_path):
    corpus = save_folder(items_of([0, 1], 2) + items_of([0], 1), tmp_path / "corpus")
    arguments = "evaluate", corpus, "--protocol", "retrieval"
    (row,) = rows_of(writerid(*arguments, "--json", "--out", tmp_path / "out"))
    assert (row["queries"], row["top_1"], row["map"]) == (4, 100, 100)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"report.json", "confusions.svg"}
    writerid(*arguments, "--analyses", status=2)
