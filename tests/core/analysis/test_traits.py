from dataclasses import replace

import numpy as np
import pytest

from core.analysis.traits import TRAITS, Range, measure, ranges
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.scan.scan import Box, Scan
from tests.writerid_app.engine_jobs import scanned

X = 20.0  # the height of a small letter, in the ink's units


def selected(ink):
    """Combs and circles are no handwriting, so the page reader has to be overruled."""
    return replace(scanned(ink), regions=(Box(0, 0, 0, 9999, 9999),), turns=(0,))


BOTH = pytest.mark.parametrize("medium", [lambda ink: ink, selected], ids=["ink", "scan"])


def traits_of(sample):
    return {trait.name: found.middle for trait, found in ranges(measure(sample)).items()}


def path(*corners):
    """Straight from corner to corner, in x-heights with y up."""
    corners = np.array(corners, float)
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))]
    even = np.union1d(along, np.arange(0, along[-1], 0.05))
    return np.column_stack([np.interp(even, along, v) for v in corners.T])


def line_of(word, *, gap=1.5, slant=0.0, words=5):
    """The strokes of one word, repeated."""
    step = np.ptp(np.vstack(word)[:, 0]) + gap
    strokes = [stroke + np.array([n * step, 0]) for n in range(words) for stroke in word]
    return Ink.from_strokes(strokes).transformed(X * np.array([[1, np.tan(slant)], [0, -1]]))


def comb(*, pitch=0.6, joined=(0, 1, 2, 3, 4), tall=1.0):
    """Six downstrokes, of which the first is `tall` and some are joined to the next at the foot."""
    strokes = [path((n * pitch, 1 if n else tall), (n * pitch, 0)) for n in range(6)]
    return strokes + [path((n * pitch, 0), ((n + 1) * pitch, 0)) for n in joined]


@BOTH
@pytest.mark.parametrize("degrees", [-20, 0, 12, 35])
def test_slant_is_the_downstrokes_angle(medium, degrees):
    found = traits_of(medium(line_of(comb(tall=2), slant=np.radians(degrees))))
    assert found["Slant"] == pytest.approx(degrees, abs=2)


@BOTH
@pytest.mark.parametrize(("tall", "pitch", "gap"), [(1.6, 0.45, 1.2), (2.3, 0.8, 2.2)])
def test_proportions_and_spacing_are_in_heights_of_a_small_letter(medium, tall, pitch, gap):
    found = traits_of(medium(line_of(comb(pitch=pitch, tall=tall), gap=gap, slant=0.2)))
    assert found["Tall letters"] == pytest.approx(tall, rel=0.15)
    assert found["Letter width"] == pytest.approx(pitch, rel=0.15)
    assert found["Word spacing"] == pytest.approx(gap, rel=0.18)


@BOTH
@pytest.mark.parametrize("joined", [(0,), (0, 2, 4), (0, 1, 2, 3, 4)])
def test_joining_is_the_share_of_neighbours_that_are_connected(medium, joined):
    found = traits_of(medium(line_of(comb(joined=joined, tall=2), gap=2)))
    assert found["Joining"] == pytest.approx(len(joined) / 5, abs=0.02)


@BOTH
def test_circles_are_round_and_zigzags_are_not(medium):
    turn = np.linspace(0, 2 * np.pi, 60)
    circles = [np.column_stack([np.cos(turn) + 2.5 * n, np.sin(turn) + 1]) / 2 for n in range(4)]
    zigzag = path(*((0.5 * n, n % 2) for n in range(9)))
    assert traits_of(medium(line_of(circles)))["Roundness"] > 0.85
    assert traits_of(medium(line_of([zigzag])))["Roundness"] < 0.3


def timed(*, speed=8.0, lift_ms=100.0):
    ink = line_of(comb(joined=(), tall=2))
    gaps = np.hypot(*np.diff(ink.xy, axis=0, prepend=ink.xy[:1]).T) / X / speed * 1000
    return replace(ink, time_ms=np.cumsum(np.where(ink.start, lift_ms, gaps)))


