from dataclasses import replace

import numpy as np
import pytest

from core.ink.ink import Ink
from core.ink.normalise import normalise
from core.ink.render import lay_out
from core.ink.timing import evenly_timed
from tests.corpora import ink_of

TIME = np.arange(600) * 5.0
LOOPS = np.column_stack([TIME / 20 + 9 * np.cos(TIME / 40), 20 * np.sin(TIME / 40)])
START = np.arange(600) == 0


def stalled(seed):
    """The points that are left when the system stalls for 10 to 30 ms now and then."""
    random, kept = np.random.default_rng(seed), np.ones(len(TIME), bool)
    for first in range(10, 580, 20):
        kept[first : first + random.integers(2, 6)] = False
    return kept


@pytest.mark.parametrize("tick_ms", [0.001, 1, 4])
def test_points_that_a_stall_swallowed_are_put_back(tick_ms):
    kept = stalled(0)
    filled, recorded = evenly_timed(LOOPS[kept], START[kept], TIME[kept] // tick_ms * tick_ms)
    assert len(filled) == pytest.approx(len(LOOPS), rel=0.03)
    assert (
        np.hypot(*np.diff(filled, axis=0).T).max() < 1.5 * np.hypot(*np.diff(LOOPS, axis=0).T).max()
    )
    assert np.array_equal(filled[np.diff(recorded, prepend=-1) > 0], LOOPS[kept])


@pytest.mark.parametrize(
    "stamps",
    [TIME // 15.6 * 15.6, TIME + np.random.default_rng(0).uniform(0, 4.9, 600), 0 * TIME, None],
    ids=["in batches", "late", "all the same", "none"],
)
def test_timestamps_that_the_movement_does_not_bear_out_change_nothing(stamps):
    assert np.array_equal(evenly_timed(LOOPS, START, stamps)[0], LOOPS)


def test_a_rest_makes_no_loop():
    stamps = TIME + 500 * (TIME > 1000)
    filled, recorded = evenly_timed(LOOPS, START, stamps)
    assert np.hypot(*(filled[recorded == 200] - LOOPS[200]).T).max() <= 1.01 * np.hypot(
        *(LOOPS[201] - LOOPS[200])
    )


def test_lines_from_right_to_left_are_read_as_the_mirror_image_of_others():
    first, second = ink_of(0, 0), ink_of(0, 1)
    below = np.array([0, 1.2 * np.ptp(first.xy[:, 1])])
    page = Ink.from_strokes(first.strokes() + [stroke + below for stroke in second.strokes()])
    mirrored = replace(page, xy=page.xy * (-1, 1))
    np.testing.assert_allclose(
        normalise(mirrored).moves, normalise(page).moves * (-1, 1, 1), atol=1e-4
    )
    ours, theirs = lay_out(page), lay_out(mirrored)
    np.testing.assert_allclose(theirs.xy, ours.xy * (-1, 1) + (ours.length, 0), atol=1e-3)
