import json

import pytest
from click.testing import CliRunner

from core.formats import write_ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.training.corpus import read_corpus
from writerid_app.cli.main import main


@pytest.fixture
def writers(tmp_path):
    """Anna's ink has an unusual suffix, and Bo's folder holds only a note."""
    folder = tmp_path / "writers"
    for name in ("Anna", "Bo"):
        (folder / name).mkdir(parents=True)
        (folder / name / "notes.txt").write_text("Written in May.")
    write_ink(synthetic_writer(0).write(SENTENCES[0]), tmp_path / "a.csv")
    (tmp_path / "a.csv").rename(folder / "Anna/a.txyp")
    return folder


def test_enrolling_a_folder_fails_for_a_writer_who_is_left_out(writers, tmp_path):
    options = ["--json", "--gallery", str(tmp_path / "gallery"), "--folder", str(writers)]
    result = CliRunner().invoke(main, ["enroll", *options])
    left_out, enrolled = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, enrolled["writer"]) == (1, "Anna")
    assert left_out["file"] == str(writers / "Bo")
    assert "Skipped 2 files" in result.stderr


def test_a_corpus_tells_what_it_skips(writers):
    skipped = []
    assert [item.writer for item in read_corpus(writers, skip=skipped.append)] == ["Anna"]
    assert [item.path.name for item in skipped] == ["notes.txt", "notes.txt", "Bo"]


def test_evaluate_names_a_writer_who_is_left_out(writers):
    result = CliRunner().invoke(main, ["evaluate", "--list-skipped", str(writers)])
    assert "Bo: This writer is left out" in result.stderr
    assert result.stderr.count("no pen points") == 2
