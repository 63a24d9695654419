import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest

from core.models.files import read_model
from core.training import loop
from core.training.calibration import fit, network
from tests.corpora import TINY_RHS, items_of, rows_of, save_folder, settings, writerid

UNCALIBRATED = settings(TINY_RHS | {"aside": 0})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save_folder(items_of(range(5)), tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def plain(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "model.safetensors"
    writerid("train", "rhs", corpus, "--out", path, *UNCALIBRATED)
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.mark.parametrize(
    ("recipe", "medium", "changes"),
    [
        ("rhs", "ink", TINY_RHS),
        ("pen", "ink", {"width": 8}),
        ("image", "ink", {"width": 4, "start": "random"}),
        ("deepwriter", "scan", {"width": 4, "ratio": 0.005}),
    ],
)
def test_a_trained_model_is_calibrated_and_identifies(
    recipe, medium, changes, tmp_path, out, monkeypatch
):
    monkeypatch.setattr(network, "MOST_STEPS", 5)
    monkeypatch.setattr(fit, "MOST_TRIALS", 12)
    corpus = save_folder(items_of(range(5), 2, medium=medium), tmp_path / "corpus")
    changes = {"steps": 2, "batch": 4} | changes | ({} if recipe == "rhs" else {"dimensions": 32})
    *milestones, saved = rows_of(
        writerid("train", recipe, corpus, "--out", out, "--json", *settings(changes))
    )
    assert 0 <= milestones[-1]["validation_accuracy"] <= 1
    assert saved["fingerprint"] == read_model(out).fingerprint
    assert read_model(out).part(medium)["caution"] == 8.5  # 3 set aside
    assert b"Writer" not in out.read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus", out.name]

    runner = "bilstm" if recipe in ("rhs", "pen") else "cnn"
    using = ["--gallery", tmp_path / "gallery", "--model", out, "--runner", runner]
    for name in ("Writer 0", "Writer 1"):
        writerid("enroll", *using, "--name", name, corpus / name)
    for answer in rows_of(writerid("identify", *using, "--json", corpus / "Writer 0")):
        assert {candidate["writer"] for candidate in answer["candidates"]} == {
            "Writer 0",
            "Writer 1",
        }
        assert 3 < answer["words"] < 12


def test_ctrl_c_leaves_a_checkpoint_from_which_the_same_run_goes_on(
    corpus, plain, out, monkeypatch
):
    rate_at = loop.rate_at

    def interrupting(step, recipe):
        if step == 2:
            signal.raise_signal(signal.SIGINT)
        return rate_at(step, recipe)

    monkeypatch.setattr(loop, "rate_at", interrupting)
    command = ["train", "rhs", corpus, "--out", out, *UNCALIBRATED]
    assert "Stopped at step 3 of 6" in writerid(*command, status=130).stderr
    assert not out.exists()
    assert "Add --resume" in writerid(*command, status=1).stderr
    assert "another seed" in writerid(*command, "--resume", "--seed", 1, status=1).stderr
    writerid(*command, "--resume")
    assert read_model(out).fingerprint == read_model(plain).fingerprint


def test_a_model_is_replaced_only_when_asked_and_the_seed_matters(corpus, plain, out):
    out.write_bytes(b"earlier work")
    command = ["train", "rhs", corpus, "--out", out, "--seed", 1, *UNCALIBRATED]
    writerid(*command, status=1)
    assert out.read_bytes() == b"earlier work"
    writerid(*command, "--overwrite")
    assert read_model(out).fingerprint != read_model(plain).fingerprint


def test_a_fine_tuned_model_remembers_what_its_parent_saw(plain, out, tmp_path):
    others = save_folder(items_of([7, 8], 2), tmp_path / "others")
    changes = settings({"aside": 0, "steps": 1, "batch": 4})
    writerid("train", "rhs", others, "--out", out, "--from", plain, *changes)
    child, parent = read_model(out), read_model(plain)
    assert child.settings["classes"] == 2
    assert parent.about["seen"][:12] in child.about["seen"]
    name = "lstm.weight_hh_l0"
    np.testing.assert_allclose(child.weights[name], parent.weights[name], atol=0.0011)


@pytest.mark.parametrize(("writers", "lines"), [(4, 2), (6, 1)])
def test_a_corpus_too_small_to_calibrate_on_is_refused_before_training(
    writers, lines, tmp_path, out
):
    small = save_folder(items_of(range(writers), lines), tmp_path / "small")
    assert "calibration 3 more" in writerid("train", "pen", small, "--out", out, status=1).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("margin=1", "no setting margin"),
        ("steps=0", "whole number from 1 up"),
        ("rate=nan", "must be a number"),
        ("strokes=some", "hybrid or real"),
    ],
)
def test_a_bad_setting_is_wrong_usage(change, message, corpus, out):
    assert (
        message in writerid("train", "rhs", corpus, "--out", out, "--set", change, status=2).stderr
    )


def test_a_recipe_for_scans_refuses_ink(corpus, out):
    assert "only scan" in writerid("train", "deepwriter", corpus, "--out", out, status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="names the loopback interface as Unix does")
def test_two_processes_train_the_same_model_as_one(corpus, plain, out):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python"]
    torchrun += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    command = [sys.executable, "-c", "from writerid_app.cli.main import main; main()"]
    command += ["train", "rhs", corpus, "--out", out, "--device", "cpu", *UNCALIBRATED]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    done = subprocess.run(
        torchrun + command, env=os.environ | loopback, capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.count(b"Saved") == 1
    shared = read_model(out)
    assert shared.about["device"] == "CPU × 2"
    for name, weights in read_model(plain).weights.items():
        np.testing.assert_allclose(shared.weights[name], weights, atol=1e-4)
