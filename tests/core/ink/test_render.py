import numpy as np
import pytest

from core.ink.ink import Ink
from core.ink.render import Pen, draw, lay_out
from core.strips import FINE, STRIP_HEIGHT, UNIT
from tests.corpora import ink_of


def picture_of(ink, **pen):
    trail = lay_out(ink)
    return draw(trail.xy, trail.start, (FINE * STRIP_HEIGHT, int(trail.length * UNIT)), Pen(**pen))


def test_the_size_of_the_writing_does_not_matter():
    ink = ink_of(0, 0)
    assert lay_out(ink.transformed(40 * np.eye(2))).xy == pytest.approx(lay_out(ink).xy, abs=0.02)


def test_lines_are_laid_end_to_end():
    first, second = ink_of(0, 0), ink_of(0, 1)
    below = np.array([0, 1.5 * np.ptp(first.xy[:, 1])])
    both = lay_out(Ink.from_strokes(first.strokes() + [s + below for s in second.strokes()]))
    assert both.length == pytest.approx(lay_out(first).length + lay_out(second).length, rel=0.1)
    assert np.quantile(np.abs(both.xy[:, 1]), 0.9) < 1.5


def test_a_wide_gap_costs_no_pixels():
    strokes = ink_of(0, 0).strokes()
    far = np.array([20 * np.ptp(ink_of(0, 0).xy[:, 0]), 0])
    apart = lay_out(Ink.from_strokes([*strokes[:-1], strokes[-1] + far]))
    assert apart.length < lay_out(ink_of(0, 0)).length + 10


def test_pens_differ_in_width_and_in_flow():
    wide, usual, fading = (picture_of(ink_of(0, 0), **p) for p in ({"width": 4}, {}, {"fade": 0.5}))
    assert wide.sum() > usual.sum() > fading.sum() > 0


@pytest.mark.parametrize("strokes", [[], [[(1, 1)]], [[(0, 0), (9, 0)]], [[(0, 0), (1e9, 1)]]])
def test_ink_with_no_height_has_no_trail(strokes):
    assert lay_out(Ink.from_strokes([np.array(s, float) for s in strokes])) is None
