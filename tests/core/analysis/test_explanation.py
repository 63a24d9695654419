import numpy as np
import pytest
from scipy.special import expit

from core.analysis import explanation
from core.analysis.explanation import enrolled_shapes, trait_ranges, weights_of
from core.analysis.traits import TRAITS, measure, ranges
from core.evaluation.splicing import spliced
from core.identity import evidence
from core.identity.evidence import Weights
from core.windows import Windows
from tests.pages import NAMES, lines
from tests.writerid_app.engine_jobs import scanned

MEDIA = pytest.mark.parametrize("medium", [lambda ink: ink, scanned], ids=["ink", "scan"])


@MEDIA
@pytest.mark.parametrize("writer", [0, 7], ids=["enrolled", "stranger"])
def test_weights_average_to_the_verdicts_probability(stocked_engine, medium, writer):
    sample = medium(lines(writer))
    verdict = stocked_engine.identify(sample)
    for candidate in verdict.candidates:
        for weights in weights_of(stocked_engine, sample, verdict, candidate.writer).values():
            assert expit(weights.overall) == pytest.approx(candidate.probability, abs=1e-4)
    assert weights_of(stocked_engine, sample, verdict, "Nobody") == {}


def test_another_hands_line_weighs_less_than_the_writers_own(stocked_engine, monkeypatch):
    own, other = lines(0, 4, 2), lines(1, 6, 1)
    page = spliced([own, other]).sample
    verdict = stocked_engine.identify(page)
    weights = weights_of(stocked_engine, page, verdict, NAMES[0])["bilstm"]
    theirs = weights.windows.spans[:, 0] >= len(own)
    assert weights.log_odds[theirs].mean() < weights.log_odds[~theirs].mean()
    assert not theirs[weights.log_odds.argmax()]
    monkeypatch.setattr(evidence, "LEFT_OUT_AT_ONCE", 7)
    in_parts = weights_of(stocked_engine, page, verdict, NAMES[0])["bilstm"]
    np.testing.assert_allclose(in_parts.log_odds, weights.log_odds, atol=0.02)


def weighed(*log_odds):
    spans = 10 * np.arange(len(log_odds))[:, None] + (0, 9)
    ones = np.ones(len(spans), np.float32)
    return Weights(Windows.on_ink(ones[:, None], ones, spans), np.array(log_odds, float))


def test_the_verdicts_side_comes_first_and_the_other_side_is_shown_too():
    values = np.array([5, 9, -1, 7, 3, -4, 8, 2, -2, 6])
    for sign in (1, -1):
        assert weighed(*sign * values).telling().tolist() == [1, 6, 3, 9, 5, 8]
    assert weighed(*range(1, 13)).telling().tolist() == [11, 10, 9, 8, 7]
    assert weighed(1, 2, 3, 4).telling().tolist() == [3, 2]
    assert weighed(-3).telling().tolist() == [0]


@MEDIA
def test_letters_come_from_each_named_writers_own_samples(stocked_engine, medium):
    sample = medium(lines(0))
    verdict = stocked_engine.identify(sample)
    weights = next(iter(weights_of(stocked_engine, sample, verdict, NAMES[0]).values()))
    windows = weights.windows[weights.telling()]
    found = enrolled_shapes(stocked_engine, sample, windows, [NAMES[0], "Nobody"])
    matches = [pair.known[0] for pair in found if pair.known[0]]
    assert len(found) == len(windows) >= len(matches) > 0
    assert all(pair.known[1] is None for pair in found)
    np.testing.assert_allclose(measure(matches[0].sample), measure(medium(lines(0, 0, 4))))


def test_everyone_s_range_takes_in_the_writers_shown(stocked_engine, monkeypatch):
    monkeypatch.setattr(explanation, "EVERYONE", 1)
    found = trait_ranges(stocked_engine, lines(0), NAMES[:2])
    for own in found.writers.values():
        assert all(r.low >= found.everyone[t].low for t, r in own.items())
        assert all(r.high <= found.everyone[t].high for t, r in own.items())


@MEDIA
def test_enrolled_traits_are_measured_once(stocked_engine, medium, monkeypatch):
    sample = medium(lines(0))
    found = trait_ranges(stocked_engine, sample, NAMES[:2])
    assert found.writing == ranges(measure(sample))
    assert found.writers[NAMES[1]] == ranges(measure(medium(lines(1, 0, 4))))
    slants = [own[TRAITS[0]].middle for own in found.writers.values()]
    assert (
        found.everyone[TRAITS[0]].low < min(slants) < max(slants) < found.everyone[TRAITS[0]].high
    )
    monkeypatch.setattr(explanation, "_readable", None)
    assert trait_ranges(stocked_engine, sample, NAMES[:2]) == found
