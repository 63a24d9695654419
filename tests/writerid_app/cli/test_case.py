import pytest

from core.analysis.case_file import read_case, save_case
from tests.corpora import rows_of, writerid
from tests.pages import NAMES, lines, saved


def test_a_comparison_is_saved_as_a_case_and_weighed_again(tmp_path, stocked_engine):
    files = saved(lines(0), tmp_path / "a"), saved(lines(0, 7), tmp_path / "Ann/b")
    path, gallery = tmp_path / "c.widcase", ("--gallery", stocked_engine.gallery.folder)
    (first,) = rows_of(writerid("compare", "--json", files[0], files[1].parent, "--save", path))
    for file in files:
        file.unlink()
    (case := read_case(path)).add_enrolled(stocked_engine.gallery, NAMES[1])
    save_case(case, path)
    report = tmp_path / "r.html"
    again, other = rows_of(writerid("compare", "--json", *gallery, path, "--report", report))
    assert again["log10_likelihood_ratio"] == pytest.approx(first["log10_likelihood_ratio"])
    assert (again["item"], again["questioned"], again["known"]) == ("Q1", "a.inkml", ["b.inkml"])
    assert again["suspect"] == "Ann"
    assert other["suspect"] == NAMES[1] and NAMES[1] in report.read_text("utf-8")

    _, gone = rows_of(writerid("compare", "--json", path, status=1))
    assert gone["suspect"] is None and "gallery" in gone["error"]
    writerid("compare", path, path, status=2)
    path.write_text("no case")
    assert "not a WriterID case" in writerid("compare", path, status=1).stderr
