import shutil
from functools import cache

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.engine import Engine
from core.formats import write_ink
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.identity.enrolment import ENOUGH_WORDS
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.writerid_app import driving, engine_jobs
from tests.writerid_app.enrolling import check, enrol, give_name, tap, write_lines
from tests.writerid_app.pen import LEFT, PLAIN, Pen, write
from writerid_app.dialogs.hint import HintDialog
from writerid_app.dialogs.pen_check import PenCheckDialog
from writerid_app.enrolment.check import outcome
from writerid_app.enrolment.dialog import EnrolDialog
from writerid_app.views.scan_view import ScanView

RULED = Ink.from_strokes([np.c_[5.0 * np.arange(90), np.arange(90) / 3 + y] for y in (0, 20, 40)])


@cache
def lines(writer, count=2):
    return [synthetic_writer(writer).write(text, seed=1) for text in SENTENCES[8 : 8 + count]]


@pytest.fixture
def open_dialog(link):
    opened = []

    def make(**options):
        opened.append(dialog := EnrolDialog(link, **options))
        dialog.show()
        assert QTest.qWaitForWindowExposed(dialog)
        return dialog

    yield make
    for dialog in opened:
        dialog.done(0)
        dialog.deleteLater()


@pytest.fixture
def dialog(open_dialog):
    return open_dialog()


def settle(link):
    driving.wait_until(lambda: link.idle)


def enrolled(link):
    return {w.name: len(w.samples) for w in Gallery(link.gallery).snapshot().writers}


def captions(page):
    return [card.caption.text() for card in page.pieces.cards]


def test_two_people_enrol_in_turn_with_the_pen_alone(dialog, link, data_home):
    announced = []
    dialog.enrolled.connect(announced.append)
    enrol(dialog, "Writer A", lines(0))
    assert dialog.naming.field.text() == "Writer 2"
    tap(dialog.naming.start_button)
    assert not dialog.writing.pieces.cards and not dialog.writing.copybook.undo_button.isEnabled()
    tap(dialog.writing.copybook.set_buttons[1])
    prompt = dialog.writing.copybook.prompt_label.text()
    sent = write(dialog.canvas, lines(1)[0])
    check(dialog)
    assert enrolled(link) == {"Writer A": 2}
    tap(dialog.checking.close_button)
    driving.wait_until(dialog.isHidden)

    assert announced == list(enrolled(link)) == ["Writer A", "Writer 2"]
    gallery = Gallery(link.gallery)
    (entry,) = gallery.find("Writer 2").samples
    np.testing.assert_allclose(gallery.read(entry.id).xy, sent.xy, atol=1e-6)
    assert entry.provenance.prompt == prompt and not prompt.isascii()
    assert entry.provenance.device == "pen: Test stylus"
    assert entry.provenance.screen and entry.provenance.session
    assert not [*data_home.rglob("*.npz"), *link.gallery.rglob("*.npz")]


def test_a_name_must_be_usable_and_stays_text(dialog):
    dialog.naming.field.setText("  ")
    assert not dialog.naming.start_button.isEnabled()
    assert "needs a name" in dialog.naming.remark.text()
    dialog.naming.field.setText(" <b>Zoe\u0308</b> ")
    QTest.keyClick(dialog.naming.field, Qt.Key.Key_Return)
    assert "<b>Zoë</b>" in dialog.title.text()
    assert dialog.title.textFormat() == Qt.TextFormat.PlainText


def test_the_pen_check_is_offered_until_it_has_been_done(dialog):
    tap(dialog.naming.check_button)
    pen_check = dialog.findChild(PenCheckDialog)
    assert QTest.qWaitForWindowExposed(pen_check)
    Pen(pen_check.canvas).stroke((20, 20), (40, 40))
    pen_check.accept()
    assert dialog.naming.offer.isHidden()


def test_the_meter_follows_the_engine_through_writing_and_redoing(dialog, link, ask):
    page = dialog.writing
    give_name(dialog, "A")
    first = page.copybook.prompt
    write_lines(dialog, lines(0)[:1])
    write(dialog.canvas, lines(0)[1])
    settle(link)
    words = ask(Engine.measure, [dialog.draft.pieces[0].sample, dialog.canvas.ink()])
    assert 0 < words < ENOUGH_WORDS
    assert page.meter.value() / page.meter.maximum() == pytest.approx(
        words / ENOUGH_WORDS, abs=0.002
    )

    second = page.copybook.prompt
    tap(page.pieces.cards[0].buttons[0])
    settle(link)
    assert (page.copybook.prompt, captions(page)) == (first, [second])
    assert page.words == pytest.approx(ask(Engine.measure, [dialog.draft.pieces[0].sample]))
    write_lines(dialog, lines(0)[:1])
    assert captions(page) == [first, second]
    assert page.copybook.prompt not in (first, second)


