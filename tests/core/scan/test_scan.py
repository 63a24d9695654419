from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from core.gallery.digest import digest_of
from core.orientation import Orientation
from core.scan.scan import Box, Choices, Scan

PAGE = np.arange(12, dtype=np.uint8).reshape(3, 4)


@pytest.mark.parametrize(("turns", "mirrored"), list(product(range(4), (False, True))))
def test_places_go_where_their_pixels_go(turns, mirrored):
    orientation = Orientation(turns, mirrored)
    middles = np.dstack(np.meshgrid(range(4), range(3))) + 0.5
    placed = orientation.points(middles, PAGE.shape)
    x, y = np.moveaxis(placed.astype(int), 2, 0)
    assert np.array_equal(orientation.upright(PAGE)[y, x], PAGE)
    assert np.array_equal(orientation.back(placed, PAGE.shape), middles)
    sloping_line = orientation.back([(0, 5), (90, -45), (95, -36), (5, 14)], PAGE.shape)
    assert Orientation.of(sloping_line) == orientation


def test_only_a_stated_turn_changes_the_digest():
    scan = Scan((PAGE, PAGE), (Box(0, 0, 0, 2, 2),))
    # As 0.1.0 stored it.
    assert (
        digest_of(scan)
        == digest_of(replace(scan, turns=(None, None)))
        == "d2713504bfaaa161067847e6bbfa17ae"
    )
    turned = [scan.turned(page, turns) for page in range(2) for turns in range(4)]
    assert len({digest_of(each) for each in (scan, *turned)}) == 9


@pytest.mark.parametrize("turns", [[4], [-1], [0.5], ["1"], 3])
def test_malformed_turns_are_refused(turns):
    with pytest.raises((TypeError, ValueError)):
        Choices.from_json({"regions": [], "masks": [], "turns": turns})
