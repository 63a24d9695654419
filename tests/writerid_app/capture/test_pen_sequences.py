"""Event sequences that drivers really send, and that have broken drawing programs."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from core.gallery.gallery import Gallery
from core.ink.jumps import POSITION_JUMPS
from core.ink.normalise import normalise
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.writerid_app import driving, enrolling
from tests.writerid_app.pen import LEFT, NONE, PLAIN, RIGHT, Pen, stylus, write
from writerid_app.capture import pen as machine
from writerid_app.enrolment.dialog import EnrolDialog


@pytest.fixture
def pen(canvas):
    return Pen(canvas)


@pytest.fixture
def wait(monkeypatch):
    """`wait(seconds)` moves the machine's clock, which otherwise stands still."""
    waits = []
    monkeypatch.setattr(machine, "monotonic", lambda: sum(waits))
    return waits.append


def strokes(canvas):
    assert not canvas.writing
    return [[tuple(point) for point in s.round(3).tolist()] for s in canvas.ink().strokes()]


def drag_finger(canvas, *places):
    device = QTest.createTouchDevice()
    QTest.touchEvent(canvas, device, False).press(0, QPoint(*places[0]), canvas).commit()
    for place in places[1:]:
        QTest.touchEvent(canvas, device, False).move(0, QPoint(*place), canvas).commit()
    QTest.touchEvent(canvas, device, False).release(0, QPoint(*places[-1]), canvas).commit()


def test_01_a_lost_release_and_negative_pressure_give_two_strokes(canvas, pen):
    pen.send("P", 10, 10, 1.2)
    for x, pressure in (20, 0.5), (30, -0.1), (40, 0):
        pen.send("M", x, 10, pressure)
    pen.stroke((50, 10), (60, 10))
    assert strokes(canvas) == [[(10, 10), (20, 10)], [(50, 10), (60, 10)]]
    pressure = canvas.ink().channels["pressure"]
    assert (pressure.min(), pressure.max()) == (0, 1)


def test_02_travel_without_pressure_draws_no_line(canvas, pen):
    pen.send("P", 10, 10)
    for x, pressure in (20, 0.5), (100, 0), (200, 0.4):
        pen.send("M", x, 10, pressure)
    pen.send("R", 200, 10, 0)
    assert strokes(canvas) == [[(10, 10), (20, 10)], [(200, 10)]]


def test_03_a_stroke_released_outside_is_closed(canvas, pen):
    pen.stroke((10, 10), (-30, 10))
    pen.hover(20, 20)
    assert strokes(canvas) == [[(10, 10), (-30, 10)]]


def test_04_the_eraser_end_leaves_no_ink(canvas, pen):
    pen.stroke((10, 10), (20, 10))
    pen.stroke((100, 100), (120, 100), eraser=True)
    assert strokes(canvas) == [[(10, 10), (20, 10)]]


def test_05_a_mouse_press_ahead_of_the_pen_is_dropped(canvas, pen):
    pen.mouse("P", 9, 9)
    pen.send("P", 10, 10, 0.1)
    pen.send("M", 20, 10)
    pen.send("R", 20, 10, 0)
    assert strokes(canvas) == [[(10, 10), (20, 10)]]
    canvas.undo()
    assert strokes(canvas) == []


def test_06_a_mouse_click_after_a_tap_is_dropped(canvas, pen):
    pen.stroke((10, 10))
    pen.mouse("P", 10, 10)
    pen.mouse("R", 10, 10)
    assert strokes(canvas) == [[(10, 10)]]


def test_07_moves_need_no_buttons(canvas, pen):
    pen.send("P", 10, 10)
    pen.send("M", 20, 10, buttons=NONE)
    pen.send("M", 30, 10)
    pen.send("R", 30, 10, 0)
    assert strokes(canvas) == [[(10, 10), (20, 10), (30, 10)]]


def test_08_mouse_copies_add_no_points(canvas, pen):
    for kind, x in ("P", 10), ("M", 20), ("M", 30), ("R", 30):
        assert pen.send(kind, x, 10), "an event that is not accepted comes again as a mouse"
        pen.mouse(kind, x, 10)
    assert strokes(canvas) == [[(10, 10), (20, 10), (30, 10)]]


def test_09_moves_smaller_than_a_pixel_are_kept(canvas, pen):
    places = [(round(10 + 0.3 * step, 1), 10) for step in range(11)]
    pen.stroke(*places)
    assert strokes(canvas) == [places]


def test_10_a_mouse_move_on_another_clock_is_ignored(canvas, pen):
    pen.send("P", 10, 10)
    pen.send("M", 20, 30)
    pen.mouse("M", 300, 100, time_ms=9e8)
    pen.send("M", 30, 10)
    pen.send("R", 30, 10, 0)
    assert strokes(canvas) == [[(10, 10), (20, 30), (30, 10)]]
    assert canvas.ink().time_ms.tolist() == [0, 5, 10]
    moves = normalise(canvas.ink()).moves
    assert len(moves) and np.isfinite(moves).all()


def test_11_a_release_with_pressure_ends_the_stroke(canvas, pen):
    pen.send("P", 10, 10)
    pen.send("M", 20, 10)
    pen.send("R", 21, 10, 0.4)
    pen.stroke((22, 10), (30, 10))
    assert strokes(canvas) == [[(10, 10), (20, 10), (21, 10)], [(22, 10), (30, 10)]]


