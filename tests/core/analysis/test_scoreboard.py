import shutil

import numpy as np
import pytest

from core.analysis.scoreboard import Scores, record_attempt
from core.errors import GalleryError
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.pages import NAMES


@pytest.fixture
def engine(stocked_engine, tmp_path):
    return stocked_engine.on(shutil.copytree(stocked_engine.gallery.folder, tmp_path / "gallery"))


def test_the_scores_are_the_odds_of_the_verdicts_with_and_without_the_writer(engine):
    ink = synthetic_writer(0).write(SENTENCES[12])
    chances = {each.writer: each.probability for each in engine.identify(ink).candidates}
    as_stranger = engine.identifier("ink").without(NAMES[0]).verdict(engine.read(ink))

    def chance(score):
        return pytest.approx(1 / (1 + 10**-score), rel=0.01, abs=1e-12)

    own = record_attempt(engine, ink, NAMES[0])
    assert chances[NAMES[0]] == chance(own.genuine)
    assert as_stranger.candidates[0].probability == chance(own.impostor)
    forged = record_attempt(engine, ink, NAMES[0], claimed=NAMES[1])
    assert (forged.genuine, chances[NAMES[1]]) == (None, chance(forged.impostor))
    visitor = record_attempt(engine, ink, "")
    assert (visitor.genuine, visitor.impostor) == (None, own.genuine)


def test_enrolled_writing_is_no_attempt(engine):
    sample = engine.sample(engine.gallery.writer(NAMES[0]).samples[0].id)
    with pytest.raises(GalleryError, match="no test"):
        record_attempt(engine, sample, NAMES[0])


def test_a_threshold_trades_one_error_for_the_other():
    scores = Scores(np.array([0.5, 2, 3, 4]), np.array([-3, -2, -1, 1]))
    assert [scores.errors(t) for t in (-4, 0, 1, 2, 5)] == [(0, 4), (0, 1), (1, 1), (1, 0), (4, 0)]
    assert Scores(np.array([3.0]), np.array([-2.0])).balance(np.arange(-6.0, 7)) == 1
