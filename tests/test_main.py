"""The set-up's decisions, with the installers replaced by a list of what was asked of them."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import main


@pytest.fixture
def commands(tmp_path, monkeypatch):
    asked = []
    (tmp_path / "python").touch()
    monkeypatch.setattr(main, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(main, "PYTHON", str(tmp_path / "python"))
    monkeypatch.setattr(main, "run", lambda *command: asked.append(" ".join(command)) or True)
    monkeypatch.setattr(main, "output_of", lambda *command: "yes" * ("--version" in command))
    return asked


def set_up(*, testing=False):
    main.set_up(window=False, testing=testing, virtual_screen=False)


def test_each_step_runs_once(commands):
    set_up()
    (install,) = commands
    assert install.endswith(f"--editable {main.ROOT}")
    set_up(testing=True)
    assert commands[-1].endswith("[dev]")
    commands.clear()
    set_up()
    set_up(testing=True)
    assert commands == []


def test_an_interrupted_set_up_resumes(commands, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="did not finish"):
        patch.setattr(main, "run", lambda *command: "--editable" not in command)
        set_up()
    half, whole = (main.ENVIRONMENT / f"Lib/site-packages/{n}-1.dist-info" for n in "ab")
    half.mkdir(parents=True)
    whole.mkdir()
    (whole / "INSTALLER").touch()
    set_up()
    assert "--editable" in commands[-1]
    assert (half.exists(), whole.exists()) == (False, True)


@pytest.mark.parametrize(
    ("gpu", "on_windows", "on_linux"),
    [
        ("581.29, 12.0\n", "cu130", ""),
        ("576.88, 12.0\n", "cu128", "cu128"),  # an RTX 50 card
        ("581.29, 6.1\n", "cu126", "cu126"),
        ("560.35.03, 8.6\n560.35.03, 8.6", "cu126", "cu126"),
        ("", "", ""),
    ],
)
def test_torch_has_kernels_for_the_gpu_and_suits_its_driver(gpu, on_windows, on_linux):
    assert main.torch_build(gpu, windows=True) == on_windows
    assert main.torch_build(gpu, windows=False) == on_linux


@pytest.mark.parametrize("chosen", [False, True])
def test_the_gpus_torch_comes_first_unless_the_user_chose_one(commands, monkeypatch, chosen):
    answers = {"--format=csv,noheader": "576.88, 12.0", "--version": "yes", "torch": "yes" * chosen}
    monkeypatch.setattr(main, "output_of", lambda *command: answers[command[-1]])
    set_up()
    assert [line.endswith("/cu128 torch") for line in commands[:-1]] == [True] * (not chosen)


def test_without_the_gpus_torch_set_up_says_so_and_goes_on(commands, monkeypatch, capsys):
    monkeypatch.setattr(main, "torch_build", lambda gpu, windows: "cu126")
    monkeypatch.setattr(main, "run", lambda *command: "--index-url" not in command)
    set_up()
    assert "GPU will not be used" in capsys.readouterr().err
    assert main.marker("app").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")
def test_without_permission_the_exact_line_is_printed(commands, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda name: Path(name) if name == "apt-get" else None)
    monkeypatch.setattr(main, "LIBRARIES", {"libmissing.so.0": ("libmissing0", "", "")})
    monkeypatch.setattr(main, "FONTS", {})
    with pytest.raises(SystemExit, match=r"sudo apt-get install -y libmissing0$"):
        main.prepare_linux(virtual_screen=False)
    assert commands == []
