import numpy as np
import pytest

from core.ink.figures import KNOTS, PAST, measures_of
from core.ink.frames import Trace
from core.ink.ink import Ink

OPEN, ASYMMETRIC, START_GAP, UNLIKE_RUN = 2, 4, 6, 15  # columns
RING = np.exp(np.linspace(0, 2j * np.pi, KNOTS))
STROKES = np.random.default_rng(0).normal(size=(30, KNOTS, 2)).cumsum(axis=1) @ [1, 1j] / 3


def measures(strokes, unit=1.0):
    return measures_of(np.array(strokes), np.full(len(strokes), unit))


@pytest.mark.parametrize("strokes", [STROKES * 7j + 100, STROKES.conj() * 7])
def test_size_place_turn_and_mirroring_change_nothing(strokes):
    np.testing.assert_allclose(measures(strokes, 7), measures(STROKES), atol=1e-4)


def test_a_stroke_depends_on_the_recent_ones_alone():
    np.testing.assert_allclose(measures(STROKES[24 - PAST : 25])[-1], measures(STROKES)[24], 1e-4)


def test_a_ring_is_closed_and_symmetric():
    ring, *others = measures([RING, *STROKES])[:, [OPEN, ASYMMETRIC]]
    assert (ring < np.min(others, axis=0)).all()


def test_a_stroke_that_starts_on_the_last_is_attached():
    line = np.linspace(1, 3, KNOTS)
    attached, apart = (measures([RING, line + gap])[1, START_GAP] for gap in (0, 1))
    assert attached < -2 < 0 < apart


def test_a_figure_of_several_strokes_is_seen_to_repeat():
    row = np.concatenate([STROKES[:4] + 10 * number for number in range(3)])
    assert measures(row)[8:, UNLIKE_RUN].max() < measures(STROKES)[:, UNLIKE_RUN].min() - 1


def test_a_border_is_seen_to_repeat_within_its_stroke():
    def repeating(path):
        ink = Ink.from_strokes([np.column_stack([path.real, path.imag])])
        return Trace.of(ink.xy, ink.start).measures[-5:, -1].mean()

    turns = np.linspace(0, 60, 600)
    assert repeating(np.exp(1j * turns) + turns / 2) > repeating(STROKES.ravel()) + 1
