import csv

import pytest

from core.analysis.inputs import sha256_of
from core.gallery.gallery import Gallery
from tests.corpora import rows_of, writerid
from tests.pages import NAMES, folder_of, lines, mixed, saved
from tests.writerid_app.engine_jobs import scanned
from writerid_app.cli.parameters import default_gallery


@pytest.fixture
def gallery(stocked_engine):
    return "--gallery", stocked_engine.gallery.folder


def test_compare_prints_one_row_and_writes_a_report(tmp_path):
    first, second = saved(lines(0), tmp_path / "a"), saved(lines(0, 7), tmp_path / "b")
    (row,) = rows_of(writerid("compare", "--json", first, second, "--report", tmp_path / "r.html"))
    assert 0 < row["log10_likelihood_ratio"] <= row["bounds"][1]
    assert sha256_of(second) in (tmp_path / "r.html").read_text("utf-8")
    assert not default_gallery().exists()
    writerid("compare", first, second, "--report", tmp_path / "r.html", status=2)


def test_compare_names_the_file_that_it_cannot_use(tmp_path):
    ink, scan = saved(lines(0), tmp_path / "a"), saved(scanned(lines(0)), tmp_path / "b")
    (row,) = rows_of(writerid("compare", "--json", ink, tmp_path / "gone", status=1))
    assert set(row) == {"file", "error"} and row["file"].endswith("gone")
    assert "scan" in rows_of(writerid("compare", "--json", ink, scan, status=1))[0]["error"]
    writerid("compare", ink, status=2)


def test_regions_compare_two_parts_of_one_page(tmp_path):
    scan = scanned(mixed(0, 1).sample)
    page, middle = saved(scan, tmp_path / "page"), len(scan.pages[0]) // 2
    halves = f"--region=0,0,9999,{middle}", f"--region=0,{middle},9999,9999,1,2"
    (whole,), (parts,) = (
        rows_of(writerid("compare", "--json", page, page, *h)) for h in ((), halves)
    )
    assert parts["log10_likelihood_ratio"] < whole["log10_likelihood_ratio"]
    assert max(parts["words"]) < 0.7 * whole["words"][0]
    assert "no page 2" in writerid("compare", page, page, "--mask=0,0,9,9,2", status=1).stderr
    for bad in ("1,2,3", "5,5,1,1", "0,0,9,9,1,3", "0,0,9,-9"):
        writerid("compare", page, page, f"--mask={bad}", status=2)


def test_parts_and_report_tell_the_hands_apart(tmp_path, gallery):
    page = saved(mixed(0, 1).sample, tmp_path / "page")
    (row,) = rows_of(writerid("parts", "--json", *gallery, page))
    assert [hand["candidates"][0]["writer"] for hand in row["hands"]] == list(NAMES[:2])
    assert row["hands"][0]["stretches"] == [
        {"first_stroke": 1, "last_stroke": lines(0).stroke_count}
    ]
    writerid("report", *gallery, page, "--to", tmp_path / "r.html")
    assert "Several writers" in (tmp_path / "r.html").read_text("utf-8")


def test_batch_has_a_row_for_every_file(tmp_path, gallery):
    writerid(
        "batch", *gallery, folder_of(tmp_path / "in", [1]), "--to", tmp_path / "t.csv", status=1
    )
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [row["best_candidate"] for row in rows] == [NAMES[1], NAMES[1], ""]
    assert rows[2]["decision"] == "error" and rows[2]["note"]


def test_a_group_can_be_enrolled(tmp_path):
    arguments = "group", "--json", "--gallery", tmp_path / "g", folder_of(tmp_path / "in")
    error, *rows = rows_of(writerid(*arguments, "--enroll", 2, "Writer B", status=1))
    assert "error" in error and [row["group"] for row in rows] == [1, 1, 2, 2]
    (writer,) = Gallery(tmp_path / "g").snapshot().writers
    assert [sample.provenance.file for sample in writer.samples] == ["1-4.inkml", "1-7.inkml"]


def test_a_study_is_collected_and_exported_without_enrolling_anyone(tmp_path):
    study, file = ("--study", tmp_path / "study"), saved(lines(0), tmp_path / "a")
    writerid("collect", *study, "--participant", "P1", "--session", "day 1", file)
    writerid("collect", *study, file, status=2)
    writerid("collect", "--study", default_gallery(), file, status=2)
    writerid("export", *study, "--replace-names", tmp_path / "out")
    assert (tmp_path / "out/samples/day 1/W0001/001.inkml").exists()
    assert not default_gallery().exists()
