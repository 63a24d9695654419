import numpy as np
import pytest

from core.ink.normalise import normalise
from core.training.pen_augmentation import GUISES, as_other_writers, on_another_day
from tests.corpora import ink_of

RHS = normalise(ink_of(0, 0)).moves[None, :64]


def test_every_guise_is_different_and_the_first_is_the_writing_itself():
    guised = as_other_writers(RHS.repeat(GUISES, axis=0), np.arange(GUISES))
    assert np.array_equal(guised[0], RHS[0])
    assert len(np.unique(guised, axis=0)) == GUISES
    paths = np.linalg.norm(guised[..., :2], axis=-1).sum(axis=1)
    assert paths == pytest.approx(paths[0])


def test_another_day_varies_the_writing_about_itself():
    varied = on_another_day(RHS.repeat(500, axis=0), np.random.default_rng(0))
    assert varied.dtype == np.float32
    np.testing.assert_allclose(np.median(varied, axis=0), RHS[0], rtol=0.1, atol=0.02)
    touching = varied[..., 2].sum(axis=1)
    assert touching.min() < RHS[..., 2].sum() < touching.max()