def test_12_the_palm_leaves_no_ink(canvas, pen, wait):
    pen.stroke((10, 10))
    pen.hover(15, 10)
    wait(60)
    drag_finger(canvas, (100, 100), (120, 110))
    pen.stroke((20, 10))
    assert strokes(canvas) == [[(10, 10)], [(20, 10)]]


def test_13_repeated_presses_are_one_stroke(canvas, pen):
    for _ in range(3):
        pen.send("P", 10, 10, after=100)
    pen.send("R", 10, 10, 0)
    assert strokes(canvas) == [[(10, 10)] * 3]


def test_14_a_stray_mouse_press_as_the_pen_leaves_draws_nothing(canvas, pen, qapp):
    pen.send("R", 10, 10, 0)
    pen.mouse("P", 10, 10)
    place = canvas.rect().center()
    leaving = QTabletEvent(
        QEvent.TabletLeaveProximity, stylus(), place, place, 0, 0, 0, 0, 0, 0, PLAIN, NONE, NONE
    )
    QCoreApplication.sendEvent(qapp, leaving)
    pen.hover(50, 50)
    pen.mouse("M", 50, 50)
    assert len(canvas.ink()) == 0


def test_15_a_press_at_a_stale_position_draws_no_line(canvas, pen):
    pen.send("P", 300, 100, 0)
    pen.send("M", 10, 10, 0.4)
    pen.send("R", 10, 10, 0)
    assert strokes(canvas) == [[(10, 10)]]


def test_16_losing_focus_ends_the_stroke(canvas, pen):
    pen.send("P", 10, 10)
    pen.send("M", 20, 10)
    QCoreApplication.sendEvent(canvas.window(), QEvent(QEvent.WindowDeactivate))
    assert not canvas.writing
    pen.stroke((20, 10), (30, 10))
    assert strokes(canvas) == [[(10, 10), (20, 10)], [(20, 10), (30, 10)]]


def test_17_a_burst_loses_nothing_and_is_announced_once(canvas, pen):
    announced = []
    canvas.changed.connect(lambda: announced.append(True))
    places = [(10 + step / 8, 50 + step % 7) for step in range(4000)]
    pen.stroke(*places, after=0)
    assert strokes(canvas) == [places]
    assert len(announced) == 1
    assert not QCoreApplication.testAttribute(Qt.AA_CompressHighFrequencyEvents)


def on_two_tracks():
    ink = synthetic_writer(0).write(SENTENCES[0])
    return replace(ink, xy=ink.xy + np.c_[np.arange(len(ink)) % 2] * (80, 0))


def test_18_a_position_that_jumps_is_not_blamed_on_the_writer(window):
    write(window.editor.canvas, on_two_tracks())
    driving.settle(window)
    assert (window.controller.verdict.writer, window.controller.verdict.reason) == (
        None,
        POSITION_JUMPS,
    )


def test_18_a_position_that_jumps_is_not_enrolled(link, qtbot):
    qtbot.addWidget(dialog := EnrolDialog(link))
    dialog.show()
    enrolling.give_name(dialog, "Writer A")
    write(dialog.canvas, on_two_tracks())
    enrolling.check(dialog)
    assert any(POSITION_JUMPS in label.text() for label in dialog.findChildren(QLabel))
    assert not dialog.checking.next_button.isEnabled()
    dialog.done(0)
    assert not Gallery(link.gallery).snapshot().writers


def test_the_barrel_button_neither_draws_nor_breaks_a_stroke(canvas, pen):
    pen.send("P", 5, 5, 0, button=RIGHT)
    pen.send("R", 5, 5, 0, button=RIGHT)
    pen.send("P", 10, 10)
    pen.send("P", 15, 10, button=RIGHT, buttons=LEFT | RIGHT)
    pen.send("R", 20, 10, button=RIGHT, buttons=LEFT)
    pen.send("R", 20, 10, 0)
    pen.stroke((50, 10), (60, 10), button=RIGHT)
    assert strokes(canvas) == [[(10, 10), (15, 10), (20, 10)], [(50, 10), (60, 10)]]


def test_a_pen_without_pressure_hovers_without_drawing(canvas, pen):
    pen.stroke((10, 10))
    pen.send("M", 20, 10, 0.5, buttons=NONE)
    assert strokes(canvas) == [[(10, 10)]]


def test_a_mouse_writes_when_there_is_no_pen(canvas, pen):
    for kind, x in ("P", 10), ("M", 20), ("R", 20):
        pen.mouse(kind, x, 10)
    assert strokes(canvas) == [[(10, 10), (20, 10)]]
    assert canvas.provenance().device.startswith("mouse")
    assert not canvas.ink().channels


def test_a_finger_writes_when_there_is_no_pen(canvas):
    drag_finger(canvas, (10, 10), (20, 10))
    assert strokes(canvas) == [[(10, 10), (20, 10)]]
    assert canvas.provenance().device.startswith("touch")


def test_a_palm_that_lands_before_the_pen_is_taken_back(canvas, pen, wait):
    drag_finger(canvas, (100, 100), (120, 110))
    pen.hover(10, 10)
    assert strokes(canvas) == []


def test_the_mouse_writes_again_on_a_fresh_page_once_the_pen_is_away(canvas, pen, wait):
    pen.stroke((10, 10))
    canvas.clear()
    wait(1)
    pen.mouse("P", 30, 30)
    pen.mouse("R", 30, 30)
    assert strokes(canvas) == [[(30, 30)]]
