import csv

import numpy as np

from tests.corpora import scan_of
from tests.pages import folder_of, lines, saved
from tests.writerid_app import driving
from tests.writerid_app.tools.test_dialogs import drop, idle, tool
from writerid_app.dialogs.hint import HintDialog
from writerid_app.tools.compare import CompareDialog


def names(dialog):
    return [match.file.name for match in dialog.ranking.matches]


def has_writing(item):
    framed = item.icon().pixmap(100, 100).toImage()
    image = framed.copy(framed.rect().adjusted(3, 3, -3, -3))
    return np.frombuffer(image.constBits(), np.uint8).min() < 200


def test_the_windows_writing_is_found_in_a_dropped_folder(open_window, tmp_path):
    (window := open_window()).editor.open(lines(1, 0, 3))
    saved(scan_of(0, 0), folder_of(tmp_path / "in") / "page")
    dialog = tool(window, "Search")
    drop(window, dialog, tmp_path / "in")
    assert set(names(dialog)[:2]) == {"1-4.inkml", "1-7.inkml"}
    assert [has_writing(dialog.matches.item(row)) for row in range(4)] == [True] * 4
    assert dialog.tabs.tabText(1) == "Left out: 2 files"

    dialog.matches.setCurrentRow(names(dialog).index("0-4.inkml"))
    dialog.again_button.click()
    idle(window)
    assert names(dialog)[0] == "0-7.inkml" and "0-4.inkml" not in names(dialog)
    dialog.write_csv(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert [row["rank"] for row in rows] == ["1", "2", "3", "", ""] and rows[-1]["error"]


def test_a_match_is_weighed_against_the_query(open_window, tmp_path):
    query = saved(lines(1, 0, 3), tmp_path / "query")
    dialog = tool(window := open_window(), "Search")
    drop(window, dialog, folder_of(tmp_path / "in"), query)
    assert not dialog.compare_button.isEnabled()
    dialog.matches.setCurrentRow(0)
    dialog.compare_button.click()
    driving.wait_until(lambda: (found := window.findChild(CompareDialog)) and found.bench.finding)
    bench = window.findChild(CompareDialog).bench
    assert [item.input.name for item in bench.case.items] == [query.name, names(dialog)[0]]
    assert all(item.input.sha256 for item in bench.case.items)
    assert bench.finding.comparison.log10_ratio > 0


def test_an_ambiguous_file_in_the_folder_is_asked_about_once(open_window, tmp_path):
    query, ink = saved(lines(0, 0, 2), tmp_path / "query"), lines(0)
    saved(lines(1), tmp_path / "in/other")
    points = np.c_[ink.xy, np.cumsum(ink.start)][ink.down]
    np.savetxt(tmp_path / "in/bare.svc", points, "%.3f")
    dialog = tool(window := open_window(), "Search")
    drop(window, dialog, tmp_path / "in", query)
    question = dialog.findChild(HintDialog)
    question.typed.setText("x, y, stroke")
    question.accept()
    driving.wait_until(lambda: dialog.ranking)
    assert names(dialog) == ["bare.svc", "other.inkml"]
    dialog.top.setValue(1)
    idle(window)
    assert names(dialog) == ["bare.svc"] and has_writing(dialog.matches.item(0))
