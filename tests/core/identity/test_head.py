import numpy as np
import pytest

from core.identity import head as module
from core.identity.head import Head, Style, fit_head, styles_in
from core.identity.projection import Projection, unit, whitening_of
from core.windows import Windows

SIZE = 16
AXES = np.eye(SIZE, dtype="f4")
# The first axis stands for the script.
PROJECTION = Projection(0 * AXES[0], 4 * AXES, AXES, np.zeros((SIZE + 1, 1), "f4"), 8 * AXES[:, :1])


def writing(writer, count=30, seed=0, script=0):
    style = np.random.default_rng(writer).normal(size=SIZE)
    style[0] = 6 * script
    points = style + 0.8 * np.random.default_rng([writer, seed]).normal(size=(count, SIZE))
    spans = np.zeros((count, 2), np.int64)
    return Windows.on_ink(points.astype("f4"), np.full(count, 0.4, "f4"), spans)


def fitted(writings, listener=lambda progress: None):
    return fit_head(PROJECTION, [[Style.of(PROJECTION, each)] for each in writings], listener)


def scores(head, windows):
    return head.rows @ head.whitened(PROJECTION.summarise(windows).means)[0]


def best(head, writer):
    return scores(head, writing(writer, 10, seed=1)).argmax()


@pytest.fixture(params=[128, 10], ids=["all rows", "the nearest rows"])
def crowd(request, monkeypatch):
    monkeypatch.setattr(module, "CROWD", request.param)
    monkeypatch.setattr(module, "RIVALS", 8)


@pytest.mark.parametrize("size", [1, 63, 64, 131, 300])
def test_the_whitening_is_the_inverse_of_the_cholesky_factor(size):
    points = np.random.default_rng(0).normal(size=(40, size))
    scatter = points.T @ points / 40 + np.eye(size)
    expected = np.linalg.inv(np.linalg.cholesky(scatter).T)
    np.testing.assert_allclose(whitening_of(scatter.astype(np.float32)), expected, atol=1e-5)


def test_fine_tuning_lowers_the_loss(crowd):
    reports = []
    fitted(map(writing, range(20)), reports.append)
    assert reports[-1].loss < 0.95 * reports[0].loss


def test_one_writer_is_enough():
    head = fitted([writing(0)])
    own, other = (scores(head, writing(n, seed=1))[0] for n in (0, 1))
    assert own > 0.8 > other


def test_much_writing_does_not_swamp_little():
    head = fitted([writing(0, 2000), *(writing(n, 12) for n in range(1, 6))])
    assert [best(head, n) for n in range(6)] == list(range(6))


def test_the_order_of_enrolment_makes_no_difference(crowd):
    order = np.random.default_rng(0).permutation(30)
    forward, shuffled = fitted(map(writing, range(30))), fitted(map(writing, order.tolist()))
    assert [best(forward, n) for n in range(30)] == list(range(30))
    np.testing.assert_allclose(shuffled.rows, forward.rows[order], atol=1e-3)
    np.testing.assert_allclose(shuffled.impostor_scores, forward.impostor_scores[order], atol=1e-3)


def test_impostor_scores_show_how_alike_a_gallery_s_writers_are():
    unlike = fitted(map(writing, range(4))).impostor_scores
    twins = fitted(writing(n // 2, seed=n) for n in range(4)).impostor_scores
    assert twins.mean(axis=1).min() > unlike.mean(axis=1).max()


def test_a_large_gallery_pools_each_writer_s_windows_and_still_tells_them_apart(monkeypatch):
    monkeypatch.setattr(module, "MOST_POINTS", 100)
    head = fitted(writing(n, 200) for n in range(30))
    assert [best(head, n) for n in range(30)] == list(range(30))


def test_a_head_comes_back_from_its_arrays():
    arrays = fitted(map(writing, range(3))).to_arrays()
    np.testing.assert_equal(Head.from_arrays(arrays).to_arrays(), arrays)


def test_a_writer_whose_samples_are_all_unreadable_harms_nobody():
    head = fitted([Windows.none(SIZE), writing(1), writing(2)])
    assert np.isfinite(head.rows).all() and np.isfinite(head.impostor_scores).all()
    assert [best(head, 1), best(head, 2)] == [1, 2]
    np.testing.assert_allclose(head.rows[1:], unit(head.rows[1:]), atol=1e-6)


def test_writing_in_two_scripts_is_kept_as_separate_styles():
    first, second = styles_in(PROJECTION, Windows.join([writing(0), writing(0, seed=1, script=1)]))
    assert first.summary.setting < 2 < 4 < second.summary.setting
    assert len(styles_in(PROJECTION, Windows.join([writing(1), writing(1, seed=1)]))) == 1
