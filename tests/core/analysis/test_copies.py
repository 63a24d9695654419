from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from core.analysis.copies import copies_among
from core.formats import read_sample
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.orientation import Orientation
from core.scan.scan import Box, Scan
from tests.pages import lines
from tests.writerid_app.engine_jobs import scanned


def copies(engine, sample, *others):
    ours, *theirs = ((each, engine.read(each)) for each in (sample, *others))
    return copies_among(ours, theirs)


def written_again(seed):
    """The text of `lines(0, 0, 4)`, by its writer on a day when the hand is as unsteady as most."""
    hand = replace(synthetic_writer(0), unsteadiness=0.08)
    return hand.write("\n".join(SENTENCES[:4]), seed=seed)


def test_part_of_the_same_ink_is_found_wherever_and_however_it_lies(stocked_engine):
    whole = lines(0, 0, 4)
    turn = np.array([[np.cos(0.05), -np.sin(0.05)], [np.sin(0.05), np.cos(0.05)]])
    part = whole[len(whole) // 3 : 2 * len(whole) // 3].transformed(37 * turn)
    part = replace(part, xy=np.rint(part.xy + 500))
    assert copies(stocked_engine, part, written_again(1), whole, lines(1, 0, 4)) == [1]
    assert copies(stocked_engine, whole, part, written_again(1)) == [0]


@pytest.mark.parametrize("scale", [1, 0.6, 1.5])
def test_a_crop_is_found_at_any_size_and_the_text_written_again_is_not(stocked_engine, scale):
    whole, again = scanned(lines(0, 0, 4)), scanned(written_again(1))
    height, width = whole.pages[0].shape
    crop = whole.pages[0][height // 2 :, width // 5 :]
    crop = Scan((cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA),))
    assert copies(stocked_engine, crop, again, whole) == [1]
    assert copies(stocked_engine, whole, crop, again, crop) == [0, 2]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_crop_is_found(stocked_engine, turns):
    whole, again = scanned(lines(0, 0, 4)), scanned(written_again(1))
    crop = Scan((np.rot90(whole.pages[0][len(whole.pages[0]) // 2 :], -turns),), turns=(turns,))
    assert copies(stocked_engine, crop, again, whole) == [1]


def test_a_mirrored_copy_is_found(stocked_engine):
    whole = scanned(lines(0, 0, 4))
    reading, flip, shape = (
        stocked_engine.read(whole),
        Orientation(mirrored=True),
        whole.pages[0].shape,
    )
    windows = reading.windows["cnn"]
    flipped = replace(
        reading, windows={"cnn": replace(windows, corners=flip.back(windows.corners, shape))}
    )
    assert copies_among((Scan((flip.upright(whole.pages[0]),)), flipped), [(whole, reading)]) == [0]


def test_two_regions_of_a_page_are_the_same_writing_only_if_they_overlap(stocked_engine):
    page = scanned(lines(0, 0, 4))
    height, width = page.pages[0].shape
    top, bottom, most = (
        replace(page, regions=(Box(0, 0, int(first * height), width, int(last * height)),))
        for first, last in ((0, 0.5), (0.5, 1), (0.25, 1))
    )
    assert copies(stocked_engine, top, bottom, most) == [1]


def test_one_writers_real_copies_of_a_text_are_not_the_same_writing(stocked_engine, real_data):
    files = sorted((real_data / "scans/dev/csafe/w0001").glob("*pLND*"))
    pages = list(map(read_sample, files))
    assert len(pages) == 3
    assert not any(copies(stocked_engine, *pair) for pair in combinations(pages, 2))
    crop = Scan((pages[1].pages[0][200:700:2, ::2].copy(),))
    assert copies(stocked_engine, crop, *pages) == [1]
