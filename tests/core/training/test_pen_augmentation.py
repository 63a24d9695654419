import numpy as np
import pytest

from core.ink.normalise import normalise
from core.training.pen_augmentation import VIRTUAL_WRITERS, as_virtual_writers, on_another_day
from tests.corpora import ink_of

RHS = normalise(ink_of(0, 0)).moves[None, :64]


def test_every_virtual_writer_is_different_and_the_first_is_the_writing_itself():
    variants = as_virtual_writers(RHS.repeat(VIRTUAL_WRITERS, axis=0), np.arange(VIRTUAL_WRITERS))
    assert np.array_equal(variants[0], RHS[0])
    assert len(np.unique(variants, axis=0)) == VIRTUAL_WRITERS
    paths = np.linalg.norm(variants[..., :2], axis=-1).sum(axis=1)
    assert paths == pytest.approx(paths[0])


def test_another_day_varies_the_writing_about_itself():
    varied = on_another_day(RHS.repeat(500, axis=0), np.random.default_rng(0))
    assert varied.dtype == np.float32
    np.testing.assert_allclose(np.median(varied, axis=0), RHS[0], rtol=0.1, atol=0.02)
    touching = varied[..., 2].sum(axis=1)
    assert touching.min() < RHS[..., 2].sum() < touching.max()
