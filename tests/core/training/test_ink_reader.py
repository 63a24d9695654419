from dataclasses import replace

import numpy as np
import pytest
import torch

from core.errors import ModelError
from core.ink.network import DRAWING, REACH, WAYS, scores_of
from core.models.files import read_model, shipped_model
from core.training.ink_reader import BLANK, InkReaderBatches, Network
from core.training.line_art import families_in
from core.training.recipes import RECIPES
from tests.corpora import items_of, save_folder, writerid

RECIPE = replace(RECIPES["ink-reader"], batch=12, steps=100)
FLAG = """<svg xmlns="http://www.w3.org/2000/svg" fill="none" stroke="currentColor">
<path stroke="none" d="M0 0h24v24H0z"/><path d="M4 20V4 M4 4h12v8H4z"/><circle r="2"/></svg>"""


def test_a_batch_follows_from_its_seed_and_labels_exactly_the_frames_with_ink():
    (frames, labels), again = (
        InkReaderBatches(items_of([0], 2), RECIPE).draw(np.random.default_rng(0)) for _ in range(2)
    )
    np.testing.assert_equal((frames, labels), again)
    assert set(labels.ravel()) == {*range(WAYS), DRAWING, BLANK} and np.isfinite(frames).all()
    np.testing.assert_array_equal(frames[:, REACH:-REACH].any(axis=2), labels != BLANK)


def test_line_art_gives_its_stroked_lines_and_enters_the_batches(tmp_path):
    for name in ("flag", "flag-2", "pennant"):
        (tmp_path / f"{name}.svg").write_text(FLAG)
    families = families_in(str(tmp_path))
    assert list(map(len, families)) == [2, 1]
    pole, cloth, ring = families[0][0]
    assert np.ptp(pole.real) == pytest.approx(0) and pole[0].imag > pole[-1].imag
    np.testing.assert_allclose([cloth[0], ring[0]], [cloth[-1], ring[-1]])
    plain, ours = (
        InkReaderBatches(items_of([0], 2), recipe).draw(np.random.default_rng(0))[0]
        for recipe in (RECIPE, replace(RECIPE, drawings=str(tmp_path)))
    )
    assert not np.array_equal(plain, ours)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "no SVG files"), ("<svg", "cannot be read"), ("<svg></svg>", "no stroked lines")],
)
def test_unusable_line_art_is_refused_before_training(tmp_path, text, cause):
    if text:
        (tmp_path / "art.svg").write_text(text)
    with pytest.raises(ModelError, match=cause):
        families_in(str(tmp_path))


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
