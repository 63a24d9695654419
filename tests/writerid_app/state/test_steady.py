from dataclasses import replace

from core.identity.verdict import Candidate, Verdict
from writerid_app.state.view_state import HOLD_S, SteadyVerdict, in_their_places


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


def test_a_name_is_on_trial_until_it_is_shown():
    steady, trials = SteadyVerdict(), []
    for step, writer in enumerate([None, *"AAAAA", None]):
        steady.offer(verdict(writer), now_s=step * HOLD_S / 3.5)
        trials.append(steady.on_trial)
    assert trials == [False, True, True, True, True, False, False]


def test_at_rest_the_last_word_is_shown():
    shown_through("AB", steady := SteadyVerdict())
    steady.rest()
    assert steady.shown.writer == "B"


def test_only_a_change_of_headline_is_news_and_a_moment_of_scribble_is_none():
    steady, undecided = SteadyVerdict(), verdict(None)
    assert steady.offer(replace(undecided, candidates=()), now_s=0)
    assert steady.offer(undecided, now_s=0.1)
    assert not steady.offer(replace(undecided, words=6), now_s=0.2)
    assert not steady.offer(replace(undecided, candidates=(), scribble=True), now_s=0.3)
    assert steady.shown.words == 6
    assert not steady.offer(verdict("A"), now_s=0.4)
    assert steady.offer(verdict("A"), now_s=0.5 + HOLD_S)


def test_names_keep_their_places_until_that_would_mislead():
    def places(listed, **chances):
        found = in_their_places(listed, [Candidate(*each) for each in chances.items()])
        return [(each.writer, each.probability) for each in found]

    assert places("ABC", A=0.9, C=0.03, B=0.02) == [("A", 0.9), ("B", 0.02), ("C", 0.03)]
    assert places("AB", B=0.6, A=0.3) == [("B", 0.6), ("A", 0.3)]
    assert places("AB", A=0.9, C=0.001) == [("A", 0.9), ("B", 0)]
    assert places("AB", A=0.9, C=0.02) == [("A", 0.9), ("C", 0.02)]  # B's figure is not known


def test_the_figures_under_keep_writing_do_not_wait_for_the_name():
    steady = SteadyVerdict()
    steady.offer(replace(verdict(None), more_will_help=True), now_s=0)
    assert not steady.offer(verdict("B"), now_s=0.1)
    assert (steady.shown.writer, steady.shown.candidates) == (None, verdict("B").candidates)
