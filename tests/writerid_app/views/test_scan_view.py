import numpy as np
import pytest
from PySide6.QtCore import QPointF

from core.engine import Engine
from core.scan.scan import Scan
from tests.writerid_app.driving import choose, click, drag, hover, settle
from tests.writerid_app.engine_jobs import NAMES, query, scanned
from writerid_app.link import why
from writerid_app.state.view_state import heat_map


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
    weights = ask(why.weigh, scanning.editor.sample(), NAMES[1])["cnn"]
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
    weights = ask(why.weigh, scanning.editor.sample(), NAMES[1])["cnn"]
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
    assert window.verdict_view.detail.text()
