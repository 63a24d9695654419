"""The strip reader overrules a page reader that is made to err."""

import numpy as np
import pytest

from core.ink.synthetic import SENTENCES
from core.models.page_reader import _page_maps, _strip_logits
from core.orientation import Orientation
from core.scan.glance import Lie, Map
from core.scan.layout import LeftOut
from core.scan.page import read_page
from core.scan.scan import Scan
from core.strips import STRIP_HEIGHT
from tests.core.models.test_page_layouts import left_out_at, print_page, printed_on, rows_of
from tests.scanned import BORDER, PITCH, page_of


def read(page, err):
    def network(glance):
        err(maps := _page_maps(glance))
        return maps

    return read_page(Scan((page,)), 0, network, _strip_logits, STRIP_HEIGHT)


def print_for_handwriting(maps):
    maps[Map.HAND] = maps[: Map.RULE].max(axis=0)
    maps[Map.PRINT] = np.minimum(maps[Map.PRINT], 0)


def test_print_that_passes_for_handwriting_is_refused_as_print():
    assert "is print" in read(print_page(), print_for_handwriting).refusal


def test_such_print_is_left_out_beside_handwriting():
    page = np.pad(page_of(SENTENCES[:2]), ((0, 3 * PITCH), (0, 0)), constant_values=250)
    page = printed_on(page, SENTENCES[2:5], top=BORDER + 2 * PITCH)
    layout = read(page, print_for_handwriting)
    assert rows_of(layout) == [0, 1]
    assert left_out_at(layout, page, 300, BORDER + 3 * PITCH) == {LeftOut.PRINT}


def test_handwriting_that_is_doubted_is_read():
    def doubt(maps):
        maps[Map.HAND] = np.minimum(maps[Map.HAND], 0.7)

    assert rows_of(read(page_of(), doubt)) == [0, 1, 2, 3]


@pytest.mark.parametrize("lie", [Lie.MIRRORED, Lie.UPSIDE_DOWN])
def test_an_upright_page_is_not_flipped_on_the_page_readers_word(lie):
    def confuse(maps):
        maps[Map.LIE :] = maps[Map.LIE :][[*(np.arange(4) ^ lie), Lie.SIDEWAYS]]

    assert read(page_of(), confuse).orientation == Orientation()
