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
    assert commands[0].endswith(main.TESTED_TORCH)
    assert commands[1].endswith(f"--editable {main.ROOT}")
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
    ("gpu", "build"),
    [
        ("581.29, 12.0\n", "cu130"),
        ("581.29, 6.1\n", "cu126"),
        ("560.94, 8.6\n560.94, 8.6", "cu126"),
    ],
)
def test_windows_gets_a_torch_for_its_gpu(gpu, build):
    assert main.torch_index(gpu)[-1].endswith(build)
    assert main.torch_index("") == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")
def test_without_permission_the_exact_line_is_printed(commands, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(shutil, "which", lambda name: Path(name) if name == "apt-get" else None)
    monkeypatch.setattr(main, "LIBRARIES", {"libmissing.so.0": ("libmissing0", "", "")})
    monkeypatch.setattr(main, "FONTS", {})
    with pytest.raises(SystemExit, match=r"sudo apt-get install -y libmissing0$"):
        main.prepare_linux(virtual_screen=False)
    assert commands == []
