from dataclasses import replace

import numpy as np

from core.identity.enrolment import Doubt, doubts
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.pages import NAMES


def doubted(engine, name, samples):
    return doubts(name, list(map(engine.read, samples)), engine.identifier)


def lines(*writers):
    return [synthetic_writer(writer).write(SENTENCES[9 + n]) for n, writer in enumerate(writers)]


def test_one_person_s_lines_raise_no_doubt(stocked_engine):
    assert doubted(stocked_engine, NAMES[0], lines(0, 0, 0, 0)) == ()
    assert doubted(stocked_engine, "New", lines(5, 5, 5, 5)) == ()


def test_a_stranger_s_lines_are_checked_against_what_the_writer_had_before(stocked_engine):
    check = stocked_engine.check_enrolment(NAMES[0], lines(5, 5, 5, 5))
    assert check.doubts == (Doubt("unlike", ((0, 1, 2, 3),)),)
    assert "samples 1, 2, 3 and 4 is unlike" in check.warnings[0]


def test_hands_are_told_apart_in_any_order(stocked_engine):
    (doubt,) = doubted(stocked_engine, "New", lines(5, 6, 6, 5, 6, 5))
    assert doubt == Doubt("hands", ((0, 3, 5), (1, 2, 4)))
    assert "one in samples 1, 4 and 6; another in samples 2, 3 and 5" in doubt.sentence("New")


def test_two_hands_in_one_sample_are_found_with_the_place(stocked_engine):
    first, second = (synthetic_writer(n).write("\n".join(SENTENCES[9:12])) for n in (5, 6))
    page = Ink.from_strokes(first.strokes() + [np.add(s, (0, 260)) for s in second.strokes()])
    (doubt,) = doubted(stocked_engine, "New", [page])
    word = int(doubt.detail.split()[-1].rstrip("."))
    assert doubt.kind == "mixed" and abs(word - stocked_engine.measure([first])) < 4


def test_a_scorer_s_offset_holds_whichever_runners_are_asked(stocked_engine):
    scorer = stocked_engine.identifier("ink").scorer
    windows = stocked_engine.read(lines(0)[0]).windows
    for asked in (windows, {"bilstm": windows["bilstm"]}):
        lowered = replace(scorer, offset=-2.0).ratios(asked)
        np.testing.assert_allclose(lowered, scorer.ratios(asked) - 2, atol=1e-4)
