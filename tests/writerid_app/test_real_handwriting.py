"""The main job from end to end, on real handwriting, by tablet events."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from core.options import Options
from tests.writerid_app import driving, enrolling, live
from tests.writerid_app.pen import placed, write
from writerid_app.link.engine_link import EngineLink
from writerid_app.window import MainWindow

NAMES = ["Writer A", "Writer B", "Writer C"]


def headline(window, lines):
    """Someone writes a line, and goes on to the next only if the window asks for more."""
    assert QTest.qWaitForWindowExposed(window)
    enrolling.tap(window.next_button)
    for row, line in enumerate(lines):
        write(window.canvas, line, row=row, rows=len(lines))
        driving.settle(window)
        if window.controller.verdict.decision != "undecided":
            break
    return window.verdict_view.headline.text()


def test_three_writers_enrolled_in_the_dialog_are_named_and_again_after_a_restart(
    real_data, link, open_window
):
    writers, window = live.real_writers(real_data, 3), open_window()
    dialog = window.writers.enrol()
    for name, (lines, _) in zip(NAMES, writers, strict=True):
        enrolling.enrol(dialog, name, lines)
    enrolling.tap(dialog.naming.close_button)
    assert driving.listed_writers(window) == NAMES
    assert [headline(window, later[:2]) for _, later in writers] == NAMES
    before = window.controller.verdict.candidates[0].probability
    window.close()

    restarted = MainWindow(EngineLink(link.gallery, Options()))
    try:
        restarted.show()
        assert [headline(restarted, later[:2]) for _, later in writers] == NAMES
        assert restarted.controller.verdict.candidates[0].probability == pytest.approx(
            before, abs=0.01
        )
    finally:
        restarted.close()
        restarted.link.close()
        restarted.deleteLater()


def test_no_point_is_lost_at_200_events_a_second_while_the_engine_is_busy(real_data, window):
    ((lines, _),) = live.real_writers(real_data, 1)
    ink = placed(window.canvas, lines[0])
    busy = []
    window.canvas.changed.connect(lambda: busy.append(not window.link.idle))
    live.play(window.canvas, ink)
    driving.settle(window)
    assert any(busy)
    for kept in (window.canvas.ink(), window.controller.state.sample):
        np.testing.assert_allclose(kept.xy, ink.xy, atol=1e-6)
        np.testing.assert_array_equal(kept.start, ink.start)
