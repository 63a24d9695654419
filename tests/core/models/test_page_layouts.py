"""Pages that lie any way up, or hold more than handwriting."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from core.errors import SCAN_ADVICE, SampleError
from core.ink.synthetic import SENTENCES
from core.models.page_reader import find_lines, layouts_of
from core.orientation import Orientation
from core.scan.layout import LeftOut
from core.scan.scan import Box, Scan
from tests.drawings import drawings, on_paper, spirograph
from tests.junk import junk
from tests.scanned import BORDER, PITCH, on_desk, page_of, ruled, scaled, shadowed, write_on

LIES = [Orientation(turns, mirrored) for turns in range(4) for mirrored in (False, True)]


def layout_of(page, **choices):
    (layout,) = layouts_of(Scan((np.ascontiguousarray(page),), **choices))
    return layout


def rows_of(layout):
    return [round((line.middle[:, 1].mean() - BORDER) / PITCH) for line in layout.lines]


def left_out_at(layout, page, x, y):
    kinds = cv2.resize(layout.left_out, page.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return set(np.unique(kinds[y - 10 : y + 10, x - 10 : x + 10])) - {0}


def printed_on(page, texts, left=BORDER, top=BORDER):
    """In Pillow's own font, which the reader was not trained on."""
    picture, font = Image.fromarray(page), ImageFont.load_default(32)
    for row, text in enumerate(texts):
        ImageDraw.Draw(picture).text((left, top + row * PITCH), text, 20, font, "lm")
    return np.asarray(picture)


def print_page():
    return printed_on(np.full((440, 900), 250, np.uint8), SENTENCES[:4])


def leaning(page, back):
    shear = np.array([[1, back, -back * len(page) / 2], [0, 1, 0]])
    return cv2.warpAffine(page, shear, page.shape[::-1], borderValue=250)


def alike(first, second):
    """The least correlation between the strips of two readings."""
    soft = [
        [
            cv2.blur(cv2.resize(line.fine, (500, 32), interpolation=3), (3, 3)).ravel()
            for line in two
        ]
        for two in zip(first.lines, second.lines, strict=True)
    ]
    return min(np.corrcoef(pair)[0, 1] for pair in soft)


@pytest.mark.parametrize("lie", LIES, ids=str)
def test_a_page_is_read_the_same_however_it_lies(lie):
    page = page_of()
    lying = lie.upright(page)
    plain, found = layout_of(page), layout_of(lying)
    assert np.array_equal(found.orientation.upright(lying), page)
    for upright, line in zip(plain.lines, found.lines, strict=True):
        assert np.array_equal(line.fine, upright.fine)
        tops = lie.points(upright.middle + upright.up, page.shape)
        assert line.middle + line.up == pytest.approx(tops)


@pytest.mark.parametrize("turns", range(4))
def test_so_is_one_line_cut_close(turns):
    layout = layout_of(np.rot90(page_of(SENTENCES[:1])[60:-60], -turns))
    assert (layout.orientation, len(layout.lines)) == (Orientation(turns), 1)


@pytest.mark.parametrize("lean", [0.2, 0.4, 0.7])
def test_a_hand_that_leans_back_is_not_taken_for_mirrored(lean):
    assert layout_of(leaning(page_of(), lean)).orientation == Orientation()


@pytest.mark.parametrize("writer", range(4))
def test_a_mirrored_page_is_told_without_its_slant(writer):
    page = leaning(page_of(SENTENCES[:6], writer=writer), 0.2)
    assert layout_of(page[:, ::-1]).orientation == Orientation(mirrored=True)


@pytest.mark.parametrize("turns", [1, 3])
def test_writing_that_the_user_turns_on_its_side_is_refused_as_that(turns):
    assert "on its side" in layout_of(page_of(), turns=(turns,)).refusal
    assert "on its side" in layout_of(np.rot90(page_of(), turns), turns=(0,)).refusal
    assert "is print" in layout_of(print_page(), turns=(0,)).refusal


def test_the_users_turn_overrides_the_reader():
    layout = layout_of(page_of(), turns=(2,))
    assert (layout.orientation.turns, rows_of(layout)) == (2, [3, 2, 1, 0])


def test_a_region_too_small_to_tell_lies_as_its_page_does():
    page = np.rot90(page_of())
    word = Box(0, BORDER - 40, len(page) - BORDER - 70, BORDER + 40, len(page) - BORDER + 10)
    layout = layout_of(page, regions=(word,))
    assert (layout.orientation.turns, len(layout.lines)) == (3, 1)


def test_a_page_of_print_is_refused_as_print_unless_it_is_selected():
    page = print_page()
    with pytest.raises(SampleError, match=f"is print. {SCAN_ADVICE}"):
        find_lines(Scan((np.full_like(page, 250), page, np.full_like(page, 250))))
    assert left_out_at(layout_of(page), page, 300, BORDER) == {LeftOut.PRINT}
    assert rows_of(layout_of(page, regions=(Box(0, 0, 140, 900, 300),))) == [1, 2]


def test_a_forms_print_is_left_out():
    bare = np.pad(page_of(), ((0, 160), (300, 0)), constant_values=250)
    form = printed_on(bare, ["Name of applicant:", "Present address:", "Reason:", "Remarks:"], 90)
    form = printed_on(form, SENTENCES[4:6], top=BORDER + 4 * PITCH)
    layout = layout_of(form)
    assert alike(layout, layout_of(bare)) > 0.95
    assert left_out_at(layout, form, 150, BORDER) == {LeftOut.PRINT}
    assert not left_out_at(layout, form, 600, BORDER)
    assert rows_of(layout_of(form, regions=(Box(0, 0, 0, 2000, 2000),))) == [0, 1, 2, 3]


