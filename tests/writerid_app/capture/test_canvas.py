import os

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.scan.scan import Box, Scan
from tests.writerid_app.driving import pause
from tests.writerid_app.pen import Pen, placed, write
from writerid_app.capture import ink_cache
from writerid_app.capture.autosave import load_draft, save_draft
from writerid_app.capture.canvas import Canvas
from writerid_app.theme import colours
from writerid_app.widgets.painting import Badge

LINE = synthetic_writer(1).write(SENTENCES[0])
WORD = synthetic_writer(1).write("quince")


def pixels(canvas):
    return pixels_of(canvas.grab().toImage())


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)


def count(canvas, colour):
    """Pixels that are nearly `colour`."""
    return int((np.abs(pixels(canvas) - QColor(colour).getRgb()[:3]).max(axis=2) < 60).sum())


def test_every_channel_of_every_point_is_recorded(canvas):
    sent = write(canvas, LINE)
    ink = canvas.ink()
    np.testing.assert_allclose(ink.xy, sent.xy, atol=1e-6)
    np.testing.assert_array_equal(ink.down, sent.down)
    np.testing.assert_array_equal(ink.start, sent.start)
    np.testing.assert_allclose(ink.time_ms, sent.time_ms, atol=1)
    np.testing.assert_allclose(ink.channels["pressure"], sent.channels["pressure"])
    assert set(ink.channels["tilt_y"]) == {-20}
    assert canvas.provenance().device == "pen: Test stylus"


def test_undo_takes_back_a_stroke_an_erasure_and_a_clearing(canvas):
    pen = Pen(canvas)
    for y in (20, 60, 100):
        pen.hover(5, y)
        pen.stroke((10, y), (200, y))
    pen.stroke((100, 58), eraser=True)
    assert canvas.ink().xy[:, 1].tolist() == [20, 20, 100, 100, 100]
    canvas.clear()
    counts = [canvas.ink().stroke_count]
    for _ in range(6):
        canvas.undo()
        counts.append(canvas.ink().stroke_count)
    assert counts == [0, 2, 3, 2, 1, 0, 0]


def test_ink_that_was_handed_out_never_changes(canvas):
    Pen(canvas).stroke((10, 10), (20, 20))
    before = canvas.ink()
    canvas.undo()
    Pen(canvas).stroke((50, 50), (60, 60))
    assert before.xy.tolist() == [[10, 10], [20, 20]]


def test_harder_pressure_draws_wider(canvas):
    inked = []
    for pressure in (0.15, 1.0):
        canvas.clear()
        Pen(canvas).stroke((20, 40), (120, 40), pressure=pressure)
        inked.append((pixels(canvas)[30:50, 70, 0] < 200).sum())
    assert 0 < inked[0] < inked[1]


def test_a_dot_shows(canvas):
    Pen(canvas).stroke((40, 40))
    assert pixels(canvas)[38:43, 38:43].min() < 128


def test_a_frame_draws_only_the_newest_points(canvas, monkeypatch):
    write(canvas, synthetic_writer(0).write("\n".join(SENTENCES[:3])))
    canvas.grab()
    drawn = []
    monkeypatch.setattr(ink_cache, "paint_real", lambda _, ink, *rest: drawn.append(len(ink)))
    pen = Pen(canvas)
    for step in range(200):
        pen.send("M" if step else "P", 20 + step, 20)
        if step % 4 == 0:
            canvas.grab()
    assert len(drawn) == 50
    assert max(drawn) < 60


@pytest.mark.parametrize("imaginary", [False, True])
def test_repainting_only_what_changed_leaves_nothing_stale_on_screen(canvas, imaginary):
    areas, green = [], QColor("#00c000")

    class Watcher(QObject):
        def eventFilter(self, _, event):
            if event.type() == QEvent.Type.Paint:
                areas.append(event.rect().width() * event.rect().height())
            return False

    def check():
        pause(0.03)
        QApplication.processEvents()
        on_screen = canvas.screen().grabWindow(canvas.winId()).toImage()
        count = len(areas)
        assert np.abs(pixels_of(on_screen) - pixels(canvas)).max() < 8
        del areas[count:]

    canvas.set_show_imaginary(imaginary)
    canvas.installEventFilter(watcher := Watcher())
    ink = placed(canvas, WORD)
    for point in Pen(canvas).points(ink):
        if point % 20 == 0:
            check()
        elif point % 20 == 10:
            canvas.repaint(0, 0, 5, 5)  # as when something else is uncovered between two frames
    for highlights in ([(10, 60, green)], [Badge(70, 120, green, "1")], []):
        canvas.set_highlights(highlights)
        check()
    canvas.removeEventFilter(watcher)
    assert np.median([area for area in areas if area > 25]) < canvas.width() * canvas.height() / 10


