from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.formats import read_sample
from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS, InkLayout
from core.ink.reader import FRAMES, NOT_WRITING, SIZE, InkReader, _way, layout_of
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.orientation import UPRIGHT, Orientation
from core.training.corpus import read_corpus
from tests.benchmarks.consulted_doodles import CONSULTED, drawn_unsteadily
from tests.benchmarks.consulted_things import THINGS
from tests.benchmarks.scribbles import SCRIBBLES, sampled
from tests.junk import drawing, junk, lying, one_below_another, squiggle

LINES = [synthetic_writer(1).write(text) for text in SENTENCES[:3]]
WAYS = [Orientation(turns, mirrored) for turns in (1, 2, 3) for mirrored in (False, True)]


@pytest.mark.parametrize("seed", range(5))
def test_scribbles_lines_and_drawings_are_not_handwriting(seed):
    inks = junk(seed) | {"squiggle": squiggle(seed), "drawing": drawing(seed)}
    assert [name for name, ink in inks.items() if layout_of(ink).fault != NOT_WRITING] == []


@pytest.mark.parametrize("name", ["umbrellas", "snails", "firs", "fish", "hearts"])
def test_a_row_of_small_drawings_is_not_a_script(name):
    rows = [drawn_unsteadily((CONSULTED | THINGS)[name], seed) for seed in range(10)]
    assert sum(layout_of(row).fault == NOT_WRITING for row in rows) >= 9


@pytest.mark.parametrize("rate", range(4))
def test_scribbles_are_refused_at_any_sampling_rate(rate):
    inks = [sampled(kind, seed) for kind in SCRIBBLES.values() for seed in range(rate, 20, 4)]
    assert np.mean([layout_of(ink).fault == NOT_WRITING for ink in inks]) >= 0.9


@pytest.mark.parametrize("number", range(4))
def test_a_name_that_is_written_again_and_again_is_handwriting(number):
    assert layout_of(synthetic_writer(number).write("Anna Anna Anna Anna")) == AS_IT_IS


def test_one_letter_over_and_over_is_refused_as_that():
    assert "one shape over and over" in layout_of(synthetic_writer(0).write("o " * 8)).fault


@pytest.mark.parametrize("number", range(16))
def test_the_synthetic_writers_are_read_as_they_are_at_every_stage(number):
    line = synthetic_writer(number).write(SENTENCES[number])
    assert {layout_of(line[:end]) for end in range(0, len(line), 60)} == {AS_IT_IS}


def test_a_hand_that_loops_one_way_is_handwriting():
    for number in range(6):
        writer = replace(synthetic_writer(number), joins=1.0)
        assert layout_of(writer.write("ladle cell decade")) == AS_IT_IS


def test_coarse_ink_is_handwriting():
    line = LINES[0]
    coarse = replace(line, xy=(line.xy / 2).round())[(np.arange(len(line)) % 5 == 0) | line.start]
    assert layout_of(coarse) == AS_IT_IS


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_turned_ink_is_set_upright_early_and_stays_so(way):
    turned = lying(LINES[0], way)
    ends = range(len(turned) // 2, len(turned), 80)
    assert {layout_of(turned[:end]) for end in ends} == {InkLayout(way)}
    np.testing.assert_array_equal(InkLayout(way).upright(turned).xy, LINES[0].xy)


@pytest.mark.parametrize(("more", "turns"), [(0, 2), (12, 2), (20, 0)])
def test_a_turn_outlasts_its_lead_but_not_its_share(more, turns):
    evidence = np.zeros((2, SIZE + 1))
    evidence[0, [2, FRAMES]], evidence[1, [1, FRAMES]] = 20, more
    assert _way(evidence).orientation == Orientation(turns)


def test_ink_that_may_be_an_unknown_script_from_right_to_left_is_never_flipped():
    mirrored = lying(LINES[0], Orientation(mirrored=True))
    assert layout_of(mirrored) == InkLayout(maybe_mirrored=True)


def test_upright_letters_laid_out_leftward_or_downward_are_not_turned():
    letters = [synthetic_writer(2).write(letter) for letter in "Wepackedfiveboxesofquince"]
    for step in ((-25, 0), (0, 45)):
        strokes = [s + np.multiply(n, step) for n, ink in enumerate(letters) for s in ink.strokes()]
        assert layout_of(Ink.from_strokes(strokes)) == AS_IT_IS


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("way", [UPRIGHT, Orientation(1)], ids=str)
def test_a_drawing_is_left_out_to_the_stroke(place, way):
    parts = [*LINES[:place], drawing(place), *LINES[place:2]]
    page = lying(one_below_another(*parts), way)
    layout, before = layout_of(page), sum(line.stroke_count for line in LINES[:place])
    assert layout.orientation == way
    assert [each.strokes for each in layout.left_out] == [
        (before + 1, before + parts[place].stroke_count)
    ]
    read = sum(len(page[rows]) for rows in layout.passages(layout.upright(page)))
    assert read == LINES[0].point_count + LINES[1].point_count


def test_growing_ink_is_weighed_as_if_it_had_come_at_once():
    page, growing = one_below_another(LINES[0], drawing(0), *LINES[1:]), InkReader()
    for end in [*range(1, len(page), 331), len(page) // 2, len(page)]:
        afresh = InkReader()
        assert growing.layout(page[:end]) == afresh.layout(page[:end])
        np.testing.assert_allclose(growing._last[2], afresh._last[2], atol=0.01)


@given(
    st.lists(
        arrays(
            float,
            st.tuples(st.integers(1, 30), st.just(2)),
            elements=st.floats(-1e9, 1e9),
        ),
        max_size=12,
    )
)
def test_any_ink_has_a_layout(strokes):
    ink = Ink.from_strokes(strokes)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        layout = layout_of(ink)
    out = sum(end - first for first, end in (each.points for each in layout.left_out))
    assert sum(len(ink[rows]) for rows in layout.passages(ink)) + out == len(ink)


def test_real_writing_in_every_script_is_read_as_it_lies(real_data):
    for corpus in sorted((real_data / "ink" / "dev").glob("*.h5")):
        found = [layout_of(item.load()) for item in read_corpus(corpus)[::20]]
        assert not any(each.fault or each.orientation != UPRIGHT for each in found)


def test_the_recorded_cases(real_data):
    def read(name):
        return layout_of(read_sample(real_data / "cases" / name))

    assert {read(f"ink/loopy_hand_{n}.inkml") for n in (1, 2, 3)} == {AS_IT_IS}
    assert {read(f"pairs/squiggle_{side}.inkml").fault for side in "ab"} == {NOT_WRITING}
    assert read("ink/writing_and_drawing.csv").notes == ["Left out as drawing: strokes 113–180."]
