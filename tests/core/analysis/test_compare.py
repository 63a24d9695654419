from dataclasses import replace

import pytest

from core.analysis.compare import ITSELF, LITTLE_WRITING, compare, score_matrix
from core.analysis.histogram import histogram_of
from core.errors import SampleError
from core.identity.scoring import Fusion
from core.ink.ink import Ink
from core.ink.synthetic import synthetic_writer
from tests.pages import given, lines, mixed
from tests.writerid_app.engine_jobs import scanned


def compared(engine, questioned, *known):
    return compare(engine, given(questioned), [given(sample) for sample in known])


@pytest.mark.parametrize("medium", [lambda ink: ink, scanned], ids=["ink", "scan"])
def test_one_writer_outscores_two_in_either_order_and_within_the_bounds(stocked_engine, medium):
    first, again, other = map(medium, (lines(0), lines(0, 0, 4), lines(1, 0, 4)))
    same, different = (compared(stocked_engine, first, known) for known in (again, other))
    assert same.bounds[0] <= different.log10_ratio < same.log10_ratio <= same.bounds[1]
    assert same.log10_ratio > 0
    backwards = compared(stocked_engine, other, first).log10_ratio
    assert backwards == pytest.approx(different.log10_ratio, abs=1e-4)
    chart = histogram_of(same)
    assert chart.shares.sum(axis=1) == pytest.approx([1, 1])
    assert chart.edges[0] <= same.bounds[0] and same.bounds[1] <= chart.edges[-1]


def test_the_score_matrix_holds_what_compare_reports(stocked_engine):
    samples = [lines(0), lines(1), lines(3)]
    scores = score_matrix(stocked_engine.backend("ink"), [stocked_engine.read(s) for s in samples])
    pair = compared(stocked_engine, samples[0], samples[2]).log10_ratio
    assert scores[0, 2] == scores[2, 0] == pytest.approx(pair, abs=1e-4)


def test_a_known_sample_given_twice_counts_once(stocked_engine):
    once = compared(stocked_engine, lines(0), lines(3), lines(3, 7))
    twice = compared(stocked_engine, lines(0), lines(3), lines(3), lines(3, 7))
    assert (twice.log10_ratio, twice.words) == (once.log10_ratio, once.words)
    assert twice.cautions == once.cautions


def test_the_same_writing_draws_a_caution_on_either_side(stocked_engine):
    whole = lines(0, 0, 4)
    part = replace(whole, xy=3 * whole.xy)[len(whole) // 3 :]
    assert ITSELF in compared(stocked_engine, whole, lines(0), whole).cautions
    known = [given(lines(0), "other"), given(whole, "whole")]
    (caution,) = compare(stocked_engine, given(part, "part"), known).cautions
    assert caution.startswith("part and whole hold the very same writing")
    known = [given(whole, "whole"), given(part, "part")]
    (caution,) = compare(stocked_engine, given(lines(0)), known).cautions
    assert caution.startswith("whole and part") and "counts twice" in caution


@pytest.mark.parametrize("medium", [lambda ink: ink, scanned], ids=["ink", "scan"])
def test_known_samples_by_two_people_are_told_apart_by_name(stocked_engine, medium):
    samples = {"a": lines(0, 0, 4), "b": lines(1, 0, 4), "c": lines(0, 7, 3)}
    a, b, c = (given(medium(sample), name) for name, sample in samples.items())
    questioned = given(medium(lines(0)))
    assert compare(stocked_engine, questioned, [a, c]).cautions == ()
    (caution,) = compare(stocked_engine, questioned, [a, b, c]).cautions
    assert "may not be by one hand" in caution and "(a and c; b)" in caution


def test_the_trials_are_those_of_the_shorter_side(stocked_engine, monkeypatch):
    asked = []

    def trials(fusion, words):
        asked.append(words)
        return fusion.comparisons / 2

    monkeypatch.setattr(Fusion, "comparisons_for", trials)
    found = compared(stocked_engine, lines(0, 0, 4), lines(0))
    assert asked == [min(found.words)] == [found.words[1]] and not found.trials.pooled


def test_one_word_says_little(stocked_engine):
    word = compared(stocked_engine, synthetic_writer(0).write("window"), lines(0, 0, 4))
    assert LITTLE_WRITING in word.cautions
    assert abs(word.log10_ratio) < word.bounds[1] / 2


def test_a_mixed_sample_is_pointed_out(stocked_engine):
    found = compared(stocked_engine, mixed(0, 1, 2).sample, lines(0, 0, 4))
    assert "several hands" in found.cautions[0]


def test_what_cannot_be_compared_is_refused_by_name(stocked_engine):
    with pytest.raises(SampleError, match="cannot be compared with a scan"):
        compared(stocked_engine, lines(0), scanned(lines(0)))
    with pytest.raises(SampleError, match=r"^empty: "):
        compare(stocked_engine, given(lines(0)), [given(Ink.from_strokes([]), "empty")])
