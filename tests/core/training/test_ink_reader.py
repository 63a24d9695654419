from dataclasses import replace

import numpy as np
import torch

from core.ink.network import DRAWING, REACH, WAYS, scores_of
from core.models.files import read_model, shipped_model
from core.training.ink_reader import BLANK, InkReaderBatches, Network
from core.training.recipes import RECIPES
from tests.corpora import items_of, save_folder, writerid

RECIPE = replace(RECIPES["ink-reader"], batch=12, steps=100)


def test_a_batch_follows_from_its_seed_and_labels_exactly_the_frames_with_ink():
    (frames, labels), again = (
        InkReaderBatches(items_of([0], 2), RECIPE).draw(np.random.default_rng(0)) for _ in range(2)
    )
    np.testing.assert_equal((frames, labels), again)
    assert set(labels.ravel()) == {*range(WAYS), DRAWING, BLANK} and np.isfinite(frames).all()
    np.testing.assert_array_equal(frames[:, REACH:-REACH].any(axis=2), labels != BLANK)


def test_numpy_and_torch_give_the_same_scores():
    frames, _ = InkReaderBatches(items_of([0], 1), replace(RECIPE, batch=1)).draw(
        np.random.default_rng(0)
    )
    network = Network(width=8).requires_grad_(False)
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    expected = network(torch.from_numpy(frames))[0]
    np.testing.assert_allclose(scores_of(frames[0], weights), expected, atol=1e-4)


def test_the_command_trains_a_reader_that_can_replace_the_shipped_one(tmp_path):
    corpus, out = save_folder(items_of([0], 2), tmp_path / "corpus"), tmp_path / "reader"
    writerid("train", "ink-reader", corpus, "--out", out, "--set", "steps=2", "--set", "batch=2")
    ours, shipped = (read_model(path).weights for path in (out, shipped_model("ink_reader")))
    assert {k: v.shape for k, v in ours.items()} == {k: v.shape for k, v in shipped.items()}