@pytest.mark.parametrize("ink", [(175, 175, 175), (245, 165, 40), (140, 200, 235)])
def test_lines_in_pale_or_coloured_ink_are_read_like_the_rest(ink):
    page = page_of()
    cover = ((250 - page) / 210)[..., None]
    inks = np.where(np.arange(len(page))[:, None, None] > BORDER + 1.5 * PITCH, ink, 40)
    assert alike(layout_of(np.uint8(250 + cover * (inks - 250))), layout_of(page)) > 0.9


def test_columns_are_read_one_after_the_other():
    left, right = (page_of(SENTENCES[:7], writer=writer)[:, 60:-60] for writer in (0, 2))
    layout = layout_of(np.hstack([left, right]))
    assert rows_of(layout) == [*range(7)] * 2
    assert all(line.middle[:, 0].max() < left.shape[1] for line in layout.lines[:7])


def test_words_that_sit_high_or_low_stay_in_their_line_and_strip():
    words = [page_of([text])[:, 85:-85] for text in ("harbour", "lights", "came", "early", "jug")]
    uneven = [np.roll(word, 16 * (-1) ** number, axis=0) for number, word in enumerate(words)]
    (level,), (line,) = (layout_of(np.hstack(parts)).lines for parts in (words, uneven))
    assert line.fine.mean() == pytest.approx(level.fine.mean(), rel=0.15)


def test_what_shows_through_from_the_back_is_left_out():
    page = page_of(SENTENCES[:6])
    back = np.s_[BORDER + 5 * PITCH // 2 :]
    page[back] = 125 + cv2.GaussianBlur(page[back][:, ::-1], (0, 0), 1.2) // 2
    layout = layout_of(page)
    assert (rows_of(layout), layout.orientation.mirrored) == ([0, 1, 2], False)


def test_a_flourish_is_no_line():
    t = np.linspace(0, 1, 50)
    sweep = np.c_[130 * t + 14 * np.sin(9 * t), -50 * t * (1 - t) + 8 * np.cos(9 * t)]
    places = [np.array([200 + 90 * row, BORDER + row * PITCH - 32]) for row in range(4)]
    assert rows_of(layout_of(write_on(page_of(), [sweep + at for at in places]))) == [0, 1, 2, 3]


def test_a_drawing_is_left_out_unless_it_is_selected():
    random, page = np.random.default_rng(0), page_of()
    drawing = scaled(on_paper(spirograph(random), random), 0.7)
    both = np.pad(page, ((0, len(drawing)), (0, 0)), constant_values=250)
    both[len(page) :, : drawing.shape[1]] = drawing
    layout = layout_of(both)
    assert alike(layout, layout_of(page)) > 0.95
    assert set(np.unique(layout.left_out)) == {0, LeftOut.OTHER}
    assert layout_of(both, regions=(Box(0, 0, len(page), 900, len(both)),)).lines


def test_few_drawings_pass_for_writing():
    random = np.random.default_rng(0)
    scribbles = [on_paper(list(ink.strokes()), random) for ink in junk(0).values()]
    pages = [*drawings(0).values(), *scribbles]
    assert sum(bool(layout_of(page).lines) for page in pages) <= len(pages) / 10


def test_dotted_lines_are_taken_out():
    page = page_of()
    dotted = page.copy()
    for x in range(20, page.shape[1] - 20, 8):
        for row in range(4):
            cv2.circle(dotted, (x, BORDER + row * PITCH + 14), 1, 40, -1)
    assert alike(layout_of(dotted), layout_of(page)) > 0.85


@pytest.mark.parametrize(
    "wear",
    [
        lambda page: cv2.GaussianBlur(page, (0, 0), 2),
        lambda page: cv2.erode(page, np.ones((3, 3), np.uint8)),
        lambda page: np.uint8(255) * (page > 180),
    ],
)
def test_ruling_is_taken_out_of_a_poor_copy(wear):
    page = page_of()
    for plain, line in zip(*(layout_of(wear(p)).lines for p in (page, ruled(page))), strict=True):
        assert (line.fine > 100).mean(axis=1).max() < (plain.fine > 100).mean(axis=1).max() + 0.15


def test_mottled_paper_cuts_no_line_short():
    page = page_of()
    blots = scaled(np.random.default_rng(0).random((50, 100), np.float32), 12) > 0.5
    mottled = np.uint8(page * np.where(blots[: len(page), : page.shape[1]], 0.6, 0.75))
    for plain, line in zip(layout_of(page).lines, layout_of(mottled).lines, strict=True):
        assert line.middle[-1, 0] > plain.middle[-1, 0] - 20


def test_a_small_note_on_a_shaded_sheet_on_a_desk_is_found():
    sheet = np.pad(scaled(page_of(), 0.5), ((50, 800), (50, 400)), constant_values=250)
    assert len(layout_of(on_desk(shadowed(sheet))).lines) == 4


def test_a_page_that_is_changed_in_place_is_read_anew():
    page = np.pad(page_of(), 200, constant_values=250)
    assert len(layout_of(page).lines) == 4
    page[: 200 + BORDER + PITCH // 2] = 250
    assert len(layout_of(page).lines) == 3


def test_importing_the_reader_loads_no_slow_library():
    code = "import sys, core.models.page_reader; assert not {'torch', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
