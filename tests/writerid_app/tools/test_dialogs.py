import pypdfium2
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog

from core.analysis.inputs import sha256_of
from core.errors import GalleryError
from core.gallery.gallery import Gallery
from tests.pages import folder_of, lines, mixed, saved
from tests.writerid_app import driving, pen
from tests.writerid_app.engine_jobs import NAMES
from writerid_app.dialogs.hint import HintDialog
from writerid_app.enrolment.dialog import EnrolDialog


def idle(window):
    driving.wait_until(lambda: window.link.idle)


def tool(window, title):
    driving.choose(window, "Tools", title)
    idle(window)
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()][-1]


def drop(window, widget, *paths, wait=True):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    widget.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    if wait:
        idle(window)


def column(dialog, position):
    return [dialog.model.item(row, position).text() for row in range(dialog.model.rowCount())]


def test_two_hands_are_announced_and_coloured(window):
    window.editor.open(mixed(0, 1).sample)
    driving.settle(window)
    assert window.verdict_view.headline.text() == "Several writers"
    dialog = tool(window, "Who wrote")
    assert [hand.verdict.candidates[0].writer for hand in dialog.hands] == list(NAMES[:2])
    dialog.legend.item(1).setSelected(True)
    assert [rank for _, rank in dialog.side.view.marks] == [1]


def test_a_report_is_saved_as_a_pdf_with_the_hash_of_the_open_file(window, tmp_path):
    assert not tool(window, "Report").pdf_button.isEnabled()
    window.files.open(file := saved(lines(2, 4, 3), tmp_path / "questioned"))
    idle(window)
    dialog = tool(window, "Report")
    driving.answering(dialog.pdf_button.click, driving.with_path(tmp_path / "r"))
    driving.answering(dialog.html_button.click, driving.with_path(tmp_path / "r"))
    pages = pypdfium2.PdfDocument(tmp_path / "r.pdf")
    text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
    assert "forensic casework" in text and sha256_of(file) in text and NAMES[2] in text
    assert any(isinstance(each, pypdfium2.PdfImage) for each in pages[0].get_objects())
    assert (tmp_path / "r.html").read_text("utf-8") == dialog.page
    saved(lines(0), file)
    assert "SHA-256" not in tool(window, "Report").page


