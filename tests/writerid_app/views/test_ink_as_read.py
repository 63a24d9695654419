import numpy as np
from PySide6.QtGui import QColor

from core.ink.layout import InkLayout
from tests.junk import drawing, lying, one_below_another
from tests.writerid_app.driving import settle
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app.theme import colours


def test_a_turned_file_is_shown_upright_with_its_drawing_faded_and_kept_as_it_lies(window):
    writing, canvas = one_below_another(query(0)), window.editor.canvas
    page = one_below_another(writing, drawing(0))
    window.editor.open(turned := lying(page, InkLayout(1)), file="page.inkml")
    settle(window)
    assert window.verdict_view.headline.text() == NAMES[0]
    detail = window.verdict_view.detail.text()
    assert "on its side" in detail and "Left out as drawing" in detail
    np.testing.assert_array_equal(window.editor.sample().xy, turned.xy)

    image, paper = canvas.grab().toImage(), QColor(colours().paper).lightness()

    def contrast(points):
        places = canvas.view.place(points).astype(int).tolist()
        return np.median([abs(image.pixelColor(*place).lightness() - paper) for place in places])

    assert contrast(page.xy[: len(writing)]) > 1.5 * contrast(page.xy[len(writing) :]) > 0
