"""The real engine gives the same results with a helper process as without."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from core import crew
from core.analysis.batch import identify_file
from core.analysis.pile import PileReader
from core.errors import SampleError
from core.formats import Hints
from core.models.files import shipped_model
from core.options import Options
from tests.crew_jobs import await_helper
from tests.pages import lines, saved
from tests.writerid_app.engine_jobs import scanned
from writerid_app.api import Engine
from writerid_app.link.reading_ahead import on_first_file


def results_of(engine, folder, home):
    files = sorted(folder.glob("*/*"))
    for writer in "01":
        engine.enrol(writer, folder / writer)
    pile = PileReader(engine, home).read([folder])
    return (
        [(file, str(found)) for file, found in engine.identify_each(folder)],
        {medium: (e.files, e.vectors.tobytes()) for medium, e in pile.media.items()},
        {file: str(error) for file, error in pile.problems.items()},
        [on_first_file(engine, identify_file, files[n:-1], Hints(), "a") for n in range(6)],
    )


def test_a_helper_changes_no_result_even_if_the_models_file_has_gone(tmp_path, monkeypatch):
    folder, model = tmp_path / "in", tmp_path / "pen.safetensors"
    for writer in range(3):
        for line in range(3):
            saved(lines(writer, line, 1), folder / str(writer) / str(line))
    saved(scanned(lines(1, 3, 1)), folder / "1" / "scan")
    (broken := folder / "2" / "broken.inkml").write_text("<ink")
    expected = results_of(Engine(tmp_path / "one"), folder, tmp_path / "one-home")

    shutil.copy(shipped_model("bilstm"), model)
    engine = Engine(tmp_path / "two", Options(models=(model,)))
    engine.warm_up()
    model.unlink()
    monkeypatch.setenv(crew.CORES_VARIABLE, "2")
    monkeypatch.setattr(crew, "LINGER_S", 60)
    await_helper(engine.crew)
    done, send = [], crew._send
    monkeypatch.setattr(crew, "_send", lambda pipe, task: (done.append(task), send(pipe, task)))
    try:
        assert results_of(engine, folder, tmp_path / "two-home") == expected
        assert len(done) > 5
        with pytest.raises(SampleError):
            on_first_file(engine, identify_file, [broken], Hints(), "b")
    finally:
        monkeypatch.setattr(crew, "LINGER_S", 0.05)
        await_helper(engine.crew)
        for helper in engine.crew._helpers:
            helper.join()


def test_what_is_cached_at_enrolment_is_what_the_stored_sample_gives(tmp_path):
    engine, ink = Engine(tmp_path / "gallery"), lines(0, 0, 1)
    retimed = replace(ink, time_ms=np.sqrt(ink.time_ms - ink.time_ms[0]))  # the same marks
    engine.enrol("A", [ink, retimed], fit=False)
    (entry,) = engine.enrol("A", retimed, fit=False).writer.samples
    cached = engine.stored(entry)
    for name, windows in Engine(tmp_path / "other").read(engine.sample(entry.id)).windows.items():
        np.testing.assert_array_equal(cached.windows[name].embeddings, windows.embeddings)
