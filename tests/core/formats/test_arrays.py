import numpy as np
import pytest

from core.errors import SampleError
from core.formats import Hints
from core.formats.arrays import as_sample, each_of
from core.gallery.digest import digest_of
from tests.corpora import ink_of, scan_of
from tests.pages import saved

INK = ink_of(0, 0)
STROKES = INK.strokes()
GAP = np.full((1, 2), np.nan)
GREY = scan_of(0, 0).pages[0]


@pytest.mark.parametrize(
    "points",
    [
        STROKES,
        [stroke.tolist() for stroke in STROKES],
        np.concatenate([part for stroke in STROKES for part in (stroke, GAP)]),
        np.concatenate([np.c_[[*s, s[-1] + 1], [1] * len(s) + [0]] for s in STROKES]),
    ],
    ids=["strokes", "lists", "gaps", "pen column"],
)
def test_points_give_the_ink_that_they_came_from(points):
    assert digest_of(as_sample(points)) == digest_of(INK)


def test_other_columns_must_be_named():
    numbers = np.repeat(np.arange(len(STROKES)), list(map(len, STROKES)))
    points = np.c_[numbers, np.concatenate(STROKES), 8 * np.arange(len(numbers))]
    with pytest.raises(SampleError, match="columns="):
        as_sample(points)
    ink = as_sample(points, Hints(columns=("stroke", "x", "y", "time"), time_unit="ms"))
    assert digest_of(ink) == digest_of(INK) and ink.time_ms[1] - ink.time_ms[0] == 8


def test_points_whose_lifts_are_not_marked_are_not_taken_for_one_stroke():
    with pytest.raises(SampleError, match="lifts"):
        as_sample(np.concatenate(STROKES))


@pytest.mark.parametrize(
    "pixels",
    [
        GREY,
        GREY[..., None],
        GREY / 255,
        GREY.astype(np.int64),
        GREY.astype(np.uint16) * 257,
        np.dstack([GREY] * 3) / 255,
        np.dstack([GREY * 0] * 3 + [255 - GREY]),
    ],
    ids=["grey", "one band", "0 to 1", "int64", "16 bits", "RGB", "transparent paper"],
)
def test_pixels_of_any_depth_give_the_same_page(pixels):
    (page,) = as_sample(pixels).pages
    assert np.array_equal(page, GREY)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "not NoneType"),
        ([], "Each stroke"),
        ([[[0, 1], [2]]], "one length"),
        (np.array(["a"]), "numbers"),
        (np.zeros(30), "neither"),
        (np.zeros((3, 40, 40)), "neither"),
        (np.zeros((0, 2)), "no points"),
        (np.array([[0, 1], [np.inf, 2]]), "x of point 2 is infinite"),
        (np.full((40, 40), np.nan), "NaN"),
        (np.full((40, 40), -1.0), "negative"),
        ("gone.png", "gone.png: The file cannot be read"),
    ],
)
def test_what_is_not_writing_gets_a_message(given, cause):
    with pytest.raises(SampleError, match=cause):
        as_sample(given)


def test_a_folder_stands_for_its_samples(tmp_path):
    paths = [saved(INK, tmp_path / name) for name in "ab"]
    assert each_of(str(tmp_path)) == each_of(paths) == paths
    assert each_of(INK) == [INK] and len(each_of(GREY)) == 1
    assert digest_of(as_sample(str(paths[0]))) == digest_of(as_sample(paths[0]))
