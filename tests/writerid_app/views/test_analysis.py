import numpy as np
import pytest
from PySide6.QtCore import QPointF

from core.engine import Engine
from tests.writerid_app.driving import choose, click, hover, on_plot, pause, settle, wait_until
from tests.writerid_app.engine_jobs import NAMES, query
from tests.writerid_app.pen import Pen, placed


def spans_of(tiles):
    return [tile.window.spans[0].tolist() for tile in tiles.tiles]


def highlighted(window):
    return [[first, last] for first, last, _ in window.canvas._highlights]


def pane(window, name, title):
    choose(window, "View", title)
    settle(window)
    return window.analysis_view.panes[name]


def test_the_strip_and_histograms_hold_the_engines_numbers(examined, ask):
    found, shown = (
        ask(Engine.examine, examined.editor.sample()),
        examined.analysis_view.panes["sampling"],
    )
    sampled, whole = found.sampled["bilstm"], found.evidence["bilstm"]
    assert spans_of(shown.strip) == sampled.windows.spans.tolist()
    hover(shown.strip, shown.strip.boxes()[4].center())
    assert shown.posterior.names == [*sampled.writers, "Anyone else"]
    for bars, expected in (
        (shown.posterior.single, sampled.posteriors[4]),
        (shown.posterior.average, sampled.posteriors.mean(axis=0)),
    ):
        np.testing.assert_allclose(bars.opts["height"], [*expected, 1 - expected.sum()], atol=1e-4)
    counts = np.histogram(whole.posteriors[:, 0], 20, (0, 1))[0]
    assert shown.confidence.bars.opts["height"].tolist() == counts.tolist()
    np.testing.assert_allclose(
        shown.confidence.dots.getData()[0], sampled.posteriors[:, 0], atol=1e-4
    )


def test_each_window_lights_up_on_the_ink_as_it_joins_the_strip(window):
    lit, awaited, strip = [], [], window.analysis_view.panes["sampling"].strip

    def watch():
        lit.extend(highlighted(window))
        if strip.tiles:
            awaited.append(len(strip.awaited))

    window.controller.arranged.connect(watch)
    window.controller.marked.connect(watch)
    window.editor.open(query(0))
    settle(window)
    assert lit == spans_of(strip)
    assert awaited == sorted(awaited, reverse=True)
    assert awaited[0] > 0 == awaited[-1]
    assert not highlighted(window)


def test_pictures_kept_while_the_pen_moves_are_exact_once_it_rests(window, ask):
    ink = placed(window.canvas, query(0))
    for point in Pen(window.canvas).points(ink):
        if point in (len(ink) - 80, len(ink) - 40):
            pause(0.05)
            wait_until(lambda: not window.controller.waiting)
    settle(window)
    spans = ask(Engine.examine, window.editor.sample()).sampled["bilstm"].windows.spans
    assert spans_of(window.analysis_view.panes["sampling"].strip) == spans.tolist()


def test_pointing_anywhere_marks_the_window_everywhere(examined):
    shown, canvas = examined.analysis_view.panes["sampling"], examined.canvas
    on_show, state = examined.controller.state.on_show, examined.controller.state
    spans = on_show.evidence.windows.spans.tolist()

    def marked_everywhere(position):
        assert highlighted(examined) == [spans[position]]
        assert shown.strip.marked == {position}
        assert shown.confidence.marker.value() == on_show.confidence[position]
        assert shown.posterior.single.opts["height"][0] == on_show.confidence[position]

    hover(shown.strip, shown.strip.boxes()[7].center())
    marked_everywhere(7)
    least = on_show.confidence.min()
    hover(shown.confidence.viewport(), on_plot(shown.confidence, least - 0.01, 0))
    marked_everywhere(int(on_show.confidence.argmin()))
    state.pointed = None
    point = spans[2][0] + int(on_show.sample.down[spans[2][0] :].argmax())
    Pen(canvas).hover(*canvas.view.place(on_show.sample.xy[point]))
    wait_until(lambda: state.pointed is not None, patience_s=5)
    assert spans[state.pointed][0] <= point <= spans[state.pointed][1]
    marked_everywhere(state.pointed)


def test_resampling_and_the_count_change_the_pictures_but_not_the_verdict(examined):
    shown, bars = examined.analysis_view.panes["sampling"], examined.verdict_view.candidates.bars
    spans, average = spans_of(shown.strip), shown.posterior.average.opts["height"]
    click(shown.resample_button)
    settle(examined)
    assert spans_of(shown.strip) != spans
    assert not np.array_equal(shown.posterior.average.opts["height"], average)
    shown.count.setValue(8)
    settle(examined)
    assert len(shown.strip.tiles) == 8
    assert examined.verdict_view.candidates.bars == bars


def test_the_papers_thirty_windows_have_their_own_colours_and_a_threshold(examined, ask):
    evidence = ask(Engine.examine, examined.editor.sample()).evidence["bilstm"]
    shown = pane(examined, "telling", "Most telling")
    shown.choice.activated.emit(1)
    least = shown.threshold.value() / 100
    assert least == pytest.approx(evidence.posteriors[:, 0].max() / 2, abs=0.011)
    best = evidence.most_confident(NAMES[0], threshold=least)
    assert spans_of(shown.grid) == evidence.windows.spans[best].tolist()
    assert highlighted(examined)[::-1] == spans_of(shown.grid)
    assert len({colour.name() for *_, colour in examined.canvas._highlights}) == len(best)
    candidates = examined.verdict_view.candidates
    click(candidates, QPointF(20, 1.5 * candidates.height() / len(candidates.bars)))
    shown.threshold.setValue(shown.threshold.maximum())
    shown.threshold.setValue(5)
    settle(examined)
    runner_up = evidence.writers[1]
    assert examined.analysis_view.writer.currentText() == runner_up
    best = evidence.most_confident(runner_up, threshold=0.05)
    assert spans_of(shown.grid) == evidence.windows.spans[best].tolist()
    examined.editor.next_person()
    examined.editor.open(query(0))
    settle(examined)
    assert shown.threshold.value() / 100 == least


def test_the_cnns_patches_of_the_ink_can_be_shown_instead(examined, ask):
    box = examined.analysis_view.runner
    box.setCurrentIndex(1)
    box.activated.emit(1)
    settle(examined)
    sampled = ask(Engine.examine, examined.editor.sample()).sampled["cnn"]
    assert (
        spans_of(examined.analysis_view.panes["sampling"].strip) == sampled.windows.spans.tolist()
    )


def test_the_map_is_the_engines_and_a_click_chooses_a_writer(examined, ask):
    plot, found = pane(examined, "map", "Map").plot, ask(Engine.map, examined.editor.sample())
    np.testing.assert_allclose(np.transpose(plot.writers.getData()), found.places, atol=1e-5)
    np.testing.assert_allclose(np.ravel(plot.query.getData()), found.query, atol=1e-5)
    assert {label.toPlainText() for label in plot.labels if label.isVisible()} == set(NAMES)
    click(plot.viewport(), on_plot(plot, *found.places[1]))
    assert examined.controller.state.focus == found.writers[1]
