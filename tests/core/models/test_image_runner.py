import numpy as np
import pytest
import torch

from core.ink.ink import Ink
from core.models.devices import Compute
from core.models.image_network import ImageNetwork
from core.models.image_runner import ImageRunner
from core.models.runner import model_of
from core.scan.scan import Scan
from tests.corpora import ink_of
from tests.scanned import page_of

SETTINGS = {"width": 8, "dimensions": 16}


@pytest.fixture(scope="module")
def runner():
    torch.manual_seed(0)
    return ImageRunner(model_of(ImageNetwork(**SETTINGS), "image", SETTINGS, {}), Compute("cpu"))


def test_windows_cover_a_line_of_ink_in_order(runner):
    ink = ink_of(0, 0)
    windows = runner.embed(ink)
    assert windows.embeddings.shape == (len(windows), 16)
    assert (np.diff(windows.spans, axis=0) >= 0).all()
    assert ink.down[windows.spans].all()
    assert windows.spans[0, 0] < 0.05 * len(ink) < 0.95 * len(ink) < windows.spans[-1, 1]
    assert windows.words.sum() == pytest.approx(6, rel=0.4)


def test_a_few_letters_make_one_window_and_a_dot_none(runner):
    assert len(runner.embed(ink_of(0, 0)[: len(ink_of(0, 0)) // 8])) == 1
    assert len(runner.embed(Ink.from_strokes([np.zeros((1, 2))]))) == 0


def test_a_scans_windows_lie_on_its_writing(runner):
    pages = page_of(), page_of(["harbour"])
    windows = runner.embed(Scan(pages))
    assert set(zip(windows.pages, windows.lines, strict=True)) == {
        (0, 0), (0, 1), (0, 2), (0, 3), (1, 4),
    }  # fmt: skip
    assert windows.words.sum() == pytest.approx(26, rel=0.4)
    for page, corners in zip(windows.pages, windows.corners.astype(int), strict=True):
        (left, top), (right, bottom) = corners[[0, 2]]
        assert pages[page][top:bottom, left:right].min() < 100


def test_a_short_line_is_read_at_two_sizes_and_counted_once(runner, monkeypatch):
    scan = Scan((page_of(["the quiet harbour"]),))
    twice = runner.embed(scan)
    monkeypatch.setattr("core.models.image_runner.SHORT_LINE", 0)
    once = runner.embed(scan)
    assert not np.allclose(twice.embeddings, once.embeddings)
    assert np.array_equal(twice.words, once.words)
    assert np.array_equal(twice.spans, once.spans)
