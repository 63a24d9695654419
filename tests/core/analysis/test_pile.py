import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.analysis import pile as piles
from core.analysis.pile import PileReader
from core.analysis.pile_cache import FOLDER, clear_cache
from core.analysis.search import Searcher
from core.engine import Engine
from core.errors import CancelledError, SampleError
from core.formats import Hints, read_sample
from core.identity import head_cache
from core.models.files import read_model, shipped_model, write_model
from core.options import Options
from tests.corpora import ink_of, scan_of
from tests.pages import saved

INKS, EVERYTHING = ["a.inkml", "b.inkml"], ["a.inkml", "b.inkml", "bad.inkml", "c.png"]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return Engine(tmp_path_factory.mktemp("gallery"))


@pytest.fixture
def folder(tmp_path):
    for name, sample in (("a", ink_of(0, 0)), ("in/b", ink_of(1, 0)), ("c", scan_of(0, 0))):
        saved(sample, tmp_path / "pile" / name)
    (tmp_path / "pile/bad.inkml").write_text("<ink")
    (tmp_path / "pile/notes.txt").write_text("Box 7, from the attic.")
    return tmp_path / "pile"


@pytest.fixture
def reader(engine, tmp_path):
    return PileReader(engine, tmp_path / "home")


@pytest.fixture
def opened_by(monkeypatch, folder):
    """The names of the files that a reader has to read for the folder."""

    def names(reader, place=folder):
        opened = []
        with monkeypatch.context() as patch:
            spy = lambda path, hints: opened.append(Path(path).name) or read_sample(path, hints)  # noqa: E731
            patch.setattr(piles, "read_sample", spy)
            reader.read([place])
        return sorted(opened)

    return names


def test_every_file_is_accounted_for_and_the_cache_changes_nothing(reader, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    for pile in (reader.read([Path("pile")]), reader.read([Path("pile"), Path("pile/in")])):
        assert list(map(Path, pile.media["ink"].files)) == [
            Path("pile/a.inkml"),
            Path("pile/in/b.inkml"),
        ]
        assert np.array_equal(pile.media["scan"].vectors[0], reader.engine.embed("pile/c.png"))
        assert list(map(Path, pile.problems)) == [Path("pile/bad.inkml")]
        assert [item.path for item in pile.skipped] == [Path("pile/notes.txt")]
    monkeypatch.chdir(folder)
    assert reader.read([Path()]).media["scan"].files == ["c.png"]


def test_only_what_has_changed_is_read_again(reader, folder, opened_by):
    assert opened_by(reader, folder / "in") == ["b.inkml"]
    assert opened_by(reader) == ["a.inkml", "bad.inkml", "c.png"]
    assert opened_by(reader) == [] == reader.waiting(folder)
    before = (folder / "a.inkml").stat()
    saved(ink_of(2, 0), folder / "a")
    os.utime(folder / "a.inkml", ns=(before.st_atime_ns, before.st_mtime_ns))
    saved(ink_of(2, 1), folder / "bad")
    assert reader.waiting(folder) == [folder / "a.inkml", folder / "bad.inkml"]
    assert opened_by(reader) == ["a.inkml", "bad.inkml"]
    assert not reader.read([folder]).problems


def test_a_vector_is_made_again_when_anything_that_it_rests_on_changes(
    reader, opened_by, monkeypatch, tmp_path
):
    def with_cnn(**changes):
        write_model(replace(cnn, **changes), path := tmp_path / "cnn.safetensors")
        return replace(reader, engine=Engine(tmp_path, Options(models=(path,))))

    cnn = read_model(shipped_model("cnn"))
    opened_by(reader)
    assert opened_by(replace(reader, hints=Hints(y_axis="up"))) == [*INKS, "bad.inkml"]
    pen_alone = replace(reader, engine=Engine(tmp_path, Options("bilstm")))
    assert opened_by(pen_alone) == [*INKS, "bad.inkml"]
    moved = {**cnn.calibration, "scan/centre": cnn.calibration["scan/centre"] / 2}
    assert opened_by(with_cnn(calibration=moved)) == ["bad.inkml", "c.png"]
    assert opened_by(with_cnn(fingerprint="another")) == EVERYTHING
    assert opened_by(reader) == []
    monkeypatch.setattr(head_cache, "METHOD", head_cache.METHOD + 1)
    assert opened_by(replace(reader)) == EVERYTHING


def test_the_cache_is_private_and_forgets_a_deleted_file(reader, folder):
    vector = reader.read([folder]).media["scan"].vectors[0].tobytes()
    (file,) = (reader.home / FOLDER).iterdir()
    assert os.name == "nt" or not (file.stat().st_mode | file.parent.stat().st_mode) & 0o077
    assert vector in file.read_bytes()
    (folder / "c.png").unlink()
    assert "scan" not in reader.read([folder]).media
    assert vector not in file.read_bytes() and b"c.png" not in file.read_bytes()
    clear_cache(reader.home)
    assert not any(reader.home.iterdir())


def test_a_damaged_cache_is_made_again(reader, opened_by):
    opened_by(reader)
    (file,) = (reader.home / FOLDER).iterdir()
    file.write_bytes(b"not a database" * 100)
    assert opened_by(reader) == EVERYTHING
    assert opened_by(reader) == []


def test_a_vector_that_was_torn_is_made_again(reader, folder, opened_by):
    vector = reader.read([folder]).media["scan"].vectors[0].tobytes()
    (file,) = (reader.home / FOLDER).iterdir()
    file.write_bytes(file.read_bytes().replace(vector[-512:], bytes(512)))
    assert opened_by(reader) == ["c.png"]
    assert opened_by(reader) == []


def test_what_was_embedded_before_a_stop_is_kept(reader, folder, opened_by):
    def stop(progress):
        if progress.done == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        reader.read([folder], stop)
    assert opened_by(reader) == ["b.inkml"]


def test_a_missing_file_and_an_empty_folder_are_named(reader, tmp_path):
    (tmp_path / "empty").mkdir()
    problems = reader.read([tmp_path / "gone.png", tmp_path / "empty"]).problems
    assert "cannot be read" in str(problems[str(tmp_path / "gone.png")])
    assert "no samples" in str(problems[str(tmp_path / "empty")])


def test_a_query_is_no_match_for_itself_under_any_name_but_a_copy_is(reader, folder, tmp_path):
    os.link(folder / "a.inkml", tmp_path / "link.inkml")
    shutil.copy2(folder / "a.inkml", tmp_path / "copy.inkml")
    searcher = Searcher(reader.engine, reader.read([folder]))

    def names(query):
        return [match.file.name for match in searcher.search(query).matches]

    assert names(folder / "in/../a.inkml") == names(tmp_path / "link.inkml") == ["b.inkml"]
    assert names(tmp_path / "copy.inkml") == INKS
    with pytest.raises(SampleError, match="no other scan"):
        names(folder / "c.png")
