import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from core.engine import Engine
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.wording import percent
from tests.junk import junk
from tests.writerid_app import pen
from tests.writerid_app.driving import choose, click, menu_action, offers, pause, settle, wait_until
from tests.writerid_app.engine_jobs import NAMES, query, scanned
from writerid_app import controller as controller_module
from writerid_app.views.verdict import Bar


def bars_of(verdict):
    named = [
        Bar(each.writer, pytest.approx(each.probability, abs=1e-4)) for each in verdict.candidates
    ]
    return [*named, Bar(None, pytest.approx(verdict.unknown_probability, abs=1e-4))]


def test_the_verdict_comes_while_the_pen_moves_and_ends_as_the_engines(window, ask):
    view, headlines = window.verdict_view, []
    window.controller.judged.connect(lambda: headlines.append(view.headline.text()))
    ink = pen.placed(window.canvas, query(1))
    for point in pen.Pen(window.canvas).points(ink):
        if point > len(ink) // 2 and window.canvas.writing and not view.candidates.bars:
            wait_until(lambda: view.candidates.bars)
    settle(window)
    assert window.canvas.ink().point_count == ink.point_count
    assert view.headline.text() == NAMES[1]
    assert set(headlines) & set(NAMES) == {NAMES[1]}
    assert view.candidates.bars == bars_of(ask(Engine.identify, window.editor.sample()))


def test_a_moving_pen_gets_the_engines_verdict_and_only_the_evidence_on_show(
    window, ask, monkeypatch
):
    monkeypatch.setattr(controller_module, "EVIDENCE_S", np.inf)
    controller, bars = window.controller, window.verdict_view.candidates
    state = controller.state
    controller._resting.setInterval(600_000)
    choose(window, "View", "Traits")
    ink = pen.placed(window.canvas, query(1))
    for point in pen.Pen(window.canvas).points(ink):
        if point in (len(ink) - 90, len(ink) - 30):
            pause(0.05)
            wait_until(lambda: not controller.waiting)
            assert controller._steady.latest == ask(Engine.identify, window.editor.sample())
            first, *_, last = bars_of(controller.verdict)
            assert (bars.bars[0], bars.bars[-1]) == (first, last)
    assert state.examination is None
    choose(window, "View", "Map")
    wait_until(lambda: state.examination)
    assert (list(state.examination.evidence), state.examination.sampled) == (["bilstm"], {})
    choose(window, "View", "Sampling")
    wait_until(lambda: list(state.examination.sampled) == ["bilstm"])
    assert window.analysis_view.runner.isVisible()
    controller._resting.start(0)
    settle(window)
    assert bars.bars == bars_of(ask(Engine.identify, window.editor.sample()))


def test_the_curves_are_the_engines(examined, ask):
    growth, plot = (
        ask(Engine.examine, examined.editor.sample()).growth,
        examined.verdict_view.growth,
    )
    assert plot.isVisible()
    for curve, chances in zip(
        [*plot.curves, plot.unknown], [*growth.probabilities.T, growth.unknown], strict=True
    ):
        np.testing.assert_allclose(curve.getData(), (growth.words, chances), atol=1e-5)


def test_next_person_is_one_key_and_can_be_undone(examined):
    wait_until(examined.isActiveWindow)
    QTest.keyClick(examined.canvas, Qt.Key.Key_Escape)
    assert len(examined.editor.sample()) == 0
    assert examined.verdict_view.headline.text() == "Who is writing?"
    assert not examined.verdict_view.candidates.bars
    assert examined.analysis_view.empty.isVisible()
    choose(examined, "Edit", "Undo")
    settle(examined)
    assert examined.verdict_view.headline.text() == NAMES[0]


def test_undo_is_offered_only_when_there_is_something_to_take_back(window):
    undo = menu_action(window, "Edit", "Undo")
    assert not undo.isEnabled()
    pen.Pen(window.canvas).stroke((20, 20), (40, 40))
    choose(window, "Edit", "Undo")
    assert not undo.isEnabled()