def test_imaginary_strokes_and_highlights_show_on_request_and_are_exported(canvas):
    pen = Pen(canvas)
    pen.stroke((20, 40), (100, 40))
    pen.stroke((300, 40), (400, 40))
    plain = pixels(canvas)
    canvas.set_show_imaginary(True)
    canvas.set_highlights([(2, 3, QColor("#00c000"))])
    shown = pixels(canvas)
    assert tuple(shown[40, 60]) == QColor(colours().accent).getRgb()[:3]
    assert (shown[40, 110:290, 0] > shown[40, 110:290, 2] + 40).any()
    assert (plain[40, 110:290] == plain[30, 110]).all()
    assert tuple(shown[40, 350]) == (0, 192, 0)
    picture = QImage(canvas.size(), QImage.Format.Format_ARGB32)
    picture.fill(0)
    with QPainter(picture) as painter:
        canvas.paint_ink(painter)
    assert picture.pixelColor(350, 40) == QColor("#00c000")
    canvas.undo()
    assert count(canvas, "#00c000") == 0


def test_hovering_points_at_the_nearest_ink(canvas, qtbot):
    pen = Pen(canvas)
    pen.stroke((20, 40), (100, 40))
    for place, expected in ((103, 44), 1), ((300, 200), -1):
        with qtbot.waitSignal(canvas.pointed, check_params_cb=lambda at, e=expected: at == e):
            pen.hover(*place)


def test_opened_ink_is_fitted_and_returned_as_it_is_until_written_over(canvas):
    huge = LINE.transformed(500 * np.eye(2))
    canvas.set_ink(huge)
    assert canvas.ink() is huge
    shown = canvas.view.place(huge.xy[huge.down])
    assert (shown > 0).all() and (shown < canvas.size().toTuple()).all()
    Pen(canvas).stroke((20, 40), (100, 40))
    assert canvas.ink().xy.tolist() == [[20, 40], [100, 40]]
    canvas.undo()
    assert canvas.ink() is huge


def test_written_ink_stays_in_view_when_the_canvas_shrinks(canvas):
    sent = write(canvas, LINE)
    canvas.resize(300, 200)
    assert canvas.view.place(sent.xy[sent.down])[:, 0].max() <= 300
    np.testing.assert_allclose(canvas.ink().xy, sent.xy, atol=1e-6)


@pytest.mark.parametrize("ink", [WORD, Ink.from_strokes(WORD.strokes())], ids=["timed", "untimed"])
def test_replay_grows_to_the_whole_ink(canvas, qtbot, ink):
    lengths = []
    canvas.changed.connect(lambda: lengths.append(len(canvas.ink())))
    with qtbot.waitSignals([canvas.stroke_finished, canvas.replay_finished]):
        canvas.replay(ink, speed=8)
    assert lengths == sorted(lengths)
    assert lengths[0] == 0 < lengths[1] < lengths[-1] == len(ink)
    assert canvas.ink() is ink


def test_a_replay_can_be_stopped_or_written_over(canvas):
    canvas.replay(LINE)
    canvas.stop_replay()
    assert canvas.ink() is LINE
    canvas.replay(LINE)
    Pen(canvas).stroke((20, 40))
    assert not canvas.replaying
    assert len(canvas.ink()) == 1


def test_a_draft_survives_without_the_canvas_ever_closing(canvas, qtbot, tmp_path):
    path = tmp_path / "draft.npz"
    canvas.keep_draft(path)
    write(canvas, WORD)
    qtbot.waitUntil(path.exists)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0

    restored = Canvas()
    qtbot.addWidget(restored)
    restored.show()
    restored.keep_draft(path)
    np.testing.assert_array_equal(restored.ink().xy, canvas.ink().xy)
    assert restored.provenance() == canvas.provenance()
    restored.undo()
    Pen(restored).stroke((20, 40), (30, 50))
    assert restored.ink().stroke_count == WORD.stroke_count
    assert (np.diff(restored.ink().time_ms) >= 0).all()
    restored.clear()
    qtbot.waitUntil(lambda: not path.exists())


def test_a_damaged_draft_is_an_empty_canvas(canvas, tmp_path):
    path = tmp_path / "draft.npz"
    save_draft(path, WORD, {})
    path.write_bytes(path.read_bytes()[:500])
    canvas.keep_draft(path)
    assert len(canvas.ink()) == 0


def test_a_scan_keeps_its_pages_regions_and_turns_in_a_draft(tmp_path):
    pages = tuple(np.full((4, 5), shade, np.uint8) for shade in range(12))
    chosen = Scan(pages, (Box(1, 0, 0, 3, 2),), (), (None, 0, 3))
    save_draft(tmp_path / "scan.npz", chosen, {"file": "a.pdf"})
    scan, notes = load_draft(tmp_path / "scan.npz")
    assert [page[0, 0] for page in scan.pages] == list(range(12))
    assert (scan.choices, notes) == (chosen.choices, {"file": "a.pdf"})
