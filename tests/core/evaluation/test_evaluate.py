import json
import runpy
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import torch

from core.engine import Engine
from core.errors import ModelError, SampleError
from core.evaluation.closed import posteriors_of
from core.evaluation.evaluate import evaluate
from core.evaluation.plots import plots_of
from core.evaluation.report import Settings
from core.evaluation.split import splits_of
from core.ink.rhs import raw_steps
from core.models.files import read_model, shipped_model, write_model
from core.options import Options
from core.training.about import about_of
from core.training.corpus import by_writer, digests_of, read_corpus
from core.training.plan import plan_for
from core.training.recipes import RECIPES
from core.training.train import train
from tests.corpora import TINY_RHS, items_of, rows_of, save_folder, save_packed, writerid

CLOSED = Settings("closed", windows=50)


@pytest.fixture
def engine_with(tmp_path):
    return lambda *models: Engine(tmp_path / "gallery", Options("bilstm", models=models))


@pytest.fixture(scope="module")
def rhs_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "rhs.safetensors"
    changes = TINY_RHS | {"steps": 100, "width": 16, "batch": 32, "rate": 0.01, "per_page": 200}
    recipe = replace(RECIPES["rhs-fixed"], aside=0, **changes)
    train(plan_for(recipe, items_of(range(3))), path, device="cpu")
    return path


@pytest.fixture(scope="module")
def knowing_model(tmp_path_factory):
    """The shipped pen model, as if trained on writer 0 and calibrated on writer 1."""
    path = tmp_path_factory.mktemp("model") / "pen.safetensors"
    about = about_of(RECIPES["pen"], items_of([0], 1), items_of([1], 1), seconds=0, device="")
    write_model(replace(read_model(shipped_model("bilstm")), about=about), path)
    return path


FIVE = ("line", "short", "open", "small", "long")


def test_the_figures_are_those_of_the_outside_scorer(real_data, tmp_path, monkeypatch, capsys):
    people = list(by_writer(read_corpus(real_data / "ink/dev/ibm_ub_1.h5")).values())[:17]
    cut = [replace(i, load=lambda i=i: i.load()[:500]) for items in people for i in items[:10:2]]
    corpus, counts = save_packed(cut, tmp_path / "corpus.h5"), ["--enrol", "1", "--queries", "2"]
    score = runpy.run_path(real_data.parent / "tools" / "score.py")
    score["Trial"].run = lambda _, *arguments: writerid(*arguments, "--runner", "bilstm").stdout
    monkeypatch.setattr("sys.argv", ["score.py", str(corpus), *counts, "--figures", *FIVE])
    score["main"]()
    expected = json.loads(capsys.readouterr().out)
    (found,) = rows_of(writerid("evaluate", corpus, "--json", "--runner", "bilstm", *counts))
    assert len(expected) == 17
    assert expected["short_error"] > 0
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.056)


def test_queries_come_from_another_session_else_page_else_sample():
    by_session = [replace(i, session=s) for i, s in zip(items_of([0], 4), "aabb", strict=True)]
    one_page = [replace(item, page="one") for item in items_of([2])]
    digests, _ = digests_of([*by_session, *items_of([1]), *one_page, *items_of([3], 1)])
    splits = splits_of(digests, enrol=1, queries=9)
    assert [split.by for split in splits] == ["session", "page", "sample"]
    assert splits[0].queries == by_session[2:]


def test_a_copy_of_an_enrolled_sample_is_no_query():
    first, second = items_of([0], 2)
    digests, _ = digests_of([first, replace(first, page="copy"), second])
    assert splits_of(digests, enrol=1, queries=9)[0].queries == [second]


def test_a_second_corpus_gives_all_the_queries(engine_with):
    later = items_of([0, 1, 5], 1, corpus="later", first_line=3)
    found = evaluate(engine_with(), items_of(range(3), 2), Settings(), later=later).findings
    assert (found.writers, found.queries, found.split) == (2, 2, {"corpus": 2})


