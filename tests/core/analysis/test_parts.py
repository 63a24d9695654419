import numpy as np

from core.analysis.parts import who_wrote_what
from core.gallery.entries import Provenance
from tests.pages import NAMES, lines, mixed
from tests.writerid_app.engine_jobs import scanned


def best(hands):
    return [hand.verdict.candidates[0].writer for hand in hands]


def test_one_writer_is_one_hand_however_much_they_write(stocked_engine):
    for writer, count in ((0, 1), (1, 2), (2, 6), (7, 1), (7, 2), (8, 4)):
        ink = lines(writer, 4, count)
        assert not stocked_engine.identify(ink).several_hands
        (hand,) = who_wrote_what(stocked_engine, ink)
        assert hand.runs == [(1, ink.stroke_count)]


def test_a_second_enrolled_writer_stops_anyone_being_named(stocked_engine):
    verdict = stocked_engine.identify(mixed(0, 1).sample)
    assert (verdict.several_hands, verdict.decision, verdict.writer) == (True, "undecided", None)
    assert verdict.reason and verdict.candidates


def test_a_stranger_who_takes_the_pen_is_usually_caught(stocked_engine):
    caught = [stocked_engine.identify(mixed(1, w).sample).several_hands for w in range(4, 9)]
    assert sum(caught) >= 3


def test_ink_is_split_at_the_line_breaks_and_a_writer_can_come_back(stocked_engine):
    page = mixed(0, 1, 0, 2)
    hands = who_wrote_what(stocked_engine, page.sample)
    assert best(hands) == list(NAMES)
    firsts = [hand.stretches.spans[:, 0].tolist() for hand in hands]
    assert firsts == [[0, page.ends[1]], [page.ends[0]], [page.ends[2]]]
    assert sum(np.diff(hand.stretches.spans).sum() + len(hand.runs) for hand in hands) == len(
        page.sample
    )


def test_a_scan_is_split_by_line(stocked_engine):
    hands = who_wrote_what(stocked_engine, scanned(mixed(1, 0, count=3).sample))
    assert best(hands) == [NAMES[1], NAMES[0]]
    assert [hand.runs for hand in hands] == [[(1, 3)], [(4, 6)]]
    assert hands[0].stretches.corners[..., 1].mean() < hands[1].stretches.corners[..., 1].mean()


def test_hands_are_found_with_nobody_enrolled(stocked_engine, tmp_path):
    engine = stocked_engine.on(tmp_path)
    hands = who_wrote_what(engine, mixed(1, 2, count=3).sample)
    assert [hand.title for hand in hands] == ["Hand 1", "Hand 2"]


def test_a_hand_enrolled_only_in_the_other_medium_is_not_called_a_stranger(
    stocked_engine, tmp_path
):
    engine = stocked_engine.on(tmp_path)
    engine.gallery.add("Ink only", [(lines(0, 0, 4), Provenance())])
    (hand,) = who_wrote_what(engine, scanned(lines(0)))
    assert hand.verdict.decision == "undecided"
    assert "enrolled with pen ink" in hand.verdict.reason