def test_the_meter_does_not_count_ink_towards_scans(stocked_gallery, link, open_dialog, ask):
    shutil.copytree(stocked_gallery, link.gallery)
    scan = engine_jobs.scanned(lines(2)[0])
    page = open_dialog(name=engine_jobs.NAMES[2], samples=[(scan, Provenance())]).writing
    settle(link)
    assert page.words == pytest.approx(ask(Engine.measure, [scan]))
    assert page.copybook.prompt == page.copybook.sets[0].prompts[4], "they have had the first four"
    write(page.canvas, lines(2)[1])
    settle(link)
    gallery = Gallery(link.gallery)
    inks = [gallery.read(entry.id) for entry in gallery.find(engine_jobs.NAMES[2]).samples]
    assert page.words == pytest.approx(ask(Engine.measure, [*inks, page.canvas.ink()]))


def test_the_check_shows_the_engines_losses_and_verdicts(stocked_gallery, link, open_dialog, ask):
    shutil.copytree(stocked_gallery, link.gallery)
    dialog = open_dialog(name="New", samples=[(ink, Provenance()) for ink in lines(5, 3)])
    live = []
    dialog.checking.plot.curve.sigPlotChanged.connect(lambda c: live.append(len(c.yData)))
    check(dialog)
    expected = ask(Engine.check_enrolment, "New", lines(5, 3))
    np.testing.assert_allclose(dialog.checking.plot.curve.yData, expected.losses, rtol=1e-4)
    assert {1, 2, len(expected.losses)} <= set(live)
    assert captions(dialog.checking) == [outcome(v, "New") for v in expected.held_out]
    assert dialog.checking.warnings.text() == "\n".join(expected.warnings)


def test_someone_already_enrolled_is_pointed_out_and_can_be_added_to(
    stocked_gallery, link, open_dialog
):
    shutil.copytree(stocked_gallery, link.gallery)
    before, name = enrolled(link), engine_jobs.NAMES[0]
    dialog = open_dialog(name="Again", samples=[(ink, Provenance()) for ink in lines(0, 3)])
    check(dialog)
    assert name in dialog.checking.warnings.text()
    tap(dialog.checking.adopt_button)
    settle(link)
    assert dialog.writing.words > sum(piece.words for piece in dialog.draft.pieces)
    tap(dialog.checking.close_button)
    settle(link)
    assert enrolled(link) == before | {name: before[name] + 3}


def test_what_is_not_handwriting_is_never_enrolled(dialog, link):
    give_name(dialog, "A")
    write(dialog.canvas, RULED)
    check(dialog)
    assert "not handwriting" in captions(dialog.checking)[0]
    assert not dialog.checking.next_button.isEnabled()
    tap(dialog.checking.back_button)
    write_lines(dialog, lines(0)[:1])
    Pen(dialog.canvas).stroke((30, 30))
    check(dialog)
    assert "2 samples cannot be used" in dialog.checking.warnings.text()
    tap(dialog.checking.close_button)
    settle(link)
    assert enrolled(link) == {"A": 1}


def test_cancelling_leaves_the_gallery_alone_and_asks_before_discarding(dialog, link, data_home):
    give_name(dialog, "A")
    write_lines(dialog, lines(0))
    tap(dialog.writing.finish_button)
    assert not dialog.checking.next_button.isEnabled()
    tap(dialog.checking.back_button)
    settle(link)
    assert dialog.writing.isVisible() and len(dialog.writing.pieces.cards) == 2
    driving.answering(dialog.writing.cancel_button.click, driving.with_button("Cancel"))
    assert dialog.isVisible()
    driving.answering(dialog.writing.cancel_button.click, driving.with_button("Discard"))
    driving.pause(0.3)
    assert dialog.isHidden() and not enrolled(link)
    assert not [*data_home.rglob("*.npz"), *link.gallery.rglob("*.npz")]


