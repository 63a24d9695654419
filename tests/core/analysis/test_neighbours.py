import numpy as np
import pytest

from core.analysis import neighbours
from core.analysis.neighbours import Method, Neighbours
from core.evaluation.retrieval import ranked
from core.identity.projection import unit

PLAIN = Method(total_ridge=1e9, within_ridge=1e9, prior=10**9, steps=0)


def pile_of(writers, *, script=0.0, noise=0.5, dimensions=48):
    """Four samples a writer, two in each script. A script moves every hand the same way."""
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(writers), 4)
    vectors = random.normal(size=(writers, dimensions))[labels]
    vectors += noise * random.normal(size=vectors.shape)
    vectors += script * np.tile([1, 1, -1, -1], writers)[:, None] * random.normal(size=dimensions)
    return unit(vectors.astype(np.float32)), labels


def mean_precision(vectors, labels, method):
    return ranked(Neighbours(vectors, method), vectors, labels.astype(str)).figures["map"].value


def test_what_divides_every_writer_alike_is_discounted():
    vectors, labels = pile_of(150, script=0.7)
    assert mean_precision(vectors, labels, PLAIN) < 70
    assert mean_precision(vectors, labels, Method()) > 95


def test_reranking_finds_more_of_a_hand_and_leaves_the_first_match_alone():
    vectors, labels = pile_of(60, noise=1.0)
    direct = Method(steps=0)
    assert mean_precision(vectors, labels, Method()) > mean_precision(vectors, labels, direct) + 3
    before, after = Neighbours(vectors, direct), Neighbours(vectors)
    for row, vector in enumerate(vectors):
        rows, scores = after.ranking(vector, 30, without=[row])
        (first,), (cosine,) = before.ranking(vector, 1, without=[row])
        assert (rows[0], scores[0]) == (first, pytest.approx(cosine, abs=1e-5)) and row not in rows
        assert (np.diff(scores) < 0).all()


def test_a_writer_who_fills_most_of_the_pile_is_not_whitened_away():
    vectors, labels = pile_of(30)
    random = np.random.default_rng(1)
    more = unit(vectors[:4].mean(axis=0) + 0.07 * random.normal(size=(300, 48)).astype(np.float32))
    rows, _ = Neighbours(np.vstack([vectors, more])).ranking(vectors[0], 303, without=[0])
    assert (np.r_[labels, np.zeros(300)][rows] == 0).mean() > 0.98


def test_a_large_pile_gives_the_matches_of_a_full_scan(monkeypatch):
    vectors, labels = pile_of(1500, script=0.5, noise=0.3)
    pile = Neighbours(vectors)
    found = [pile.ranking(vectors[row], 10, without=[row])[0] for row in range(0, 6000, 500)]
    assert all(len(set(labels[rows[:3]])) == 1 for rows in found)
    monkeypatch.setattr(neighbours, "CANDIDATES", len(vectors))
    for rows, row in zip(found, range(0, 6000, 500), strict=True):
        assert rows.tolist() == pile.ranking(vectors[row], 10, without=[row])[0].tolist()


@pytest.mark.parametrize("size", [1, 2, 3, 200])
def test_tiny_piles_and_piles_of_copies_are_ranked(size):
    vector = pile_of(1)[0][0]
    rows, scores = Neighbours(np.tile(vector, (size, 1))).ranking(vector, 5)
    assert len(set(rows)) == min(size, 5) and scores == pytest.approx(1, abs=1e-3)


def test_the_graph_links_each_sample_to_its_writers_others(monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK", 1000)
    vectors, labels = pile_of(30, noise=0.2)
    nearest, _ = Neighbours(vectors).graph(3)
    assert (labels[nearest] == labels[:, None]).all() and (np.arange(120) != nearest.T).all()
