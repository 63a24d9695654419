import csv
from dataclasses import fields
from typing import get_args, get_type_hints

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from core.engine import Engine
from core.formats import Hints, read_sample, write_ink
from core.ink.ink import Ink
from tests.writerid_app.driving import LEFT, choose, message, settle, wait_until, with_path
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app.dialogs.hint import QUESTIONS, HintDialog
from writerid_app.tools.batch import BatchDialog


def test_saved_ink_is_the_same_when_opened_again(examined, tmp_path):
    choose(examined, "File", "Save the ink", answer=with_path(tmp_path / "kept"))
    np.testing.assert_array_equal(read_sample(tmp_path / "kept.inkml").xy, query(0).xy)
    examined.editor.next_person()
    assert examined.files.writing()[2] is None
    choose(examined, "File", "Open", answer=with_path(tmp_path / "kept.inkml"))
    settle(examined)
    assert examined.verdict_view.headline.text() == NAMES[0]
    assert examined.file_label.text() == examined.editor.provenance().file == "kept.inkml"


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(400, 200), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(400, 200), *how))


def test_a_dropped_folder_goes_to_the_tool_for_folders(window, tmp_path):
    (tmp_path / "files").mkdir()
    drop(window, tmp_path / "files")
    assert window.findChild(BatchDialog).isVisible()


def test_a_file_can_be_dragged_in_and_replayed(window, tmp_path):
    write_ink(query(2), tmp_path / "ink.csv")
    drop(window, tmp_path / "ink.csv")
    settle(window)
    assert window.verdict_view.headline.text() == NAMES[2]
    choose(window, "File", "Replay")
    assert window.verdict_view.headline.text() != NAMES[2]
    wait_until(lambda: 0 < len(window.editor.sample()) < len(query(2)))
    choose(window, "File", "Replay")
    settle(window)
    assert window.verdict_view.headline.text() == NAMES[2]


def test_a_broken_file_is_named_and_costs_no_ink(examined, tmp_path):
    (broken := tmp_path / "broken.inkml").write_text("<ink><trace>1 2,")
    choose(examined, "File", "Open", answer=with_path(broken))
    assert message(examined).startswith("broken.inkml: ")
    assert examined.editor.sample() is query(0)


def test_an_ambiguous_file_is_read_once_the_user_has_settled_it(window, tmp_path):
    rows = [f"{step},{step},{int(step % 10 < 9)}" for step in range(40)]
    (tmp_path / "line.csv").write_text("\n".join(["x,y,pen_down", *rows]))
    window.files.open(tmp_path / "line.csv")
    wait_until(lambda: window.findChild(HintDialog))
    dialog = window.findChild(HintDialog)
    assert not dialog.open_button.isEnabled()
    dialog.choices["up"].click()
    dialog.open_button.click()
    settle(window)
    expected = read_sample(tmp_path / "line.csv", Hints(y_axis="up"))
    assert isinstance(expected, Ink)
    np.testing.assert_array_equal(window.editor.sample().xy, expected.xy)


def test_every_hint_can_be_asked_for():
    # Selections settle no ambiguity: the window has Select, Mask and Rotate for them.
    assert set(QUESTIONS) == {field.name for field in fields(Hints)} - {"selections"}
    for name, kind in get_type_hints(Hints).items():
        if name in QUESTIONS and (answers := QUESTIONS[name][1]):
            assert set(answers) == set(get_args(get_args(kind)[0]))


def test_the_posteriors_are_exported_as_the_engine_gave_them(examined, ask, tmp_path):
    choose(examined, "File", "Export the evidence", answer=with_path(tmp_path / "p.csv"))
    settle(examined)
    header, *rows = csv.reader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines())
    found = ask(Engine.examine, examined.editor.sample())
    for name, sets in (("verdict", found.evidence), ("sampled", found.sampled)):
        for runner, evidence in sets.items():
            assert tuple(header[6:]) == evidence.writers
            table = np.array([row[4:] for row in rows if row[:2] == [runner, name]], float)
            expected = np.hstack([evidence.windows.spans, evidence.posteriors])
            np.testing.assert_allclose(table, expected, atol=1e-4)


@pytest.mark.parametrize("entry", [("Export the writing",), ("Export a plot", "Whose hand")])
def test_pictures_are_exported_as_png_and_svg(examined, tmp_path, entry):
    choose(examined, "View", "Sampling")
    for name in ("picture.png", "picture.svg"):
        choose(examined, "File", *entry, answer=with_path(tmp_path / name))
    image = QImage(str(tmp_path / "picture.png")).convertToFormat(QImage.Format.Format_RGB32)
    assert (np.frombuffer(image.bits(), np.uint32) == 0xFF0B63B8).sum() > 100  # the accent
    assert QSvgRenderer(str(tmp_path / "picture.svg")).isValid()
    assert "#0b63b8" in (tmp_path / "picture.svg").read_text("utf-8")
