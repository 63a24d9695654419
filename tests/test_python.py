"""`import writerid`, by the examples in its page of the manual."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import writerid
from core.analysis.compare import compare
from tests.corpora import scan_of
from tests.pages import folder_of, given, lines, saved

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("writerid_app.places._home", lambda: tmp_path / "home")


def test_the_examples_in_the_manual_do_what_they_say():
    files = {"a1": lines(0, 0), "a2": lines(0, 2), "query": lines(0, 8), "page": scan_of(0, 0)}
    for name, sample in {**files, "writer-b/1": lines(1, 0, 4)}.items():
        saved(sample, Path(name))
    folder_of(Path("archive"))
    ink = lines(0, 6, 1)
    points = np.c_[ink.xy, ink.time_ms, ink.start.cumsum()][ink.down]
    np.savetxt("points.csv", points, delimiter=",", header="x,y,time,stroke")

    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    )
    exec("\n".join(examples), found := {})

    engine = found["engine"]
    assert found["verdict"].candidates[0].writer == "Writer A"
    sources = [sample.provenance.file for sample in engine.gallery.writer("Writer A").samples]
    assert sources == ["a1.inkml", "a2.inkml", ""]
    query, *known = (given(writerid.read(f"{name}.inkml")) for name in ("query", "a1", "a2"))
    assert found["comparison"].log10_ratio == compare(engine, query, known).log10_ratio > 0
    assert {match.file.name for match in found["ranking"].matches[:2]} == {"0-4.inkml", "0-7.inkml"}
    assert list(found["ranking"].left_out) == [Path("archive/broken.inkml")]
    assert np.array_equal(found["vector"], found["same_vector"])
    assert found["cosine"] > engine.embed("a1.inkml") @ engine.embed("writer-b/1.inkml")
    assert found["ink"].stroke_count == ink.stroke_count
    assert found["problem"].startswith("missing.png: The file cannot be read")


def test_mistakes_get_a_message_and_enrol_nobody():
    engine, good = writerid.Engine("gallery"), saved(lines(0), Path("good"))
    for mistake, cause in (
        (lambda: engine.enrol("A", [good, "gone.png"]), "gone.png"),
        (lambda: engine.enrol("A", []), "too little"),
        (lambda: engine.compare(good, []), "no known sample"),
        (lambda: engine.search(good, "nowhere"), "not a folder"),
        (lambda: engine.embed(np.full((300, 400), 255, np.uint8)), "handwriting|blank"),
    ):
        with pytest.raises(writerid.SampleError, match=cause):
            mistake()
    assert not engine.snapshot().writers


def test_importing_it_loads_neither_qt_nor_torch():
    program = "import sys, writerid; print({'PySide6', 'torch', 'click'} & set(sys.modules))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == "set()"