def test_writers_whom_a_model_saw_are_left_out_under_any_name(engine_with, knowing_model):
    renamed = [replace(i, writer=i.writer + "b", source="copy") for i in items_of(range(4), 2)]
    report = evaluate(engine_with(knowing_model), renamed, Settings())
    assert report.findings.writers == 2
    assert "made with their writing: 2 writers" in report.notes[0]


def test_namesakes_are_left_out_unless_they_are_said_to_be_others(engine_with, knowing_model):
    engine, items = engine_with(knowing_model), items_of([0, 1], 2, corpus="new", first_line=1)
    with pytest.raises(SampleError, match="--other-writers"):
        evaluate(engine, items, Settings())
    assert evaluate(engine, items, Settings(other_writers=True)).findings.writers == 2


def test_the_closed_protocol_averages_posteriors_over_held_out_pages(engine_with, rhs_model):
    engine, items = engine_with(rhs_model), items_of(range(4))
    found = evaluate(engine, items, CLOSED).findings
    assert (found.writers, found.queries, found.split) == (3, 3, {"page": 3})
    assert found.amounts[0].x[-1] == 50

    runner, moves = engine.runner("bilstm"), raw_steps(items[2].load()).moves
    logits = runner.network.classifier(
        runner.network(torch.tensor(np.stack([moves[:20], moves[-20:]])))
    )
    posteriors = posteriors_of(runner, items[2:3], 2, np.random.default_rng(0))
    np.testing.assert_allclose(posteriors, logits.softmax(1), atol=1e-5)
    held_out = [posteriors_of(runner, [item], 50, None) for item in items[2:9:3]]
    right = [page.mean(axis=0).argmax() == writer for writer, page in enumerate(held_out)]
    assert found.figures["top_1"].value == round(100 * np.mean(right), 2) > 50
    assert found.amounts[0].y[-1].value == found.figures["top_1"].value


def test_the_closed_protocol_takes_another_corpus_but_never_trained_pages(engine_with, rhs_model):
    engine, other = engine_with(rhs_model), items_of(range(3), 2, corpus="other", first_line=1)
    assert evaluate(engine, other, CLOSED).findings.queries == 3
    with pytest.raises(ModelError, match="not trained on"):
        evaluate(engine, items_of(range(3), 2), CLOSED)


def test_each_protocol_refuses_a_model_that_cannot_serve_it(engine_with, rhs_model):
    with pytest.raises(ModelError, match="papers' recipes"):
        evaluate(engine_with(), items_of([5, 6]), CLOSED)
    with pytest.raises(ModelError, match="not calibrated"):
        evaluate(engine_with(rhs_model), items_of([5, 6]), Settings())


def test_names_stay_text_in_plots(engine_with):
    report = evaluate(engine_with(), items_of([0, 1], 2), Settings())
    findings = replace(report.findings, confusions=[("<b>&{{ 1 }}", "bell\a", 2)])
    plot = ElementTree.fromstring(plots_of(replace(report, findings=findings))["confusions"])
    assert "<b>&{{ 1 }} as bell " in plot.itertext()


def test_the_command_saves_json_and_plots_and_reports_a_bad_file(tmp_path):
    corpus = save_folder(items_of(range(3), 2), tmp_path / "corpus")
    command = ["evaluate", corpus, "--runner", "bilstm", "--out"]
    assert "3 writers, 3 ink queries, split by page" in writerid(*command, tmp_path / "a").stdout
    (corpus / "Writer 0" / "torn.inkml").write_text("<ink")
    assert "torn" in writerid(*command, tmp_path / "b", "--beside", tmp_path / "a", status=1).stderr
    report = json.loads((tmp_path / "b" / "report.json").read_text())
    assert report["top_1"] == report["figures"]["top_1"]["value"] == 100 - report["line_error"]
    plots = {
        p.stem: list(ElementTree.parse(p).getroot().itertext()) for p in tmp_path.glob("b/*.svg")
    }
    assert plots.keys() == {"amount", "det", "calibration", "confusions"}
    assert "a: RHSs" in plots["amount"]


def test_an_empty_gallery_is_refused_and_not_created(tmp_path):
    assert (
        "nobody is enrolled" in writerid("evaluate", "--gallery", tmp_path / "g", status=1).stderr
    )
    assert not (tmp_path / "g").exists()
