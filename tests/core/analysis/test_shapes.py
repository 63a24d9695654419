from itertools import pairwise

import numpy as np
import pytest

from core.analysis.shapes import best_shapes, same_shapes
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.windows import Windows
from tests.letters import Spelt

MEDIA = pytest.mark.parametrize("medium", ["ink", "scan"])


def window_over(line, word):
    first = line.text.index(word)
    points = np.flatnonzero((line.characters >= first) & (line.characters < first + len(word)))
    return Windows.on_ink(np.zeros((1, 1)), np.ones(1), points[None, [0, -1]])


def test_the_same_word_is_found_in_two_hands_of_other_size_and_slant():
    query = Spelt.of(synthetic_writer(0), "we find a glass door")
    texts = "then quit my work", "every glass is new"
    known = [[Spelt.of(synthetic_writer(n), text) for text in texts] for n in (0, 0)]
    turned = [line.ink.transformed(np.array([[9, -3], [0, 7.0]])) for line in known[1]]
    writers = [[line.ink for line in known[0]], turned]
    (found,) = same_shapes(query.ink, window_over(query, "glass"), writers)
    ours = query.letters(found.questioned.window)
    assert ours
    assert ours <= set("glass")
    for own, match in zip(known, found.known, strict=True):
        assert match.source == 1
        assert own[1].letters(match.window) == ours


@MEDIA
def test_the_best_pairs_share_letters_and_do_not_overlap(medium):
    hand = synthetic_writer(3)
    query = Spelt.of(hand, "\n".join(SENTENCES[6:8]), medium)
    known = [Spelt.of(hand, text, medium) for text in SENTENCES[:4]]
    found = best_shapes(query.sample, [line.sample for line in known], 5)
    matches = [pair.known[0] for pair in found]
    assert len(found) == 5
    assert [m.likeness for m in matches] == sorted((m.likeness for m in matches), reverse=True)
    for pair, match in zip(found, matches, strict=True):
        assert match.sample is known[match.source].sample
        assert query.letters(pair.questioned.window) & known[match.source].letters(match.window)
        assert match.around.spans[0, 0] <= match.window.spans[0, 0] < match.window.spans[0, 1]
    places = sorted((*p.questioned.window.lines, *p.questioned.window.spans[0]) for p in found)
    assert all(a[0] < b[0] or a[2] <= b[1] for a, b in pairwise(places))


@MEDIA
def test_a_window_on_the_second_line_is_matched_where_it_lies(medium):
    line = Spelt.of(synthetic_writer(1), "\n".join(SENTENCES[:2]), medium)
    pairs = best_shapes(line.sample, [line.sample], 40)
    window = max((pair.questioned.around for pair in pairs), key=lambda w: (w.lines, w.spans[0, 0]))
    (found,) = same_shapes(line.sample, window, [[line.sample]])
    assert found.known[0].likeness > 0.95
    assert found.known[0].window.lines == window.lines
    assert line.letters(found.known[0].window) <= line.letters(window)


def test_other_letters_are_not_passed_off_as_a_match():
    hand = synthetic_writer(1)
    query = Spelt.of(hand, "a foggy day")
    writers = [[hand.write("ill will till it")], [], [Ink.from_strokes([np.zeros((1, 2))])]]
    (found,) = same_shapes(query.ink, window_over(query, "oggy"), writers)
    assert found.known == (None, None, None)


def test_writing_too_slight_to_match_keeps_its_window():
    dash = Ink.from_strokes([np.column_stack([np.arange(9.0), np.zeros(9)])])
    window = Windows.on_ink(np.zeros((1, 1)), np.ones(1), np.array([[0, 8]]))
    known = [synthetic_writer(0).write("some words")]
    (found,) = same_shapes(dash, window, [known])
    assert (found.questioned.window.spans.tolist(), found.known) == ([[0, 8]], (None,))
    assert best_shapes(dash, known) == best_shapes(known[0], [dash]) == []


def test_no_piece_runs_on_from_one_line_to_the_next():
    page = Spelt.of(synthetic_writer(1), "we had a\nin all of\nan old owl")
    pairs = best_shapes(page.ink, [page.ink], 40)
    assert len(pairs) >= 3
    for first, last in (pair.questioned.window.spans[0] for pair in pairs):
        characters = page.characters[first : last + 1]
        assert "\n" not in page.text[characters[characters >= 0].min() : characters.max()]
