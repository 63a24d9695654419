from dataclasses import replace

import numpy as np
import pytest

from core.engine import Engine
from core.errors import ModelError
from core.identity.scoring import adaptation_group
from core.models.files import read_model, shipped_model, write_model
from core.options import Options
from core.progress import ignore
from core.training.about import about_of
from core.training.calibration import adaptation, fit, network, stand_in
from core.training.corpus import digests_of
from core.training.recalibrate import recalibrated
from core.training.recipes import RECIPES
from tests.corpora import ink_of, items_of, rows_of, save_folder, settings, writerid

GROUP = adaptation_group("ink", ("bilstm", "cnn"))


@pytest.fixture(autouse=True)
def few_galleries(monkeypatch):
    monkeypatch.setattr(adaptation, "GALLERIES", 3)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save_folder(items_of(range(8), 3), tmp_path_factory.mktemp("corpus"))


def test_a_model_that_never_decides_is_adapted_into_one_that_does(corpus, tmp_path):
    timid, out = tmp_path / "timid", tmp_path / "out"
    terms = np.array([0.01, 0, 1, 1], "f4")
    write_model(read_model(shipped_model("bilstm")).with_part(GROUP, {"terms": terms}), timid)
    (row,) = rows_of(writerid("calibrate", corpus, "--model", timid, "--out", out, "--json"))
    assert row["adapted"]
    assert row["before"]["named"] == 0 < 50 < row["after"]["named"]
    assert read_model(out).about["calibrated_on"][corpus.name] == 8

    def named(model):
        engine = Engine(tmp_path / "gallery", Options(models=(model,)))
        gallery = {str(n): engine.read(ink_of(n, 0)) for n in (20, 21)}
        return engine.identifier_of("ink", gallery).verdict(engine.read(ink_of(20, 0))).writer

    assert (named(timid), named(out)) == (None, "20")


def test_an_adaptation_that_is_worse_is_not_kept(monkeypatch):
    monkeypatch.setattr(adaptation, "_terms", lambda *_: np.array([1, 30, 0, 0], "f4"))
    model = read_model(shipped_model("bilstm"))
    found = recalibrated(model, items_of(range(6), 3))
    assert found.adaptation.after["strangers_named"] > found.adaptation.before["strangers_named"]
    assert found.model is model


def test_too_few_writers_are_refused():
    with pytest.raises(ModelError, match="needs 6 writers"):
        recalibrated(read_model(shipped_model("bilstm")), items_of(range(3), 2))


def test_fine_tuning_that_ruins_the_encoder_leaves_the_parent(corpus, tmp_path):
    changes = settings({"steps": 40, "batch": 8, "rate": 1})
    command = ["train", "pen", corpus, "--from", "shipped", "--out", tmp_path / "out", "--json"]
    saved = rows_of(writerid(*command, *changes))[-1]
    assert not saved["adapted"]
    assert saved["fingerprint"] == read_model(shipped_model("bilstm")).fingerprint


def test_a_model_of_format_1_is_usable_once_it_is_calibrated(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 5)
    monkeypatch.setattr(fit, "MOST_TRIALS", 12)
    old, new, model = tmp_path / "old", tmp_path / "new", read_model(shipped_model("bilstm"))
    names = "centre projection cohort broad limits hidden output stranger_odds comparisons"
    calibration = {f"ink/{name}": np.zeros(1, "f4") for name in names.split()}
    with monkeypatch.context() as patch:
        patch.setattr("core.models.files.FORMAT_VERSION", 1)
        write_model(replace(model, calibration=calibration, about={"writers": []}), old)
    command = ["enroll", "--gallery", tmp_path / "g", "--name", "A", corpus / "Writer 0", "--model"]
    assert "writerid calibrate" in writerid(*command, old, status=1).stderr
    writerid("calibrate", corpus, "--model", old, "--out", new)
    writerid(*command, new)
    assert read_model(new).fingerprint == model.fingerprint


def test_a_stand_in_adds_trials_in_the_corpora_that_it_never_met(monkeypatch):
    monkeypatch.setattr(stand_in, "FEWEST_IN_POOL", 4)
    monkeypatch.setattr(stand_in, "TRIALS_PER_POOL", 3)
    met, new = items_of(range(3), 2), [replace(i, corpus="new") for i in items_of(range(3, 8), 2)]
    model, digests = read_model(shipped_model("bilstm")), digests_of(met + new)[0]
    with pytest.raises(ModelError, match="some of the corpora"):
        stand_in.StandIn(model, digests, "cpu", ignore)
    model = replace(model, about=about_of(RECIPES["pen"], met, [], seconds=0, device="cpu"))
    trials = stand_in.StandIn(model, digests, "cpu", ignore).trials("ink")
    assert len(trials) == 3
    for trial in trials:
        enrolled = trial.truth >= 0
        assert np.mean(trial.scores.argmax(axis=1)[enrolled] == trial.truth[enrolled]) > 0.7
