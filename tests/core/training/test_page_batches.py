from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import ImageFont

from core.models.files import read_model
from core.models.page_network import PageNetwork
from core.models.strip_network import StripNetwork
from core.scan.glance import CELL, LETTER, Lie, Map
from core.training.pages.batches import PageBatches
from core.training.recipes import RECIPES
from tests.corpora import items_of, rows_of, save_folder, settings, writerid

ITEMS = items_of([0], 2) + items_of([1], 2, medium="scan")


@pytest.fixture(scope="module")
def fonts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    (folder / "default.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    return folder


@pytest.fixture(scope="module")
def batches(fonts):
    return PageBatches(ITEMS, replace(RECIPES["page-reader"], steps=5, fonts=str(fonts)))


def test_a_batch_depends_on_its_seed_alone(batches):
    first, second = (batches.draw(np.random.default_rng(3)) for _ in range(2))
    assert all(np.array_equal(a, b, equal_nan=True) for a, b in zip(first, second, strict=True))


def test_the_truth_lies_on_the_ink_and_points_to_the_middles_however_a_sheet_is_flipped(batches):
    random, hits = np.random.default_rng(0), {}
    for _ in range(12):
        for glance, truth in zip(*batches.draw(random), strict=True):
            y, x = np.nonzero(truth[Map.LIE] >= 0)
            if len(y) > 200 and len(truth[0]) == truth.shape[2]:
                drop = truth[Map.DROP, y, x] * np.exp(truth[Map.SIZE, y, x]) * LETTER / CELL
                middles = truth[Map.MIDDLE, np.rint(y + drop).astype(int).clip(0, y.max()), x]
                darker = glance[1, CELL * y, CELL * x].mean() / glance[1].mean()
                hits.setdefault(truth[Map.LIE].max(), []).append((middles.mean(), darker))
    assert set(hits) == set(Lie)
    for lie, found in hits.items():
        on_middles, darker = np.median(found, axis=0)
        assert on_middles == 0 if lie == Lie.SIDEWAYS else on_middles > 0.7
        assert darker > 1.2


@pytest.mark.parametrize(
    ("recipe", "network"), [("page-reader", PageNetwork), ("strip-reader", StripNetwork)]
)
def test_the_command_trains_a_reader_that_loads(recipe, network, fonts, tmp_path):
    corpus, out = save_folder(ITEMS, tmp_path / "corpus"), tmp_path / "reader.safetensors"
    changes = settings({"steps": 2, "batch": 2, "width": 4, "fonts": fonts})
    *_, saved = rows_of(writerid("train", recipe, corpus, "--out", out, "--json", *changes))
    model = read_model(out)
    assert saved["fingerprint"] == model.fingerprint
    assert fonts.name.encode() not in out.read_bytes()
    weights = {name: torch.from_numpy(array) for name, array in model.weights.items()}
    network(**model.settings).load_state_dict(weights)


def test_a_folder_without_fonts_is_named_as_the_cause(tmp_path):
    corpus, out = save_folder(ITEMS, tmp_path / "corpus"), tmp_path / "reader.safetensors"
    result = writerid(
        "train", "page-reader", corpus, "--out", out, f"--set=fonts={corpus}", status=1
    )
    assert "needs fonts" in result.output