def test_files_stand_in_for_the_pen_and_a_bad_one_is_named(dialog, link, tmp_path):
    folder = tmp_path / "写真"
    folder.mkdir()
    write_ink(lines(0)[0], folder / "a.inkml")
    write_ink(lines(0)[0], folder / "again.inkml")
    (folder / "broken.inkml").write_text("<ink")
    Image.fromarray(engine_jobs.scanned(engine_jobs.query(0)).pages[0]).save(tmp_path / "page.png")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(dialog, kind(QPointF(9, 9), Qt.CopyAction, data, LEFT, PLAIN))
    driving.answering(dialog.writing.files_button.click, driving.with_path(tmp_path / "page.png"))
    settle(link)
    assert captions(dialog.writing) == ["page.png\n2 lines read", "a.inkml"]
    assert "broken.inkml: " in dialog.notices.label.text()
    assert "again.inkml has been added already" in dialog.notices.label.text()

    tap(dialog.writing.pieces.cards[0].buttons[0])
    view = dialog.findChild(ScanView)
    height, width = view.scan().pages[0].shape
    corners = QPointF(0, 0), QPointF(width, height // 2)
    driving.drag(view.page, *map(view.page.to_screen.map, corners))
    regions = view.scan().regions
    assert [box.bottom for box in regions] == [pytest.approx(height // 2, abs=3)]
    for _ in range(4):
        view.rotate_button.click()
    driving.with_button("Use this")(view.window())
    check(dialog)
    tap(dialog.checking.close_button)
    settle(link)
    gallery = Gallery(link.gallery)
    ink, scan = gallery.find("Writer 1").samples
    assert (ink.provenance.file, scan.provenance.file) == ("a.inkml", "page.png")
    assert gallery.read(scan.id).choices == (regions, (), (0,))


def test_an_ambiguous_kind_of_file_is_asked_about_once(dialog, link, tmp_path):
    for points in (8, 9):
        rows = "".join(f"{x},{x % 3},1\n" for x in range(points))
        (tmp_path / f"zigzag-{points}.csv").write_text("x,y,stroke\n" + rows)
    dialog.add_files([tmp_path])
    driving.wait_until(lambda: dialog.findChild(HintDialog) or not dialog.writing.files.busy)
    question = dialog.findChild(HintDialog)
    question.choices["up"].click()
    question.open_button.click()
    settle(link)
    assert [np.diff(piece.sample.xy[:2, 1]) for piece in dialog.draft.pieces] == [-1, -1]
    assert not dialog.writing.files.busy


def test_files_are_still_read_after_a_folder_with_none(dialog, link, tmp_path):
    (tmp_path / "empty").mkdir()
    write_ink(lines(0)[0], tmp_path / "a.inkml")
    dialog.add_files([tmp_path / "empty"])
    dialog.add_files([tmp_path / "a.inkml"])
    settle(link)
    assert "no ink files or scans" in dialog.notices.label.text()
    assert captions(dialog.writing) == ["a.inkml"] and dialog.writing.finish_button.isEnabled()


def test_what_a_folder_skipped_is_said_with_the_reason(dialog, link, tmp_path):
    (folder := tmp_path / "lines").mkdir()
    write_ink(lines(0)[0], folder / "a.inkml")
    (folder / "notes.docx").write_bytes(b"PK")
    dialog.add_files([folder])
    settle(link)
    assert captions(dialog.writing) == ["a.inkml"]
    assert "Skipped 1 file" in dialog.notices.label.text()
    assert "notes.docx: " in dialog.notices.label.toolTip()


def test_a_half_finished_enrolment_comes_back_after_a_crash(dialog, open_dialog, link, tmp_path):
    give_name(dialog, "Writer B")
    tap(dialog.writing.copybook.set_buttons[2])
    write_lines(dialog, lines(0)[:1])
    write(dialog.canvas, lines(0)[1])
    driving.wait_until(dialog.draft.canvas_path.exists)
    assert not open_dialog().draft.pieces, "a draft in use belongs to its own dialog"

    dialog.draft.release()  # all that the death of its process would do
    assert not open_dialog(name="Somebody else").draft.pieces
    resumed = open_dialog()
    assert resumed.title.text() == "Enrolling Writer B"
    assert "unfinished" in resumed.notices.label.text()
    assert resumed.writing.copybook.prompt == dialog.writing.copybook.prompt
    np.testing.assert_array_equal(resumed.canvas.ink().xy, dialog.canvas.ink().xy)
    check(resumed)
    tap(resumed.checking.close_button)
    settle(link)
    assert enrolled(link) == {"Writer B": 2}


def test_a_gallery_that_cannot_be_written_costs_no_writing(open_dialog, link):
    dialog = open_dialog(name="A", samples=[(ink, Provenance()) for ink in lines(0)])
    check(dialog)
    (link.gallery / "writerid-pending").write_text("in the way")
    tap(dialog.checking.close_button)
    settle(link)
    assert dialog.checking.summary.text().startswith("Nothing was enrolled")
    (link.gallery / "writerid-pending").unlink()
    tap(dialog.checking.close_button)
    settle(link)
    assert enrolled(link) == {"A": 2}
