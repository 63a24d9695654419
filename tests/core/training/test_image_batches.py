from dataclasses import replace

import numpy as np
import pytest

from core.strips import STRIP_HEIGHT
from core.training.image_batches import ImageBatches
from core.training.recipes import RECIPES
from tests.corpora import ink_of, items_of


@pytest.mark.parametrize("augment", [True, False])
def test_most_patches_are_scanned_however_few_the_scans(augment):
    items = items_of([0], 1, medium="scan") + items_of([1, 2, 3], 2)
    batches = ImageBatches(items, replace(RECIPES["image"], batch=100, augment=augment))
    patches, labels = batches.draw(np.random.default_rng(0))
    assert patches.shape[:3] == (100, 1, STRIP_HEIGHT)
    assert patches.dtype == np.float32
    assert 0 <= patches.min() < patches.max() <= 1
    assert (patches.max(axis=(1, 2, 3)) > 0.3).all()
    variants, writers = np.divmod(labels, 4)
    assert (writers == 0).mean() == pytest.approx(0.6, abs=0.15)
    assert set(writers) == set(variants) == set(range(4))
    assert batches.classes == 16


def test_a_lone_leftward_writer_gets_a_fair_share_of_the_ink():
    mirrored = ink_of(0, 0).transformed(np.diag([-1.0, 1.0]))
    items = [replace(items_of([0], 1)[0], load=lambda: mirrored), *items_of(range(1, 9), 1)]
    batches = ImageBatches(items, replace(RECIPES["image"], batch=100, guises=0))
    assert (batches.draw(np.random.default_rng(0))[1] == 0).mean() > 0.3


@pytest.mark.parametrize("medium", ["ink", "scan"])
def test_the_seed_alone_decides_a_batch(medium):
    batches = ImageBatches(items_of([0, 1], 1, medium=medium), replace(RECIPES["image"], batch=8))
    first, other, again = (batches.draw(np.random.default_rng(seed))[0] for seed in (1, 2, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
