"""A class at the tablet: every stroke is a tablet event, and every answer a tap."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.gallery.attempts import read_attempts
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.writerid_app import enrolling
from tests.writerid_app.driving import (
    answering,
    choose,
    offers,
    pick_writers,
    settle,
    with_button,
    with_name,
    with_path,
)
from tests.writerid_app.engine_jobs import NAMES, query
from tests.writerid_app.enrolling import tap
from tests.writerid_app.pen import Pen, placed, write
from writerid_app.capture.canvas import Canvas
from writerid_app.dialogs.scoreboard import ScoreboardDialog
from writerid_app.enrolment.dialog import EnrolDialog
from writerid_app.views.writers import SUMMARY

CLASS, VISITOR = {"A": 0, "B": 1, "C": 2}, 9


def lines(writer, first, count):
    return [synthetic_writer(writer).write(text) for text in SENTENCES[first : first + count]]


def take_turn(window, writer, first=4):
    """The next person writes two lines. Returns the headline."""
    tap(window.next_button)
    write(window.canvas, synthetic_writer(writer).write("\n".join(SENTENCES[first : first + 2])))
    settle(window)
    return window.verdict_view.headline.text()


def say_it_was(window, name):
    feedback = window.verdict_view.feedback
    tap(feedback.other_button)
    next(each for each in feedback.menu.actions() if each.text() == name).trigger()
    feedback.menu.close()


def summaries(window):
    listed = window.writers_view.list
    return [listed.item(row).data(SUMMARY) for row in range(listed.count())]


def outcomes(window):
    settle(window)
    return [each.outcome for each in read_attempts(Gallery(window.link.gallery))]


def test_a_class_comes_twice(open_window, monkeypatch, tmp_path):
    window, provenance = open_window(), Canvas.provenance
    feedback = window.verdict_view.feedback
    with monkeypatch.context() as last_year:
        last_year.setattr(Canvas, "provenance", lambda c: replace(provenance(c), date="2025-01-06"))
        tap(window.writers_view.enrol_button)
        dialog = window.findChild(EnrolDialog)
        for name, writer in CLASS.items():
            enrolling.enrol(dialog, name, lines(writer, 0, 4))
        tap(dialog.naming.close_button)
    assert take_turn(window, 0) == "A"
    tap(feedback.yes_button)
    assert outcomes(window) == ["named"]
    assert summaries(window) == ["1 day, 4 pen samples"] * 3, "an answer alone adds nothing"
    assert "3 writers" in window.writers_view.invitation.text()
    tap(window.next_button)
    window.close()

    window = open_window()
    feedback = window.verdict_view.feedback
    choose(window, "Decide", "Scoreboard")
    board = window.findChild(ScoreboardDialog)
    for name, writer in CLASS.items():
        assert take_turn(window, writer, 8) == name
        tap(feedback.yes_button)
        assert "second day" in feedback.caption.text()
        tap(feedback.keep_button)
        settle(window)
        assert not offers(window)
    assert summaries(window) == ["2 days, 5 pen samples"] * 3
    assert window.writers_view.invitation.isHidden()
    assert take_turn(window, VISITOR) not in CLASS
    tap(feedback.visitor_button)

    choose(window, "Decide", "Verify as", answer=with_name("A"))
    assert take_turn(window, 0, 12) == "Accepted as A"
    tap(feedback.yes_button)
    assert take_turn(window, 1, 12) == "Not A"
    say_it_was(window, "B")
    tap(window.verdict_view.stop_button)
    assert window.verdict_view.headline.text() == "B"
    last = ["stranger not named", "true claim accepted", "forgery refused"]
    assert outcomes(window) == ["named"] * 4 + last

    tallies = [label.text() for label in board.tallies.values()]
    assert tallies == ["4 of 4 (100%)", *["0 of 4 (0%)"] * 2, *["0 of 1 (0%)"] * 3]
    assert board.plot.counts.sum(axis=1).tolist() == [5, 6]
    for key, away, let_in in ((Qt.Key.Key_Home, 0, 6), (Qt.Key.Key_End, 5, 0)):
        QTest.keyClick(board.slider, key)
        assert f"{away} of 5" in board.rejected_label.text()
        assert f"{let_in} of 6" in board.accepted_label.text()
    answering(board.csv_button.click, with_path(tmp_path / "board.csv"))
    rows = list(csv.DictReader((tmp_path / "board.csv").read_text().splitlines()))
    assert [row["writer"] for row in rows] == ["A", "A", "B", "C", "", "A", "B"]
    assert {row["written_with"] for row in rows} == {"pen"}

    pick_writers(window, "A")
    choose(window, "Gallery", "Remove", answer=with_button("Remove"))
    settle(window)
    kept = [row["writer"] for row in rows if "A" not in row.values()]
    assert [each.writer for each in board.attempts] == kept and {"B", "C"} <= set(kept)
    answering(board.clear_button.click, with_button("Delete"))
    assert outcomes(window) == [] and board.empty.isVisible()


def test_a_wrong_tap_is_taken_back_and_wrong_writing_is_not_kept_unasked(window):
    feedback, before = window.verdict_view.feedback, summaries(window)
    take_turn(window, 0)
    say_it_was(window, NAMES[1])
    assert outcomes(window) == ["misnamed"]
    tap(feedback.keep_button)
    settle(window)
    checking = window.findChild(EnrolDialog).checking
    assert checking.summary.text() == f"Is this {NAMES[1]}'s writing?"
    assert not checking.close_button.isEnabled() and summaries(window) == before
    window.findChild(EnrolDialog).done(0)
    tap(feedback.back_button)
    assert outcomes(window) == []
    assert offers(window) == ["Yes", "Someone else", "A visitor"]


def test_the_check_asks_about_two_hands_and_leaves_one_out(window):
    dialog = window.writers.enrol("New")
    assert QTest.qWaitForWindowExposed(dialog)
    enrolling.write_lines(dialog, lines(5, 0, 3) + lines(6, 3, 3))
    enrolling.check(dialog)
    page = dialog.checking
    assert ["Hand 2" in card.caption.text() for card in page.pieces.cards] == [0, 0, 0, 1, 1, 1]
    assert "recognised" not in page.summary.text() and not page.close_button.isEnabled()
    page.vouch_box.click()
    assert page.close_button.isEnabled()
    tap(page.leave_button)
    settle(window)
    assert page.vouch_box.isHidden()
    tap(page.close_button)
    settle(window)
    assert "1 day, 3 pen samples" in summaries(window)


def write_after_a_pause(window, second):
    """Returns how many points the second line has."""
    pen = Pen(window.canvas)
    for row, ink in enumerate(
        (query(0, lines=1), synthetic_writer(second).write("gloves and bread"))
    ):
        list(pen.points(placed(window.canvas, ink, row=row, rows=3)))
        pen.time_ms += 8000
    settle(window)
    return ink.point_count


def test_a_newcomer_who_forgot_next_person_can_be_judged_alone(window):
    view, points = window.verdict_view, write_after_a_pause(window, 1)
    assert view.headline.text() == "Someone new?" and not view.candidates.bars
    tap(view.feedback.alone_button)
    settle(window)
    assert window.canvas.ink().point_count == points
    assert view.candidates.bars[0].writer == NAMES[1]
    choose(window, "Edit", "Undo")
    settle(window)
    tap(view.feedback.same_button)
    settle(window)
    assert view.headline.text() != "Someone new?"
    assert window.canvas.ink().point_count > points


def test_a_pause_alone_brings_no_question(window):
    write_after_a_pause(window, 0)
    assert window.verdict_view.headline.text() == NAMES[0]


def write_by_mouse(canvas, ink):
    mouse = Pen(canvas)
    for stroke in placed(canvas, ink).strokes():
        for index, place in enumerate(stroke.tolist()):
            mouse.time_ms += 10
            mouse.mouse("M" if index else "P", *place)
        mouse.mouse("R", *place)


@pytest.mark.parametrize(("device", "candidates"), [("mouse", ["B"]), ("", ["B"]), ("touch", [])])
def test_mouse_writing_is_compared_only_with_what_may_be_like_it(
    link, open_window, device, candidates
):
    for name, used in (("A", "pen: Tablet"), ("B", device)):
        samples = [(ink, Provenance(device=used)) for ink in lines(CLASS[name], 0, 3)]
        Gallery(link.gallery).add(name, samples)
    window = open_window()
    view = window.verdict_view
    write_by_mouse(window.canvas, query(0))
    settle(window)
    assert [bar.writer for bar in view.candidates.bars if bar.writer] == candidates
    assert view.candidates.nobody == "Somebody not enrolled by mouse"
    assert candidates or "finger or pen writing" in view.detail.text()
    choose(window, "File", "Replay")
    choose(window, "File", "Replay")
    settle(window)
    assert [bar.writer for bar in view.candidates.bars if bar.writer] == candidates


def test_projector_mode_has_large_type_and_a_new_sentence_for_each_person(window):
    view = window.verdict_view
    small, width = view.detail.font().pointSizeF(), view.width()
    choose(window, "View", "Projector")
    first = window.sentence.text()
    write(window.canvas, query(0))
    settle(window)
    assert window.sentence.isVisible() and window.sentence.text() == first
    assert view.detail.font().pointSizeF() > 1.4 * small
    window.controller.claim(NAMES[0])
    settle(window)
    assert window.minimumSizeHint().height() <= 700 and window.minimumSizeHint().width() <= 1100
    tap(window.next_button)
    assert window.sentence.text() not in ("", first)
    choose(window, "View", "Projector")
    settle(window)
    assert window.sentence.isHidden() and view.width() == width
