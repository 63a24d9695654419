import numpy as np
import pytest

from core.ink.synthetic import SENTENCES, synthetic_writer
from core.ink.synthetic.letters import CHARACTERS


def test_the_same_writer_text_and_seed_give_the_same_ink():
    first, second = (synthetic_writer(3).write("hello there", seed=1) for _ in range(2))
    assert np.array_equal(first.xy, second.xy)


def test_nobody_writes_a_word_the_same_way_twice():
    first, second = (synthetic_writer(3).write("hello", seed=seed) for seed in (1, 2))
    assert not np.allclose(first.xy[:50], second.xy[:50])


@pytest.mark.parametrize("number", [0, 1, 2, 999])
def test_every_character_gives_timed_ink_with_pressure_and_hover(number):
    ink = synthetic_writer(number).write(" ".join(CHARACTERS) + "\n" + " ".join(SENTENCES[:2]))
    pressure = ink.channels["pressure"]
    assert np.isfinite(ink.xy).all()
    assert (np.diff(ink.time_ms) > 0).all()
    assert ((pressure > 0) == ink.down).all() and pressure.max() <= 1
    assert ink.stroke_count > len(CHARACTERS) and not ink.down.all()


def test_a_new_line_starts_below_and_at_the_left():
    one, two = (synthetic_writer(0).write(text) for text in ("men run", "men run\nmen run"))
    assert np.ptp(two.xy[:, 0]) < 1.3 * np.ptp(one.xy[:, 0])
    assert np.ptp(two.xy[:, 1]) > 3 * np.ptp(one.xy[:, 1])


def test_the_pen_slows_down_in_curves():
    stroke = max(synthetic_writer(1).write("language").strokes(), key=len)
    moves = np.diff(stroke, axis=0)
    speed = np.hypot(*moves.T)
    curvature = np.abs(np.gradient(np.unwrap(np.arctan2(*moves.T)))) / speed
    curved = curvature > np.median(curvature)
    assert np.median(speed[curved]) < 0.8 * np.median(speed[~curved])


def test_no_text_gives_no_ink():
    assert len(synthetic_writer(0).write(" ")) == 0


def test_spelling_tells_which_character_each_point_belongs_to():
    hand, text = synthetic_writer(2), "on  a\nhill"
    ink, characters = hand.spell(text)
    np.testing.assert_array_equal(ink.xy, hand.write(text).xy)
    np.testing.assert_array_equal(characters >= 0, ink.down)
    assert np.unique(characters[ink.down]).tolist() == [0, 1, 4, 6, 7, 8, 9]
    middles = np.array([ink.xy[characters == index].mean(axis=0) for index in (0, 1, 4, 6)])
    assert middles[:3, 0].tolist() == sorted(middles[:3, 0])
    assert middles[:, 1].argmax() == 3
