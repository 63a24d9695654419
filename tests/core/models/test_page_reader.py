from functools import partial

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core.errors import SampleError
from core.formats import read_sample
from core.models.page_reader import count_lines, find_lines
from core.scan.scan import Box, Scan
from core.strips import FINE, STRIP_HEIGHT
from tests.scanned import (
    BORDER,
    PAPERS,
    PENS,
    PITCH,
    grainy,
    on_desk,
    page_of,
    ruled,
    scaled,
    shadowed,
    turned,
    write_on,
)

CHANGES = (
    PAPERS
    | PENS
    | {
        "grainy": grainy,
        "turned 20°": partial(turned, degrees=20),
        "ruled in black": partial(ruled, shade=30),
        "ruled and turned": lambda page: turned(ruled(page)),
    }
)
BLANK = np.full((700, 900), 245, np.uint8)
CHARACTERS = {
    "王": [[(2, 2), (8, 1.7)], [(3, 5), (7, 4.8)], [(5, 2), (5, 8.3)], [(1, 8.5), (9, 8.2)]],
    "吕": [
        [(3, 1), (3.2, 4), (7, 3.9), (7.2, 1), (3, 1.1)],
        [(2, 6), (2.3, 9), (8, 8.9), (8.2, 5.8), (2, 6)],
    ],
    "木": [[(1, 3.5), (9, 3.2)], [(5, 1), (5, 9)], [(5, 3.5), (1, 8)], [(5, 3.5), (9, 8)]],
}


def lines_of(*pages, **parts):
    return find_lines(Scan(pages, **parts))


def rows_found(lines):
    return [round((line.middle[:, 1].mean() - BORDER) / PITCH) for line in lines]


def test_lines_come_in_reading_order_with_their_places():
    lines = lines_of(page_of())
    assert rows_found(lines) == [0, 1, 2, 3]
    for line in lines:
        assert len(line.fine) == FINE * STRIP_HEIGHT
        (corners,) = line.corners(np.array([[0, 100]]))
        assert corners[0, 0] == pytest.approx(BORDER, abs=12)
        assert cv2.contourArea(corners, oriented=True) > 0


@pytest.mark.parametrize("change", CHANGES)
def test_the_same_strips_come_from_any_copy_of_a_page(change):
    page = page_of()
    for plain, changed in zip(lines_of(page), lines_of(CHANGES[change](page)), strict=True):
        assert changed.fine.shape[1] == pytest.approx(plain.fine.shape[1], rel=0.15)
        soft = [
            cv2.blur(cv2.resize(line.fine, (400, 32), interpolation=cv2.INTER_AREA), (5, 5)).ravel()
            for line in (plain, changed)
        ]
        assert np.corrcoef(soft)[0, 1] > 0.8


def test_a_dithered_page_is_mended():
    page = page_of()
    dithered = np.asarray(Image.fromarray(np.where(page > 240, 255, 128 + page // 2)).convert("1"))
    for plain, mended in zip(
        lines_of(page), lines_of(255 * dithered.astype(np.uint8)), strict=True
    ):
        assert mended.fine.shape[1] == pytest.approx(plain.fine.shape[1], rel=0.2)
        assert mended.specked
        assert not plain.specked


@pytest.mark.parametrize("text", ["harbour", "The harbour lights came on early"])
@pytest.mark.parametrize("factor", [0.6, 1, 5])
def test_a_word_or_a_line_cut_close_is_one_line(text, factor):
    page = page_of([text])
    x, y, width, height = cv2.boundingRect((page < 200).view(np.uint8))
    assert len(lines_of(scaled(page[y : y + height, x : x + width], factor))) == 1


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize(("side", "width"), [(64, 2), (300, 8), (900, 50)])
def test_one_character_is_one_line(character, side, width):
    strokes = [np.array(stroke) * side / 10 for stroke in CHARACTERS[character]]
    page = write_on(np.full((side, side), 255, np.uint8), strokes, width=width)
    (line,) = lines_of(page)
    assert not line.fine[[0, -1]].any()


def test_a_word_alone_on_a_large_sheet_on_a_desk_is_found():
    (line,) = lines_of(on_desk(np.pad(page_of(["harbour"]), 500, constant_values=250)))
    assert line.middle[0] == pytest.approx((750, 750), abs=15)


@pytest.mark.parametrize(
    "page",
    [
        BLANK,
        0 * BLANK,
        grainy(BLANK),
        shadowed(BLANK),
        ruled(BLANK),
        turned(ruled(BLANK, squared=True)),
        on_desk(BLANK),
        np.random.default_rng(0).integers(0, 256, (400, 600), np.uint8),
        scaled(np.random.default_rng(0).integers(0, 256, (40, 60), np.uint8), 10),
        cv2.circle(BLANK.copy(), (400, 300), 120, 0, -1),
        cv2.line(BLANK.copy(), (100, 100), (300, 250), 0, 3),
    ],
)
def test_a_picture_without_writing_is_refused(page):
    with pytest.raises(SampleError, match="No handwriting was found"):
        lines_of(page)


@given(st.integers(1, 70), st.integers(1, 300), st.integers(0, 12), st.integers(0, 99))
def test_any_small_picture_gives_lines_or_a_reason(height, width, strokes, seed):
    paths = np.random.default_rng(seed).random((strokes, 3, 2)) * (width, height)
    try:
        lines = lines_of(write_on(np.full((height, width), 255, np.uint8), paths))
    except SampleError as error:
        assert str(error).endswith(".")
    else:
        assert all(line.fine.any() and np.isfinite(line.middle).all() for line in lines)


def test_regions_and_masks_choose_what_is_read():
    page = page_of()
    second = Box(0, -20, BORDER + PITCH // 2, 5000, BORDER + 3 * PITCH // 2)
    assert rows_found(lines_of(page, regions=(second, second))) == [1]
    assert rows_found(lines_of(page, masks=(second,))) == [0, 2, 3]
    with pytest.raises(SampleError, match="Nothing is left"):
        lines_of(page, regions=(second,), masks=(second,))


def test_what_is_masked_has_no_effect():
    page, mask = page_of(), Box(0, 200, 60, 500, 220)
    blotted = page.copy()
    blotted[60:220, 200:500] = 0
    for a, b in zip(lines_of(page, masks=(mask,)), lines_of(blotted, masks=(mask,)), strict=True):
        assert np.array_equal(a.fine, b.fine)


def test_blank_and_unchosen_pages_are_passed_over():
    pages = (page_of(["harbour"]), BLANK, page_of(["quince"]))
    assert [line.page for line in lines_of(*pages)] == [0, 2]
    assert [line.page for line in lines_of(*pages, regions=(Box(2, 0, 0, 900, 900),))] == [2]


def test_a_photo_gives_its_lines_and_none_of_the_desk(real_data):
    scan = read_sample(real_data / "photos" / "page01.jpg")
    assert count_lines(scan) == 4
    places = np.concatenate([line.middle for line in find_lines(scan)]) / scan.pages[0].shape[1::-1]
    assert ((places > 0.15) & (places < 0.85)).all()
