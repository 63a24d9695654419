"""Everything that reads ink gets the upright writing, without the drawings."""

import json

import numpy as np
import pytest

from core.analysis.parts import who_wrote_what
from core.analysis.shapes import best_shapes
from core.analysis.traits import measure
from core.errors import SampleError
from core.formats import write_ink
from core.ink.layout import MAYBE_MIRRORED, InkLayout
from core.orientation import Orientation
from core.report.pictures import whole
from tests.corpora import writerid
from tests.junk import drawing, lying, one_below_another, squiggle
from tests.pages import NAMES, lines

WRITING = one_below_another(lines(0))
PAGE = one_below_another(WRITING, drawing(0))
LEFT_OUT = f"Left out as drawing: strokes {WRITING.stroke_count + 1}–{PAGE.stroke_count}."


@pytest.mark.parametrize(
    "way", [*map(Orientation, range(4)), Orientation(2, mirrored=True)], ids=str
)
def test_a_page_with_a_drawing_gets_the_writings_verdict_any_way_up(stocked_engine, way):
    plain, found = map(stocked_engine.identify, (WRITING, lying(PAGE, way)))
    assert found.writer == NAMES[0] and found.candidates == plain.candidates
    assert found.detail.endswith(LEFT_OUT) and ("read upright" in found.detail) == bool(way.turns)
    assert not plain.notes


def test_windows_after_a_drawing_keep_their_place_in_the_ink(stocked_engine):
    page = one_below_another(drawing(0), WRITING)
    ours, alone = (stocked_engine.read(ink).windows["bilstm"].spans for ink in (page, WRITING))
    np.testing.assert_array_equal(ours, alone + len(drawing(0)))


def test_a_mirror_is_suggested_when_nobody_is_named(stocked_engine):
    verdict = stocked_engine.identify(lying(lines(7), Orientation(mirrored=True)))
    assert verdict.writer is None and verdict.notes == [MAYBE_MIRRORED]


def test_a_squiggle_is_refused(stocked_engine):
    with pytest.raises(SampleError, match="not handwriting"):
        stocked_engine.read(squiggle(0))


def test_a_hands_strokes_leave_the_drawing_out(stocked_engine):
    page = one_below_another(PAGE, lines(0, 6))
    (hand,) = who_wrote_what(stocked_engine, lying(page, Orientation(1)))
    assert hand.verdict.writer == NAMES[0]
    assert hand.runs == [(1, WRITING.stroke_count), (PAGE.stroke_count + 1, page.stroke_count)]


def test_traits_and_shapes_are_the_upright_writings():
    turned = lying(PAGE, Orientation(2))
    np.testing.assert_allclose(measure(turned), measure(WRITING))
    found = best_shapes(turned, [lying(lines(0, 0, 4), Orientation(3))])
    assert found and all(same.questioned.around.spans.max() < len(WRITING) for same in found)
    np.testing.assert_array_equal(found[0].questioned.sample.xy, PAGE.xy)
    np.testing.assert_array_equal(found[0].known[0].sample.xy, lines(0, 0, 4).xy)


def test_a_report_shows_the_ink_upright_and_says_what_was_done():
    (upright,), (turned,) = (whole(i, (), (300, 300)) for i in (PAGE, lying(PAGE, Orientation(1))))
    assert turned.content == upright.content
    assert [f"{text}." for _, text in turned.legend] == [*InkLayout(Orientation(1)).notes, LEFT_OUT]


def test_inspect_says_how_ink_lies_and_what_is_left_out(tmp_path):
    write_ink(lying(PAGE, Orientation(1)), file := tmp_path / "page.inkml")
    row = json.loads(writerid("inspect", "--json", file).stdout)
    assert (row["turn"], row["mirrored"], row["fault"]) == (270, False, "")
    assert row["left_out"] == [[WRITING.stroke_count + 1, PAGE.stroke_count]]
