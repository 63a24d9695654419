from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRect

from core.ink.synthetic import synthetic_writer
from tests.writerid_app.pen import Pen, write
from writerid_app.capture import mapping
from writerid_app.capture.coin import coin_stretch
from writerid_app.capture.mapping import ScreenWatch, pen_checked
from writerid_app.dialogs.pen_check import PenCheckDialog


def coin(stretch, *, turns=1.1):
    angles = np.linspace(0, 2 * np.pi * turns, 120)
    shake = np.random.default_rng(0).normal(0, 0.8, (120, 2))
    return (50 * np.column_stack([np.cos(angles), np.sin(angles)]) + shake) * (stretch, 1) + 160


@pytest.fixture
def dialog(qtbot):
    dialog = PenCheckDialog()
    qtbot.addWidget(dialog)
    with qtbot.waitExposed(dialog):
        dialog.show()
    return dialog


@pytest.mark.parametrize("stretch", [0.6, 0.9, 1.11, 2.2])
def test_a_shaky_coin_gives_the_stretch(stretch):
    assert coin_stretch(coin(stretch)) == pytest.approx(stretch, rel=0.015)


def test_other_strokes_are_not_taken_for_a_coin():
    corners = np.array([[0, 0], [200, 0], [200, 100], [0, 100], [0, 0]])
    box = np.column_stack([np.interp(np.linspace(0, 4, 99), range(5), c) for c in corners.T])
    aslant = coin(2) @ np.array([[0.8, 0.6], [-0.6, 0.8]])
    letters = synthetic_writer(0).write("Old clocks often go slow").strokes()
    for stroke in (coin(1.5, turns=0.6), box, aslant, coin(1)[:1], *letters):
        assert coin_stretch(stroke) is None


def test_the_pen_is_described(dialog):
    assert not pen_checked()
    write(dialog.canvas, synthetic_writer(0).write("Rain drummed"))
    facts = {name: label.text() for name, label in dialog.facts.items()}
    assert facts["Device"] == "pen: Test stylus"
    assert facts["Rate"] == "133 points a second"
    assert (facts["Hover"], facts["Tilt"], facts["Correction"]) == ("Yes", "Yes", "None")
    assert facts["Points lost"] == "None seen"
    assert " to " in facts["Pressure"]
    assert not dialog.advice.text()
    assert not dialog.correct_button.isEnabled()
    assert pen_checked()


def test_points_merged_while_the_window_was_busy_are_reported(dialog):
    ink = synthetic_writer(0).write("Rain drummed")
    write(dialog.canvas, ink[(ink.time_ms % 300 > 50) | ink.start])
    assert dialog.facts["Points lost"].text().startswith("At least")
    assert "Points are lost" in dialog.advice.text()


def test_stamps_in_batches_and_rests_are_not_lost_points(dialog):
    ink = synthetic_writer(0).write("Rain drummed")
    time_ms = ink.time_ms // 15.6 * 15.6 + 70 * (np.arange(len(ink)) // 40)
    write(dialog.canvas, replace(ink, xy=ink.xy.round(), time_ms=time_ms))
    assert dialog.facts["Points lost"].text() == "None seen"
    assert not dialog.advice.text()


def test_a_position_that_jumps_is_reported(dialog):
    ink = synthetic_writer(0).write("Rain")
    write(dialog.canvas, replace(ink, xy=ink.xy + np.c_[np.arange(len(ink)) % 2] * (80, 0)))
    assert "position jumps" in dialog.advice.text()


def test_a_mouse_is_pointed_out(dialog):
    for kind in "PR":
        Pen(dialog.canvas).mouse(kind, 20, 20)
    assert "arriving as a mouse" in dialog.advice.text()
    assert dialog.facts["Pressure"].text() == "None"


def test_a_round_coin_needs_no_correction(dialog):
    Pen(dialog.canvas).stroke(*coin(1.01))
    assert "round" in dialog.finding.text()
    assert not dialog.correct_button.isEnabled()


def test_a_correction_applies_to_new_ink_on_these_screens_only(dialog, monkeypatch):
    def width_over_height():
        dialog.canvas.clear()
        Pen(dialog.canvas).stroke(*coin(2.2))
        return np.divide(*np.ptp(dialog.canvas.ink().xy, axis=0))

    assert width_over_height() == pytest.approx(2.2, rel=0.02)
    assert "too wide" in dialog.finding.text()
    dialog.correct_button.click()
    assert width_over_height() == pytest.approx(1, rel=0.02)
    assert "once corrected" in dialog.finding.text()
    assert f"width divided by {coin_stretch(coin(2.2)):.3f}" in dialog.canvas.provenance().screen
    with monkeypatch.context() as projector:
        projector.setattr(mapping, "screen_layout", lambda: "800x600+0+0, 800x600+800+0")
        assert width_over_height() == pytest.approx(2.2, rel=0.02)
    assert width_over_height() == pytest.approx(1, rel=0.02)
    dialog.reset_button.click()
    assert width_over_height() == pytest.approx(2.2, rel=0.02)


def test_a_change_of_screens_is_announced_while_running_and_between_runs(qtbot, qapp, monkeypatch):
    monkeypatch.setattr(mapping, "SETTLING_MS", 0)
    watch = ScreenWatch()
    with qtbot.assertNotEmitted(watch.changed, wait=30):
        pass
    monkeypatch.setattr(mapping, "screen_layout", lambda: "with a projector")
    with qtbot.waitSignal(watch.changed):
        qapp.primaryScreen().geometryChanged.emit(QRect())
    monkeypatch.setattr(mapping, "screen_layout", lambda: "without")
    later = ScreenWatch()
    with qtbot.waitSignal(later.changed):
        pass
