from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor

from core.gallery.entries import Provenance
from core.orientation import Orientation
from tests.junk import drawing, lying, one_below_another
from tests.writerid_app.driving import settle
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app.dialogs.samples import Preview
from writerid_app.enrolment.draft import Piece
from writerid_app.enrolment.pieces import Thumbnail
from writerid_app.theme import colours
from writerid_app.tools.sample_panel import InkView


def test_a_turned_file_is_shown_upright_with_its_drawing_faded_and_kept_as_it_lies(window):
    writing, canvas = one_below_another(query(0)), window.editor.canvas
    page = one_below_another(writing, drawing(0))
    window.editor.open(turned := lying(page, Orientation(1)), file="page.inkml")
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


def test_previews_show_ink_upright_and_do_not_read_it_while_they_paint(qtbot, link, monkeypatch):
    def views_of(ink):
        views = InkView(), Preview(link), Thumbnail(Piece(ink, Provenance(), Path()))
        views[0].show_ink(ink)
        views[1].show_sample(ink)
        for view in views:
            qtbot.addWidget(view)
            view.resize(300, 120)
        return views

    upright, turned = views_of(query(0)), views_of(lying(query(0), Orientation(1)))
    monkeypatch.setattr("core.ink.reader._drawn", None)
    for ours, expected in zip(turned, upright, strict=True):
        assert ours.grab().toImage() == expected.grab().toImage()
