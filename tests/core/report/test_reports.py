import base64
import re
from dataclasses import replace
from html import escape
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from core.analysis.case import Case
from core.analysis.compare import compare
from core.analysis.inputs import Input
from core.errors import SampleError
from core.identity.calibration import RATIO_EDGES
from core.identity.scoring import Fusion
from core.orientation import Orientation
from core.report import pictures as drawn
from core.report.reports import case_report, identification_report
from core.scan.overlay import Overlay
from core.scan.scan import Box, Scan
from tests.pages import HOSTILE, NAMES, given, lines, mixed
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
    assert page.count('alt="A few letters"') >= 4 and "Slant" in page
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
    checked(page := case_report(stocked_engine, Case.between(*sides)))
    assert comparison.headline in page and f"{comparison.log10_ratio:+.2f}" in page
    assert "x 5 to 900, y 6 to 380" in page and "x 10 to 30, y 20 to 40" in page


def test_a_case_is_reported_as_the_guideline_asks(stocked_engine, monkeypatch):
    counts = np.zeros((2, len(RATIO_EDGES) - 1), np.float32)
    counts[:, 0], counts[:, -1] = (7, 970), (93, 30)
    monkeypatch.setattr(Fusion, "comparisons_for", lambda fusion, words: counts)
    monkeypatch.setitem(stocked_engine.runner("cnn").model.about, "calibrated_on", {"Mill": 41})
    case = Case("2027/14", "R. Examiner", HOSTILE)
    case.add_questioned([given(lines(0)), given(scanned(lines(1)))])
    case.questioned[0].label = case.questioned[0].note = HOSTILE
    case.add_enrolled(stocked_engine.gallery, NAMES[0])
    case.add_known(case.add_suspect(HOSTILE), [given(lines(1, 0, 4))])
    checked(page := case_report(stocked_engine, case))
    text = " ".join(re.sub("<[^>]*>", " ", page).split())
    for expected in (
        "Case 2027/14 Examiner R. Examiner",
        "An unknown person from the reference population wrote it",
        f"Q2 against {NAMES[0]}",
        "Not compared. Pen ink cannot be compared with a scan.",
        "41 writers of Mill",
        "1,000 to 10,000 Strong support",
        "100 comparisons of one writer and 1,000 of two",
        "pointed to different writers 7.0%",
        "pointed to the same writer 3.0%",
        "Slant",
    ):
        assert expected in text
    assert text.count("Error rates for this amount of writing") == 3
    assert 'alt="A few letters"' in page


def test_an_amount_that_had_no_trials_gets_the_rates_of_all(stocked_engine, monkeypatch):
    monkeypatch.setattr(Fusion, "comparisons_for", lambda fusion, words: 0 * fusion.comparisons)
    page = case_report(stocked_engine, Case.between(given(lines(0)), [given(lines(0, 7))]))
    assert "this amount of writing" not in page and "every amount of writing together" in page
    assert "From 0 comparisons" not in page


def test_a_case_with_nothing_to_compare_says_why(stocked_engine):
    with pytest.raises(SampleError, match="cannot be compared with a scan"):
        case_report(stocked_engine, Case.between(given(lines(0)), [given(scanned(lines(0)))]))


def test_a_turned_page_is_reported_as_the_upright_one_is(stocked_engine):
    upright = scanned(lines(2, 4, 3))
    turned = Scan((np.rot90(upright.pages[0]),), turns=(3,))
    pages = [identification_report(stocked_engine, given(each)) for each in (upright, turned)]
    assert "3 lines read" in pages[0] and "Turned 90° clockwise as stated" in pages[1]
    (whole, letters, *_), (turned_whole, turned_letters, *_) = map(checked, pages)
    assert turned_whole.size == pytest.approx(whole.size, rel=0.05)
    assert turned_letters.size == pytest.approx(letters.size, rel=0.05)


@pytest.mark.parametrize("way", [Orientation(1), Orientation(2, mirrored=True)], ids=str)
def test_what_was_left_out_and_masked_is_drawn_in_its_place(way):
    page, grid = np.full((200, 200), 255, np.uint8), np.zeros((20, 20), bool)
    page[10:30, 10:30], grid[15:, :5] = 0, True
    scan = Scan((page,), masks=(Box(0, 150, 0, 200, 50),))
    picture = drawn.inspected(scan, Overlay(0, way, False, [], {"print": grid}))
    image = Image.open(BytesIO(picture.content))
    ink, printed, masked, paper = (
        image.getpixel(tuple(way.points(place, page.shape) * image.width / 200))
        for place in ((20, 20), (25, 175), (175, 25), (175, 175))
    )
    assert (ink, paper) == ((0, 0, 0), (255, 255, 255))
    assert printed[2] > printed[0] > printed[1] and masked[0] > masked[1] > masked[2]
