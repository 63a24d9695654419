import numpy as np
import pytest
from PySide6.QtGui import QColor

from core.analysis.traits import TRAITS
from core.engine import Engine
from tests.writerid_app.driving import choose, click, hover, pause, settle, wait_until
from tests.writerid_app.engine_jobs import NAMES, query, scanned
from tests.writerid_app.pen import Pen, placed
from tests.writerid_app.views.endless import ponder
from writerid_app import theme
from writerid_app.link import why
from writerid_app.views.idle_question import IdleQuestion
from writerid_app.widgets.painting import Badge, Tint


def pane(window, name, title):
    choose(window, "View", title)
    settle(window)
    return window.analysis_view.panes[name]


@pytest.fixture
def telling(examined):
    return pane(examined, "telling", "Most telling")


def drawn(window, kind):
    return [each for each in window.canvas._highlights if isinstance(each, kind)]


def spans_of(excerpts):
    return [each and each.window.spans.tolist() for each in excerpts]


def test_all_the_ink_is_tinted_and_the_best_few_are_numbered(examined, telling, ask):
    ink = examined.editor.sample()
    weights = ask(why.weigh, ink, examined.controller.state.examination.verdict, NAMES[0])["bilstm"]
    tints, badges = drawn(examined, Tint), drawn(examined, Badge)[::-1]
    assert [0, *(each.last for each in tints)] == [*(each.first for each in tints), len(ink) - 1]
    assert [[b.first, b.last] for b in badges] == weights.windows.spans[weights.telling()].tolist()
    assert [each.text for each in badges] == [head.badge for head in telling.table.heads]
    assert 3 <= len(badges) <= 6
    assert badges[0].colour.name() == theme.colours().accent
    assert telling.caption.heading.text() == f"What gives {NAMES[0]} away"
    hover(telling.table, telling.table.columns()[1].center())
    assert (drawn(examined, Badge), drawn(examined, Tint)) == ([badges[1]], tints)


def test_each_stands_over_the_letters_of_the_candidate_and_the_runner_up(examined, telling, ask):
    on_show = examined.controller.state.on_show
    names = [each.writer for each in examined.controller.verdict.candidates[:2]]
    expected = ask(why.match, on_show.sample, on_show.evidence.windows, names)
    assert telling.table.names == ["This writing", *names]
    assert [spans_of(each.known) for each in telling.table.found] == [
        spans_of(each.known) for each in expected
    ]
    assert any(each.known[0] for each in expected)
    examined.controller.look(focus=names[1])
    settle(examined)
    assert telling.table.names == ["This writing", *names[::-1]]
    assert telling.caption.heading.text().startswith("What speaks against")


def test_a_stranger_is_shown_what_speaks_against(window, ask):
    strangers = map(query, range(5, 15))
    window.editor.open(next(s for s in strangers if ask(Engine.identify, s).decision == "unknown"))
    telling = pane(window, "telling", "Most telling")
    assert telling.table.heads[0].words == "against"
    assert drawn(window, Badge)[-1].colour.name() == QColor(theme.colours().against).name()
    assert telling.caption.heading.text().startswith("Why not even")


def test_the_chosen_letters_are_replayed_side_by_side(examined, telling):
    column = next(at for at, each in enumerate(telling.table.found) if each.known[0])
    click(telling.table, telling.table.columns()[column].center())
    click(telling.replay)
    close_up = telling.close_up
    assert close_up.isVisible()
    assert close_up.found is telling.table.found[column]
    whole = [np.ptp(spans) + 1 if spans else 0 for spans in spans_of(close_up.found.known)]
    wait_until(lambda: close_up.written()[1:] == whole)
    wait_until(lambda: 0 < close_up.written()[1] < whole[0])
    click(telling.replay)
    pause(0.1)
    assert telling.table.isVisible()
    assert not close_up._frame.isActive()


def test_nothing_costly_is_asked_while_the_pen_moves(window, monkeypatch):
    choose(window, "View", "Most telling")
    asked, request, controller = [], window.link.request, window.controller

    def watch(job, *args, **kwargs):
        if job.__module__ == why.__name__:
            asked.append((job, controller.resting))
        return request(job, *args, **kwargs)

    monkeypatch.setattr(window.link, "request", watch)
    ink = placed(window.canvas, query(0))
    for point in Pen(window.canvas).points(ink):
        if point % 300 == 0:
            pause(0.15)
    settle(window)
    assert asked[-2:] == [(why.weigh, True), (why.match, True)]
    assert all(resting for _, resting in asked)
    assert drawn(window, Tint)[-1].last == len(window.editor.sample()) - 1
    window.editor.undo()
    assert controller.state.weighed is None or not drawn(window, Tint)
    settle(window)
    assert drawn(window, Tint)[-1].last == len(window.editor.sample()) - 1
    window.editor.next_person()
    assert not controller.state.weighings


def test_a_costly_question_gives_way_to_more_writing(examined):
    controller, answers = examined.controller, []
    before = controller.state.examination
    IdleQuestion(controller, ponder).ask("once", on_result=answers.append)
    pause(0.2)
    assert not examined.link.idle
    controller.writing_changed()
    settle(examined)
    assert controller.state.examination is not before
    assert not answers


def test_traits_stand_beside_the_candidates_and_everyones(examined, ask):
    shown = pane(examined, "traits", "Traits")
    names = [each.writer for each in examined.controller.verdict.candidates[:2]]
    expected = ask(why.describe, examined.editor.sample(), names)
    assert (shown.chart.writing, shown.chart.everyone) == (expected.writing, expected.everyone)
    assert {name: own for name, _, own in shown.chart.hands} == expected.writers
    assert tuple(shown.chart.writing) == TRAITS
    assert "do not decide" in shown.caption.heading.text()
    assert TRAITS[0].text(expected.everyone[TRAITS[0]].high) in shown.chart.in_words(TRAITS[0])
    examined.editor.open(scanned(query(1)))
    settle(examined)
    assert tuple(shown.chart.writing) == TRAITS[:6]


def test_a_name_stays_text_and_no_caption_is_clipped_in_a_narrow_window(window):
    window.resize(1100, 700)
    window.editor.open(query(2))
    for name, title in (("sampling", "Sampling"), ("telling", "Most"), ("traits", "Traits")):
        caption = pane(window, name, title).caption
        pause(0.05)
        for label in (caption.heading, caption.subtitle):
            assert label.heightForWidth(label.width()) <= label.height()
    assert "&lt;b&gt;=1+1" in caption.subtitle.text()
    assert window.width() == 1100


def test_a_lone_writer_has_no_runner_up(window, ask):
    for name in NAMES[1:]:
        ask(Engine.remove, name)
    window.editor.open(query(0))
    telling = pane(window, "telling", "Most telling")
    assert telling.table.names == ["This writing", NAMES[0]]
    assert {len(each.known) for each in telling.table.found} == {1}
    assert not telling.grab().isNull()
