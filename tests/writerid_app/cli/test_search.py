import csv
from pathlib import Path

import numpy as np

from core.analysis.pile_cache import FOLDER
from tests.corpora import items_of, rows_of, save_folder, scan_of, writerid
from tests.pages import folder_of, lines, saved
from writerid_app.places import data_folder, default_gallery


def test_each_query_gets_its_matches_and_each_unusable_file_a_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(scan_of(0, 0), folder_of(Path("in")) / "page")
    queries = saved(lines(1, 0, 3), Path("query")), Path("in/0-4.inkml"), Path("gone.png")
    result = writerid("search", "--json", "--top", 3, "--in", "in", *queries, status=1)
    outside, inside, *errors = rows_of(result)
    found = [[Path(match["file"]) for match in row["matches"]] for row in (outside, inside)]
    assert set(found[0][:2]) == {Path("in/1-4.inkml"), Path("in/1-7.inkml")} and len(found[0]) == 3
    assert found[1][0] == Path("in/0-7.inkml") and queries[1] not in found[1]
    scores = [match["score"] for match in outside["matches"]]
    assert scores[0] > scores[1] > scores[2]
    assert [Path(row["file"]).name for row in errors] == ["gone.png", "broken.inkml", "page.png"]
    assert "cannot be compared" in errors[2]["error"]
    assert not default_gallery().exists()


def test_scans_are_searched_and_the_cache_is_cleared(tmp_path):
    folder = save_folder(items_of([0, 1], 2, medium="scan"), tmp_path / "in")
    printed = writerid(
        "search", "--in", folder, "--top", 1, folder / "Writer 1"
    ).stdout.splitlines()
    assert len(printed) == 4 and all("Writer 1" in line for line in printed)
    assert (data_folder() / FOLDER).exists()
    writerid("search", "--clear-cache")
    assert not (data_folder() / FOLDER).exists()
    writerid("search", folder, status=2)


def test_embed_writes_the_same_vectors_as_a_table_and_as_arrays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(scan_of(0, 0), folder_of(Path("=in"), [0]) / "page")
    for name in ("v.csv", "v.npz"):
        assert "broken.inkml" in writerid("embed", "--to", name, "=in", status=1).stderr
    _, *rows, broken = csv.reader(Path("v.csv").read_text("utf-8").splitlines())
    assert broken[2] and not any(broken[3:])
    with np.load("v.npz") as arrays:
        assert [row[0] for row in rows] == [f"'{file}" for file in arrays["files"]]
        assert [row[1] for row in rows] == arrays["media"].tolist() == ["ink", "ink", "scan"]
        table = np.array([[float(cell or "nan") for cell in row[3:]] for row in rows])
        np.testing.assert_allclose(table, arrays["vectors"], atol=1e-6)
        np.testing.assert_allclose(np.nansum(table**2, axis=1), 1, atol=1e-4)
        assert Path(arrays["unusable"][0]).name == "broken.inkml"
    for target in ("v.csv", "v.txt"):
        writerid("embed", "--to", target, "=in", status=2)
