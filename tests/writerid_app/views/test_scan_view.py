import numpy as np
import pytest
from PIL import ImageQt
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from core.engine import Engine
from core.errors import SCAN_ADVICE
from core.orientation import Orientation
from core.scan.overlay import Overlay
from core.scan.scan import Scan
from core.windows import Windows
from tests.writerid_app.driving import choose, click, drag, hover, settle
from tests.writerid_app.engine_jobs import NAMES, query, scanned
from writerid_app.link import why
from writerid_app.state.view_state import heat_map
from writerid_app.widgets.page_view import PageView
from writerid_app.widgets.pictures import image_of, paint_sample


@pytest.fixture
def scanning(window):
    window.editor.open(scanned(query(1, lines=3)))
    settle(window)
    return window


def centres(window):
    return window.controller.state.whole.evidence.windows.corners.mean(axis=1)


def test_the_heat_map_and_histograms_hold_the_engines_numbers(scanning, ask):
    found, view = ask(Engine.examine, scanning.editor.sample()), scanning.editor.scan_view
    assert found.verdict.candidates[0].writer == NAMES[1]
    weighed = scanning.controller.state.weighed
    evidence, heat = found.evidence["cnn"], heat_map(weighed, 0)
    state = scanning.controller.state
    weights = ask(why.weigh, state.sample, state.examination.verdict, NAMES[1])["cnn"]
    np.testing.assert_allclose(weighed.log_odds, weights.log_odds, atol=1e-3)
    assert (view.page.heat.height(), view.page.heat.width()) == heat.shape
    scale = heat.shape[1] / scanning.editor.sample().pages[0].shape[1]
    corners = np.rint(evidence.windows.corners * scale)
    x, y = corners[len(corners) // 2].mean(axis=0).astype(int)
    over = ((corners.min(axis=1) <= (x, y)) & (corners.max(axis=1) > (x, y))).all(axis=1)
    assert heat[y, x] == pytest.approx(weighed.strength[over].mean(), abs=0.02)
    assert view.page.heat.pixelColor(x, y).alpha() > 0 == view.page.heat.pixelColor(0, 0).alpha()
    average = scanning.analysis_view.panes["sampling"].posterior.average.opts["height"]
    np.testing.assert_allclose(average[:-1], found.sampled["cnn"].average(), atol=1e-4)


def test_the_most_telling_patches_are_outlined_and_can_be_pointed_at(scanning, ask):
    state = scanning.controller.state
    weights = ask(why.weigh, state.sample, state.examination.verdict, NAMES[1])["cnn"]
    choose(scanning, "View", "Most telling")
    settle(scanning)
    page, best = scanning.editor.scan_view.page, weights.windows[weights.telling()]
    outlined, _, numbers = zip(*page.outlines[::-1], strict=True)
    np.testing.assert_allclose(outlined, best.corners)
    assert numbers[:3] == ("1", "2", "3")
    hover(page, page.to_screen.map(QPointF(*best.corners[2].mean(axis=0))))
    table = scanning.analysis_view.panes["telling"].table
    assert (table.marked, len(table.found)) == ([2], len(best))


def test_only_what_is_selected_and_not_masked_is_read(scanning):
    view, (height, width) = scanning.editor.scan_view, scanning.editor.sample().pages[0].shape
    everything = len(centres(scanning))

    def box(tool, *corners):
        click(tool)
        drag(view.page, *(view.page.to_screen.map(QPointF(*each)) for each in corners))
        settle(scanning)

    box(view.region_button, (0, 0), (width, 0.64 * height))
    assert centres(scanning)[:, 1].max() < 0.64 * height
    box(view.mask_button, (0, 0), (width, 0.36 * height))
    assert centres(scanning)[:, 1].min() > 0.36 * height
    choose(scanning, "Edit", "Undo")
    assert (len(view.scan().regions), view.scan().masks) == (1, ())
    click(view.reset_button)
    settle(scanning)
    assert len(centres(scanning)) == everything


def test_a_box_goes_on_the_page_that_is_showing(window):
    view = window.editor.scan_view
    window.editor.open(Scan(scanned(query(0)).pages * 2))
    view.number.setValue(2)
    click(view.mask_button)
    middle = QPointF(view.page.rect().center())
    drag(view.page, middle, middle + QPointF(30, 30))
    assert [box.page for box in window.editor.sample().masks] == [1]


def test_a_blank_page_is_refused_with_the_reason(window):
    window.editor.open(Scan((np.full((300, 400), 255, np.uint8),)))
    settle(window)
    assert window.verdict_view.headline.text() == "Cannot read this"
    assert SCAN_ADVICE in window.verdict_view.detail.text()
    assert "Nothing" in window.editor.scan_view.reading.text()


def test_rotate_brings_a_page_upright_and_boxes_land_on_its_pixels(scanning):
    view, (upright,) = scanning.editor.scan_view, scanning.editor.sample().pages
    on_screen = [view.page.to_screen.map(QPointF(*each)).toTuple() for each in centres(scanning)]
    scanning.editor.open(Scan((np.rot90(upright),), turns=(1,)))  # stated wrongly
    for _ in range(2):
        click(view.rotate_button)
    settle(scanning)
    assert view.scan().turns == (3,) and "90°" in view.reading.text() and len(view.page.lines) == 3
    assert scanning.controller.verdict.candidates[0].writer == NAMES[1]
    turned = [view.page.to_screen.map(QPointF(*each)).toTuple() for each in centres(scanning)]
    np.testing.assert_allclose(turned, on_screen, atol=15)

    click(view.fit_button)
    click(view.mask_button)
    sheet = view.page.to_screen.mapRect(QRectF(0, 0, *upright.shape))
    drag(view.page, sheet.topLeft(), sheet.topRight() + QPointF(0, 0.36 * sheet.height()))
    settle(scanning)
    hidden = np.rot90(view.scan().wanted(0), 3) == 0
    rows = np.flatnonzero(hidden[:, hidden.shape[1] // 2]) / len(upright)
    assert rows[[0, -1]] == pytest.approx([0, 0.36], abs=0.01) and len(view.page.lines) == 2

    view.overlay_box.toggle()
    assert not view.page.lines
    for _ in range(2):
        choose(scanning, "Edit", "Undo")
    assert view.scan().choices == ((), (), (0,)) and view.page.orientation == Orientation(0)
    click(view.reset_button)
    assert not any(view.scan().choices)


@pytest.mark.parametrize(
    "way", [Orientation(1), Orientation(2), Orientation(3, mirrored=True)], ids=str
)
def test_a_turned_page_and_its_patches_are_painted_as_the_upright_ones_are(qtbot, way):
    upright = np.full((120, 200), 255, np.uint8)
    upright[20:40, 20:60] = 0
    printed = np.zeros((12, 20), bool)
    printed[8:, 10:] = True
    corners = np.array([(10, 10), (110, 10), (110, 70), (10, 70)], np.float32)

    def painted(orientation):
        lying, grid = (
            np.rot90(each[:, ::-1] if orientation.mirrored else each, -orientation.turns)
            for each in (upright, printed)
        )
        line = orientation.back(corners, lying.shape)
        qtbot.addWidget(view := PageView())
        view.resize(416, 256)
        view.set_image(image_of(lying), orientation)
        view.set_overlay(Overlay(0, orientation, False, [line], {"print": grid}))
        view.outlines = [(line, QColor("red"))]
        view.frame()
        window = Windows.on_ink(np.empty((1, 0)), np.ones(1), np.zeros((1, 2), int))
        window.corners[0] = line
        patch = QImage(106, 66, QImage.Format.Format_RGB32)
        patch.fill(0)
        with QPainter(patch) as painter:
            paint_sample(painter, Scan((lying,)), QRectF(patch.rect()), window=window)
        return [np.array(ImageQt.fromqimage(each), int) for each in (view.grab().toImage(), patch)]

    expected = painted(Orientation())
    red, green, blue = expected[0][208, 308, :3]
    assert green < red < blue  # the print's violet
    for turned, plain in zip(painted(way), expected, strict=True):
        assert np.abs(turned - plain).mean() < 0.5