def test_a_late_answer_is_not_shown_to_the_next_person(window):
    window.editor.open(query(1))
    click(window.next_button)
    window.link.request(Engine.device)
    settle(window)
    assert window.verdict_view.headline.text() == "Who is writing?"


def test_a_dot_gets_a_plain_message(window):
    window.editor.open(Ink.from_strokes([np.zeros((1, 2))]))
    settle(window)
    assert window.verdict_view.headline.text() == "Keep writing"
    assert window.verdict_view.detail.text()


def test_a_scribble_is_ranked_against_nobody_and_cannot_be_enrolled(window):
    view = window.verdict_view
    window.editor.open(junk(0)["spiral"], file="spiral.inkml")
    settle(window)
    assert view.headline.text() == "Cannot tell" and "not handwriting" in view.detail.text()
    assert not view.candidates.bars and window.analysis_view.empty.isVisible()
    assert not any(label.text() for label in view.opinions.labels.values())
    assert not offers(window) and not menu_action(window, "Gallery", "Start a new").isEnabled()


def test_the_last_bar_allows_for_writers_who_enrolled_in_the_other_medium(examined):
    assert examined.verdict_view.candidates.nobody == "Somebody not enrolled"
    examined.editor.open(scanned(query(2)))
    settle(examined)
    assert "Somebody not enrolled by scan" in examined.verdict_view.candidates.accessibleName()


def test_an_empty_gallery_gets_a_plain_message_and_the_writing_can_start_a_writer(open_window):
    window = open_window()
    window.editor.open(query(0))
    settle(window)
    assert window.verdict_view.headline.text() == "Nobody enrolled yet"
    assert offers(window) == ["Enrol them…"]
    assert not menu_action(window, "Gallery", "Add this").isEnabled()


def test_two_hands_on_a_page_are_not_named_or_offered_for_enrolment(window, ask):
    first, second = (synthetic_writer(n).write("\n".join(SENTENCES[4:8])) for n in (0, 1))
    window.editor.open(
        Ink.from_strokes(first.strokes() + [np.add(s, (0, 340)) for s in second.strokes()])
    )
    settle(window)
    assert ask(Engine.identify, window.editor.sample()).several_hands
    assert window.verdict_view.headline.text() == "Several writers"
    assert not offers(window) and not menu_action(window, "Gallery", "Add this").isEnabled()
    assert not window.verdict_view.candidates.bars
    assert not any(label.text() for label in window.verdict_view.opinions.labels.values())


def test_each_runner_has_its_say_and_either_can_decide_alone(examined, ask):
    opinions = examined.verdict_view.opinions
    for runner, opinion in ask(Engine.identify, examined.editor.sample()).opinions.items():
        best = max(opinion.candidates[0].probability, opinion.unknown_probability)
        assert opinions.labels[runner].text().endswith(percent(best))
    assert set(ask(Engine.identify, examined.editor.sample()).opinions) | {
        runner for runner, label in opinions.labels.items() if label.text() == "not needed"
    } == {"bilstm", "cnn"}
    for box, runners in (("cnn", "bilstm"), ("bilstm", "cnn"), ("bilstm", "both")):
        click(opinions.boxes[box], QPointF(6, opinions.boxes[box].height() / 2))
        settle(examined)
        assert examined.link.options.runners == runners
        verdict = ask(Engine.identify, examined.editor.sample())
        assert examined.verdict_view.candidates.bars == bars_of(verdict)
        ticked = {runner for runner, each in opinions.boxes.items() if each.isChecked()}
        assert ticked == ({"bilstm", "cnn"} if runners == "both" else set(verdict.opinions))


def test_strictness_reaches_the_engine_and_is_on_show(examined, ask):
    entry = "Decide", "Strictness", "Aim to name at most 1 stranger in 1,000"
    choose(examined, *entry)
    settle(examined)
    assert ask(getattr, "options").false_naming_rate == 0.001
    assert menu_action(examined, *entry).isChecked()
    assert "0.1%" in examined.status.engine.text()
    assert (
        examined.controller.verdict.decision
        == ask(Engine.identify, examined.editor.sample()).decision
    )
