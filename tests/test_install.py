"""WriterID as users install it, away from the checkout. Dependencies are borrowed, not fetched."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from core.formats import write_ink
from core.ink.synthetic import SENTENCES, synthetic_writer

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("core", "resources", "writerid_app")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")

# Runs the installed command, puts a file's ink in its window, and prints the verdict's leader.
IN_THE_WINDOW = """
import pathlib, runpy, sys
from PySide6.QtCore import QTimer
from core.formats import read_sample
from writerid_app.window import MainWindow

def identify(window):
    def report():
        verdict = window.controller.verdict
        if window.isVisible() and verdict and verdict.candidates:
            print(verdict.candidates[0].writer, sys.modules["core"].__file__, sep="\\n")
            timer.stop()
            window.close()

    window.editor.open(read_sample(pathlib.Path("query.inkml")), file="query.inkml")
    timer = QTimer(window, interval=200, timeout=report)
    timer.start()

MainWindow.keep_draft = identify
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def files_in(folder):
    paths = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {
        path.relative_to(folder)
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


@pytest.fixture
def run(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= dict.fromkeys(["XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(tmp_path))
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def source(tmp_path):
    """A copy of the working tree, since building writes into it."""
    copy = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("*.pyc"))
    for file in filter(Path.is_file, ROOT.iterdir()):
        if file.name != ".git":
            shutil.copy(file, copy)
    return copy


def wheel(source, run):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def git_url(source, run):
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The working tree")
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("form", [wheel, git_url])
def test_installed_writerid_opens_its_window_and_identifies(form, source, run, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    install = ("-m", "pip", "install", "--ignore-installed", "--no-compile", *OFFLINE)
    run(scripts / "python", *install, form(source, run))
    assert files_in(packages) == files_in(source)
    shutil.rmtree(source, ignore_errors=True)

    for number in (1, 2):
        folder = tmp_path / "writers" / f"Synthetic {number}"
        folder.mkdir(parents=True)
        for line in range(4):
            write_ink(synthetic_writer(number).write(SENTENCES[line]), folder / f"{line}.inkml")
    write_ink(synthetic_writer(2).write(SENTENCES[5]), tmp_path / "query.inkml")
    writerid, gallery = shutil.which("writerid", path=scripts), ("--gallery", "gallery")
    run(writerid, "enroll", *gallery, "--folder", "writers")
    if form is wheel:
        row = json.loads(run(writerid, "identify", *gallery, "--json", "query.inkml"))
        assert row["candidates"][0]["writer"] == "Synthetic 2"
    leader, core = run(scripts / "python", "-c", IN_THE_WINDOW, writerid, *gallery).splitlines()
    assert leader == "Synthetic 2"
    assert Path(core).is_relative_to(packages)