@pytest.mark.parametrize(("speed", "lift_ms"), [(4, 80), (12, 200)])
def test_speed_and_time_in_the_air_follow_the_clock(speed, lift_ms):
    found = traits_of(timed(speed=speed, lift_ms=lift_ms))
    touching_ms, lifted_ms = 1000 * 35 / speed, 29 * lift_ms  # 35 x-heights in 30 strokes
    assert found["Speed"] == pytest.approx(speed, rel=0.15)
    assert found["Time in the air"] == pytest.approx(lifted_ms / (lifted_ms + touching_ms))


def test_a_pause_for_thought_is_not_time_in_the_air():
    ink = timed()
    paused = replace(ink, time_ms=ink.time_ms + 60_000 * (np.cumsum(ink.start) > 12))
    expected = traits_of(ink)["Time in the air"]
    assert traits_of(paused)["Time in the air"] == pytest.approx(expected, abs=0.02)


def test_pressure_is_the_mean_of_a_pen_that_reports_it():
    ink = timed()
    pressed = replace(ink, channels={"pressure": np.linspace(0.2, 0.6, len(ink))})
    assert traits_of(pressed)["Pressure"] == pytest.approx(0.4)
    assert "Pressure" not in traits_of(replace(ink, channels={"pressure": np.ones(len(ink))}))


def test_what_was_not_recorded_is_not_reported():
    ink = synthetic_writer(0).write(SENTENCES[0])
    names = [trait.name for trait in TRAITS]
    assert list(traits_of(ink)) == names
    assert list(traits_of(scanned(ink))) == names[:6]
    assert list(traits_of(Ink.from_strokes(ink.strokes()))) == names[:6]
    assert "Time in the air" not in traits_of(timed(lift_ms=5))
    assert "Word spacing" not in traits_of(line_of(comb(), words=1))


def test_a_synthetic_hands_slant_and_spacing_are_found_whatever_its_size():
    for number in (1, 2, 3):
        hand = synthetic_writer(number)
        ink = hand.write("\n".join(SENTENCES[:3]))
        found = traits_of(ink)
        assert found["Slant"] == pytest.approx(np.degrees(np.arctan(hand.slant)), abs=10)
        wider = replace(hand, word_gap=hand.word_gap + 1).write("\n".join(SENTENCES[:3]))
        assert traits_of(wider)["Word spacing"] - found["Word spacing"] == pytest.approx(1, abs=0.3)
        assert traits_of(ink.transformed(64 * np.eye(2))) == pytest.approx(found, rel=0.02)


@pytest.mark.parametrize(
    "sample",
    [
        Ink.from_strokes([]),
        Ink.from_strokes([np.zeros((1, 2))]),
        Ink.from_strokes([path((0, 0), (9, 0))]),
        Ink.from_strokes([path((0, 0), (0, 9))]),
        Scan((np.full((200, 300), 255, np.uint8),)),
    ],
)
def test_what_is_not_writing_has_no_traits(sample):
    assert traits_of(sample) == {}


def test_a_range_is_that_of_the_lines_without_the_odd_one_among_many():
    measured = np.full((21, len(TRAITS)), np.nan)
    measured[:4, 0], measured[0, 1], measured[:, 2] = (12, 8, 10, 11), 2, [*range(20), 99]
    found = [(each.low, each.middle, each.high) for each in ranges(measured).values()]
    assert found == [(8, 10.5, 12), (2, 2, 2), (1, 10, 19)]
    assert [TRAITS[0].text(value) for value in (-7.2, 0.2, 12)] == ["7° left", "0°", "12° right"]


def test_an_axis_holds_the_usual_hands_and_all_that_is_shown():
    slant = TRAITS[0]
    assert slant.scale([Range(10, 12, 14), None]) == slant.usual
    assert slant.scale([Range(-50, 0, 5), Range(0, 5, 70)]) == (-50, 70)
