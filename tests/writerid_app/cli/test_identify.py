import json
import re
import shutil

import pytest
from click.testing import CliRunner

from core.formats import write_ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.junk import junk
from writerid_app.cli.main import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def save(path, writer, *texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_ink(synthetic_writer(writer).write("\n".join(texts)), path)
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("study")
    for writer, name in enumerate(["Writer A", "作者乙"]):
        for number, text in enumerate(SENTENCES[:4]):
            save(root / "writers" / name / f"{number}.inkml", writer, text)
    for writer in (0, 1, 4):
        save(root / "queries" / f"{writer}.inkml", writer, *SENTENCES[6:8])
    result = run("enroll", "--gallery", root / "gallery", "--folder", root / "writers")
    assert (result.exit_code, result.stderr) == (0, "")
    return root


def test_a_folder_gives_a_row_for_each_file(study):
    result = run("identify", "--gallery", study / "gallery", "--json", study / "queries")
    assert result.exit_code == 0
    assert [row["writer"] for row in rows(result)] == ["Writer A", "作者乙", None]
    for row in rows(result):
        chances = [candidate["probability"] for candidate in row["candidates"]]
        assert sum(chances) + row["unknown_probability"] == pytest.approx(1)


def test_an_answer_does_not_depend_on_the_batch(study):
    command = ("identify", "--gallery", study / "gallery", "--json")
    assert (
        rows(run(*command, study / "queries/1.inkml"))
        == rows(run(*command, study / "queries"))[1:2]
    )


def test_bad_files_are_reported_and_the_rest_go_on(study, tmp_path):
    (tmp_path / "broken.inkml").write_text("<ink><trace>1 2, 3")
    write_ink(synthetic_writer(0).write("a")[:1], tmp_path / "dot.inkml")
    files = [tmp_path / name for name in ("broken.inkml", "dot.inkml", "missing.inkml")]
    result = run(
        "identify", "--gallery", study / "gallery", "--json", *files, study / "queries/0.inkml"
    )
    assert result.exit_code == 1
    assert [set(row) for row in rows(result)[:3]] == [{"file", "error"}] * 3
    assert rows(result)[3]["writer"] == "Writer A"


def test_an_empty_gallery_is_an_answer(study, tmp_path):
    result = run("identify", "--gallery", tmp_path, study / "queries/0.inkml")
    assert result.exit_code == 0
    assert "Nobody is enrolled yet" in result.stdout
    assert str(tmp_path) in result.stderr


def test_enrolling_a_name_again_adds_to_it_and_repeats_count_once(study, tmp_path):
    command = ("enroll", "--gallery", tmp_path, "--json", "--name", "Writer A")
    run(*command, study / "writers/Writer A")
    (row,) = rows(run(*command, study / "writers/Writer A/0.inkml", study / "queries/0.inkml"))
    assert (row["added"], row["samples"]) == (1, 5)


def test_writing_added_to_the_wrong_writer_is_pointed_out_and_removed_by_file(study, tmp_path):
    gallery = ("--gallery", shutil.copytree(study / "gallery", tmp_path / "gallery"))
    own, wrong = (save(tmp_path / f"{n}.inkml", n, *SENTENCES[6:8]) for n in (0, 1))
    result = run("enrol", *gallery, "--name", "Writer A", own, wrong)
    assert result.exit_code == 0
    said = "is unlike what Writer A wrote before. It looks like the writing of 作者乙"
    assert f"in {wrong} {said}" in result.stderr
    assert f"{own} is unlike" not in result.stderr

    remove = ("remove", *gallery, "--yes", "Writer A", "--sample")
    ambiguous = run(*remove, "1.inkml")
    assert (ambiguous.exit_code, "Give an id" in ambiguous.stderr) == (1, True)
    assert run(*remove, "2.inkml").exit_code == 0
    entries = rows(run("writers", *gallery, "--json", "--samples"))[0]["entries"]
    assert [entry["file"][0] for entry in entries] == list("01301")


def test_a_folder_s_warnings_name_a_stranger_s_files_and_each_of_two_hands(study, tmp_path):
    gallery = shutil.copytree(study / "gallery", tmp_path / "gallery")
    hands = {"Writer A": [5] * 4, "作者乙": [1] * 4, "Two": [3, 6] * 3, "One": [4] * 4}
    for name, writers in hands.items():
        (folder := tmp_path / "more" / name).mkdir(parents=True)
        for line, writer in enumerate(writers):
            save(folder / f"{line}.inkml", writer, SENTENCES[8 + line])
    result = run("enroll", "--gallery", gallery, "--json", "--folder", tmp_path / "more")
    said = {row["writer"]: " ".join(row["warnings"]) for row in rows(result)}
    assert "3.inkml is unlike what Writer A wrote before" in said["Writer A"]
    first, second = said["Two"].split("; another in")
    assert re.findall(r"(\d)\.inkml", first) == list("024")
    assert re.findall(r"(\d)\.inkml", second) == list("135")
    assert (result.exit_code, said["作者乙"], said["One"]) == (0, "", "")


def test_warnings_leave_the_status_zero(study, tmp_path):
    command = ("enroll", "--gallery", tmp_path / "gallery", "--name")
    run(*command, "Writer A", study / "writers/Writer A")
    twin = run(*command, "Twin", study / "queries/0.inkml")
    assert twin.exit_code == 0
    assert "matches Writer A" in twin.stderr


def test_a_scribble_is_not_enrolled(tmp_path):
    write_ink(junk(0)["spiral"], spiral := tmp_path / "spiral.inkml")
    doodler = run("enroll", "--gallery", tmp_path / "gallery", "--name", "Doodler", spiral)
    assert doodler.exit_code == 1
    assert "not handwriting" in doodler.stderr
    assert not (tmp_path / "gallery").exists()


@pytest.mark.parametrize("arguments", [("enroll",), ("enroll", "--name", "A"), ("identify",)])
def test_wrong_usage_exits_with_two(arguments):
    assert run(*arguments).exit_code == 2
