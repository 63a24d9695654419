from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.ink.ink import Ink
from core.ink.normalise import normalise
from core.ink.passages import passages
from core.ink.synthetic import SENTENCES, synthetic_writer

LINE = synthetic_writer(0).write(SENTENCES[0])
PAGE = synthetic_writer(0).write("\n".join(SENTENCES[:8]))
POINTS = st.tuples(st.integers(-50, 50), st.integers(-50, 50))


@pytest.mark.parametrize("size", [0.01, 0.4, 3, 1000])
def test_size_and_place_make_no_difference(size):
    moved = replace(LINE, xy=LINE.xy * size + 77)
    np.testing.assert_allclose(normalise(moved).moves, normalise(LINE).moves, atol=1e-3)


def test_half_the_rate_gives_about_as_many_steps():
    assert len(normalise(LINE[::2])) == pytest.approx(len(normalise(LINE)), rel=0.1)


def test_hover_is_replaced_by_straight_jumps():
    lift = np.flatnonzero(LINE.start)[3]
    hovering = Ink(
        np.insert(LINE.xy, lift, [[500, -300], [0, 900]], axis=0),
        np.insert(LINE.down, lift, [False, False]),
        np.insert(LINE.start, lift, [False, False]),
    )
    untimed = replace(LINE, time_ms=None)
    np.testing.assert_array_equal(normalise(hovering).moves, normalise(untimed).moves)


def test_every_lift_is_an_imaginary_stroke():
    assert (normalise(LINE).moves[:, 2] == 0).sum() == 2 * (LINE.stroke_count - 1)


@given(st.lists(st.lists(POINTS, min_size=1, max_size=20), max_size=6))
def test_any_ink_gives_finite_steps_and_whole_passages(strokes):
    ink = Ink.from_strokes([np.array(stroke, float) for stroke in strokes])
    assert np.isfinite(normalise(ink).moves).all()
    assert sum(len(ink[rows]) for rows in passages(ink)) == len(ink)


def test_writing_more_leaves_earlier_passages_as_they_were():
    earlier = passages(PAGE[: 2 * len(PAGE) // 3])
    assert len(earlier) > 2
    assert passages(PAGE)[: len(earlier) - 1] == earlier[:-1]
    assert all(PAGE.start[rows.start] for rows in earlier)