def test_a_dropped_folder_becomes_a_table_to_sort_and_export(window, tmp_path):
    drop(window, window, folder_of(tmp_path / "in"))
    dialog = window.findChild(QDialog)
    assert column(dialog, 3) == [NAMES[0], NAMES[0], NAMES[1], NAMES[1], ""]
    dialog.table.sortByColumn(6, Qt.SortOrder.AscendingOrder)
    assert column(dialog, 0)[0] == "broken.inkml"
    driving.answering(dialog.csv_button.click, driving.with_path(tmp_path / "t"))
    assert "broken.inkml,error" in (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[1]
    dialog.table.activated.emit(dialog.model.index(1, 0))
    idle(window)
    assert window.editor.file == column(dialog, 0)[1]


def test_a_cancelled_batch_keeps_its_rows(window, tmp_path):
    dialog = tool(window, "Identify a folder")
    dialog.model.rowsInserted.connect(
        dialog.cancel_button.click, Qt.ConnectionType.QueuedConnection
    )
    drop(window, dialog, folder_of(tmp_path / "in"))
    assert dialog.status.text().startswith("Cancelled after 1 file")
    assert dialog.csv_button.isEnabled()


def test_an_ambiguous_kind_of_file_is_asked_about_once(window, tmp_path):
    for writer in (0, 1):
        ink = lines(writer)
        rows = zip(*ink.xy.T, ink.down.astype(int) - [*ink.start[1:], 0], strict=True)
        (tmp_path / f"{writer}.csv").write_text("".join(f"{x},{y},{pen}\n" for x, y, pen in rows))
    dialog = tool(window, "Identify a folder")
    drop(window, dialog, tmp_path / "0.csv", tmp_path / "1.csv")
    dialog.findChild(HintDialog).reject()
    idle(window)
    assert column(dialog, 1) == ["Unusable", "Unusable"]

    drop(window, dialog, tmp_path / "0.csv", tmp_path / "1.csv")
    asked = []
    while asking := [each for each in dialog.findChildren(HintDialog) if each.isVisible()]:
        asked.append(tuple(asking[0].choices))
        next(iter(asking[0].choices.values()), asking[0].open_button).click()
        asking[0].typed.setText("x, y, pen")
        asking[0].open_button.click()
        idle(window)
    assert 0 < len(asked) == len(set(asked))
    assert column(dialog, 3) == list(NAMES[:2])


def test_the_ticked_samples_of_a_group_go_to_enrolment(window, tmp_path):
    dialog = tool(window, "Group")
    drop(window, dialog, folder_of(tmp_path / "in"))
    assert [len(group) for group in dialog.groups] == [2, 2] and len(dialog.problems) == 1
    dialog.list.setCurrentRow(2)
    assert not dialog.enrol_button.isEnabled()
    dialog.list.setCurrentRow(1)
    dialog.samples.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.enrol_button.click()
    idle(window)
    pieces = window.findChild(EnrolDialog).draft.pieces
    assert [piece.provenance.file for piece in pieces] == ["1-7.inkml"]


@pytest.fixture
def collecting(window, tmp_path):
    (prompts := tmp_path / "prompts.txt").write_text("<b>One</b>\nTwo\nThree\n")
    dialog = tool(window, "Collect")
    dialog.setup.fill(study=tmp_path / "study", participant="P1", session="day 1", prompts=prompts)
    return dialog


def write_line(dialog, number):
    driving.pause(0.02)
    pen.write(dialog.copybook.canvas, lines(0, number, 1)[:300])
    driving.wait_until(dialog.copybook.next_button.isEnabled)


def test_a_sitting_is_saved_as_it_goes_and_can_be_taken_up_again(window, collecting, tmp_path):
    before = Gallery(window.link.gallery).revision()
    for number, leave in enumerate((collecting.finish_button.click, None, None)):
        if collecting.copybook is None:
            collecting.setup.participant.setText("p1" if number else "P1")
            collecting.setup.start_button.click()
        write_line(collecting, number)
        (leave or collecting.copybook.next_button.click)()
    driving.wait_until(lambda: collecting.copybook is None)
    (writer,) = Gallery(tmp_path / "study").snapshot().writers
    sources = [(sample.provenance.session, sample.provenance.prompt) for sample in writer.samples]
    assert sources == [("day 1", "<b>One</b>"), ("day 1", "Two"), ("day 1", "Three")]
    assert collecting.setup.participant.text() == ""
    assert Gallery(window.link.gallery).revision() == before and window.controller.verdict is None

    collecting.close()
    dialog = tool(window, "Export")
    dialog.target.set_path(tmp_path / "out")
    dialog.export_button.click()
    idle(window)
    assert len(list((tmp_path / "out/samples/day 1/P1").iterdir())) == 3


def test_a_line_that_cannot_be_saved_stays_on_the_canvas(collecting, monkeypatch):
    def refuse(*_):
        raise GalleryError("The disk is full.")

    collecting.start()
    write_line(collecting, 0)
    with monkeypatch.context() as patch:
        patch.setattr(Gallery, "add", refuse)
        collecting.copybook.next_button.click()
    assert "disk is full" in driving.message(collecting)
    assert collecting.copybook.canvas.ink().stroke_count and collecting.copybook.prompt != "Two"


def test_the_gallery_in_use_is_no_study(window, collecting):
    collecting.setup.study.set_path(window.link.gallery)
    collecting.start()
    assert collecting.copybook is None and "your gallery" in collecting.setup.remark.text()
