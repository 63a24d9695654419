import base64
import re
from dataclasses import replace
from html import escape
from io import BytesIO

import pytest
from PIL import Image

from core.analysis.compare import compare
from core.analysis.inputs import Input
from core.report.reports import comparison_report, identification_report
from core.scan.scan import Box
from tests.pages import HOSTILE, given, lines, mixed
from tests.writerid_app.engine_jobs import scanned


def checked(page):
    """The page's pictures, once it is known to be self-contained and to carry its warning."""
    assert "not validated for forensic casework" in page and "Equal error rate" in page
    assert "<img src=x" not in page and "<script" not in page and "href" not in page
    sources = re.findall(r'<img src="([^"]*)"', page)
    assert all(source.startswith("data:image/") for source in sources)
    return [Image.open(BytesIO(base64.b64decode(source.split(",")[1]))) for source in sources]


@pytest.mark.parametrize("medium", [lambda ink: ink, scanned], ids=["ink", "scan"])
def test_an_identification_shows_its_evidence_and_names_stay_text(stocked_engine, medium):
    page = identification_report(stocked_engine, Input(HOSTILE, medium(lines(2, 4, 3)), "ab" * 32))
    pictures = checked(page)
    assert f"Identified as <bdi>{escape(HOSTILE).replace('&quot;', '&#34;')}" in page
    assert "ab" * 32 in page and stocked_engine.runner("cnn").model.fingerprint in page
    assert len(pictures) == 13
    assert all(picture.convert("L").getextrema()[0] < 200 for picture in pictures)


def test_a_mixed_page_is_reported_hand_by_hand(stocked_engine):
    page = identification_report(stocked_engine, given(mixed(0, 1).sample, "bad\udcffname"))
    assert len(checked(page)) == 1
    assert "Several writers" in page and f"strokes 1–{lines(0).stroke_count};" in page
    assert b"bad?name" in page.encode()


def test_a_comparison_lists_regions_and_masks(stocked_engine):
    boxes = {"regions": (Box(0, 5, 6, 900, 380),), "masks": (Box(0, 10, 20, 30, 40),)}
    sides = given(replace(scanned(lines(0)), **boxes)), [given(scanned(lines(1)), HOSTILE)]
    comparison = compare(stocked_engine, *sides)
    page = comparison_report(stocked_engine, *sides, comparison)
    assert len(checked(page)) == 3 + 2 * len(comparison.likenesses)
    assert comparison.headline in page and f"{comparison.log10_ratio:+.2f}" in page
    assert "x 5 to 900, y 6 to 380" in page and "x 10 to 30, y 20 to 40" in page
