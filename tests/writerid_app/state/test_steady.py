from core.identity.verdict import Candidate, Verdict
from writerid_app.state.view_state import HOLD_S, SteadyVerdict


def verdict(writer):
    return Verdict("identified" if writer else "undecided", (Candidate(writer or "A", 0.9),), 0, 5)


def shown_through(writers, steady=None):
    steady, shown = steady or SteadyVerdict(), []
    for step, writer in enumerate(writers):
        steady.offer(verdict(writer), now_s=step * HOLD_S / 3.5)
        shown.append(steady.shown.writer)
    return shown


def test_a_wavering_engine_does_not_make_the_name_flicker():
    assert set(shown_through(["A", "B", "A", None, "A", "B", "B", "A"])) == {"A"}


def test_a_name_that_stands_is_shown():
    assert shown_through([None, *"AAAAA"]) == [None] * 5 + ["A"]


def test_a_name_that_the_engine_has_dropped_goes_however_it_wavers():
    assert shown_through(["A", *"BCBCBCBC"])[-1] is None
    assert shown_through(["A", *["B", None] * 4])[-1] is None


def test_at_rest_the_last_word_is_shown():
    shown_through("AB", steady := SteadyVerdict())
    steady.rest()
    assert steady.shown.writer == "B"
