from dataclasses import replace

import numpy as np
import pytest

from core.identity import head as module
from core.identity.head import Head, fit_head, head_of, styles_in
from core.identity.projection import Projection, unit
from core.windows import Windows

SIZE = 16
AXES = np.eye(SIZE, dtype="f4")
PROJECTION = Projection(np.zeros(SIZE, "f4"), 4 * AXES, AXES, AXES[:, :2])


def writing(writer, count=30, seed=0):
    style = np.random.default_rng(writer).normal(size=SIZE)
    points = style + 0.8 * np.random.default_rng([writer, seed]).normal(size=(count, SIZE))
    spans = np.zeros((count, 2), np.int64)
    return Windows.on_ink(points.astype("f4"), np.full(count, 0.4, "f4"), spans)


def fitted(writers, previous=None, loaded=None):
    def load(row):
        if loaded is not None:
            loaded.append(writers[row])
        return [writing(writers[row])] + [writing(writers[row] + 100)] * (writers[row] % 4 == 0)

    return fit_head(PROJECTION, np.array(writers, np.uint64), load, previous=previous)


def scores(head, windows):
    return head.rows @ head.whitened(PROJECTION.summarise(windows).means)[0]


def best(head, writer):
    row = scores(head, writing(writer, 10, seed=1)).argmax()
    return np.repeat(np.arange(len(head.keys)), head.counts)[row]


@pytest.fixture
def few_founders(monkeypatch):
    monkeypatch.setattr(module, "FOUNDERS", 6)
    monkeypatch.setattr(module, "NEIGHBOURS", 3)


def test_fine_tuning_lowers_the_loss():
    reports = []
    head_of(PROJECTION, [[writing(n)] for n in range(8)], reports.append)
    losses = [report.loss for report in reports if report.loss is not None]
    assert losses[-1] < 0.8 * losses[0]


def test_one_writer_is_enough():
    head = head_of(PROJECTION, [[writing(0)]])
    own, other = (scores(head, writing(n, seed=1))[0] for n in (0, 1))
    assert own > 0.8 > other


def test_much_writing_does_not_swamp_little():
    head = head_of(PROJECTION, [[writing(0, 2000)], *([writing(n, 12)] for n in range(1, 6))])
    assert [best(head, n) for n in range(6)] == list(range(6))


def test_later_writers_are_found(few_founders):
    head = fitted(list(range(30)))
    assert [best(head, n) for n in range(30)] == list(range(30))


@pytest.mark.parametrize("before", [range(3), range(19), range(25), [*range(9), 40, *range(9, 20)]])
def test_the_head_does_not_depend_on_how_it_was_reached(few_founders, before):
    previous = Head.from_arrays(fitted(list(before)).to_arrays())
    stepwise, direct = fitted(list(range(20)), previous), fitted(list(range(20)))
    for name, array in direct.to_arrays().items():
        np.testing.assert_array_equal(stepwise.to_arrays()[name], array)


def test_one_more_writer_reads_only_their_neighbours(few_founders):
    loaded = []
    fitted(list(range(41)), fitted(list(range(40))), loaded)
    assert 40 in loaded
    assert len(loaded) <= 1 + 2 * module.NEIGHBOURS  # this writer has two styles


def test_a_writer_whose_samples_are_all_unreadable_harms_nobody():
    head = head_of(PROJECTION, [[Windows.none(SIZE)], [writing(1)], [writing(2)]])
    assert np.isfinite(head.rows).all()
    assert [best(head, 1), best(head, 2)] == [1, 2]
    np.testing.assert_allclose(head.rows[1:], unit(head.rows[1:]), atol=1e-6)


def test_unlike_writing_is_kept_as_separate_styles():
    first, second = writing(0), writing(1)
    opposite = replace(first, embeddings=-writing(0, seed=1).embeddings)
    styles = styles_in(PROJECTION, Windows.join([first, opposite]))
    np.testing.assert_array_equal(styles[0].embeddings, first.embeddings)
    assert len(styles) == 2
    assert len(styles_in(PROJECTION, Windows.join([second, writing(1, seed=1)]))) == 1
