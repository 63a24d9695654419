import numpy as np
import pytest
import torch
from scipy.special import expit
from torch import nn

from core.ink.ink import Ink
from core.ink.rhs import raw_steps, rhs_starts
from core.models.deepwriter_network import DeepWriterNetwork
from core.models.patches import Ribbon, ribbons_of
from core.models.rhs_network import RhsNetwork
from core.scan.scan import Box, Scan
from tests.corpora import scan_of

XY = np.array([[0, 0], [3, 1], [5, 4], [9, 9], [10, 7], [14, 6], [15, 2]], float)
DOWN = np.array([1, 1, 1, 0, 0, 1, 1], bool)
HOVERING = Ink(XY, DOWN, np.array([1, 0, 0, 0, 0, 1, 0], bool))


def count(parameters):
    return sum(weights.numel() for weights in parameters if weights.requires_grad)


def test_steps_follow_equation_2():
    expected = [[*(XY[i] - XY[i - 1]), DOWN[i] * DOWN[i - 1]] for i in range(1, len(XY))]
    assert raw_steps(HOVERING).moves.tolist() == expected


def test_real_strokes_only_join_strokes_with_a_straight_imaginary_one():
    expected = [[3, 1, 1], [2, 3, 1], [9, 2, 0], [1, -4, 1]]
    assert raw_steps(HOVERING, "real").moves.tolist() == expected
    assert raw_steps(HOVERING, "real").points.tolist() == [0, 1, 2, 5, 6]
    assert raw_steps(HOVERING[DOWN]).moves.tolist() == expected


def test_rhss_start_anywhere_or_at_fixed_positions():
    given = {"length": 100, "random": np.random.default_rng(0)}
    assert set(rhs_starts(110, count=1000, sampling="random", **given)) == set(range(11))
    assert rhs_starts(500, count=5, sampling="fixed", **given).tolist() == [0, 100, 200, 300, 400]


def test_the_bilstm_has_the_papers_size_and_initialisation():
    torch.manual_seed(0)
    network = RhsNetwork(classes=133)
    assert count(network.lstm.parameters()) == 2 * 4 * (800 * 3 + 800 * 800 + 800)
    assert count(network.parameters()) * 4 / 2**20 == pytest.approx(20, abs=0.1)  # "about 20 MB"
    assert network.classifier.weight.shape == (133, 800)
    weights = network.state_dict()
    for name in [name for name in weights if "weight" in name]:
        assert weights[name].std() == pytest.approx(0.01, rel=0.03)
        assert weights[name].mean() == pytest.approx(0, abs=4e-4)
    for direction in ("l0", "l0_reverse"):
        bias = weights[f"lstm.bias_ih_{direction}"] + weights[f"lstm.bias_hh_{direction}"]
        assert bias.tolist() == [0] * 800 + [5] * 800 + [0] * 1600
    assert not weights["classifier.bias"].any()


def test_the_bilstm_follows_equations_5_to_11():
    torch.manual_seed(0)
    network = RhsNetwork(classes=2, width=6).double()
    for weights in network.parameters():
        if weights.requires_grad:
            nn.init.normal_(weights, std=0.5)
    rhs = np.random.default_rng(0).normal(size=(100, 3))

    def final_state(sequence, direction):
        w, u, b = (
            np.split(getattr(network.lstm, f"{name}_{direction}").detach().numpy(), 4)
            for name in ("weight_ih", "weight_hh", "bias_ih")
        )
        h = c = np.zeros(6)
        for x in sequence:
            i, f, candidate, o = (w[k] @ x + u[k] @ h + b[k] for k in range(4))
            c = expit(i) * np.tanh(candidate) + expit(f) * c
            h = expit(o) * np.tanh(c)
        return h

    expected = final_state(rhs, "l0") + final_state(rhs[::-1], "l0_reverse")
    np.testing.assert_allclose(network(torch.tensor(rhs[None]))[0].detach(), expected, atol=1e-10)


def test_deepwriter_has_the_papers_layers():
    with torch.device("meta"):
        network, half = DeepWriterNetwork(classes=301), DeepWriterNetwork(classes=301, streams=1)
        maps, shapes = torch.zeros(1, 1, 113, 113), []
    for layer, after in zip(network.stream, [*network.stream[1:], None], strict=True):
        maps = layer(maps)
        if isinstance(layer, nn.Conv2d | nn.Linear | nn.MaxPool2d):
            shapes.append(tuple(maps.shape[1:]))
            assert isinstance(layer, nn.MaxPool2d) or isinstance(after, nn.ReLU)
    assert shapes == [
        (96, 55, 55), (96, 27, 27), (256, 27, 27), (256, 13, 13), (384, 13, 13), (384, 13, 13),
        (256, 13, 13), (256, 6, 6), (1024,), (1024,),
    ]  # fmt: skip
    assert [layer.p for layer in network.stream if isinstance(layer, nn.Dropout)] == [0.5, 0.5]
    assert count(network.stream.parameters()) == 13_809_344
    assert count(half.parameters()) == count(network.parameters())


def test_the_two_streams_share_weights_and_are_summed():
    network = DeepWriterNetwork(classes=2, width=6, dimensions=16).eval()
    pairs = torch.rand(3, 2, 113, 113)
    assert network(pairs).any()
    torch.testing.assert_close(network(pairs), network(pairs[:, :1]) + network(pairs[:, 1:]))


def test_a_line_image_keeps_its_pixels_and_proportions():
    page = scan_of(0, 0).pages[0] // 2 + 100
    (ribbon,) = ribbons_of(Scan((page,)))
    assert ribbon.darkness.shape == (113, round(113 * page.shape[1] / page.shape[0]))
    assert np.median(ribbon.darkness) == 255 - page.max()


def test_a_page_is_cut_into_lines_and_masks_are_not_read():
    lines = [scan_of(0, n).pages[0][:, :700] for n in range(3)]
    page = np.pad(np.vstack(lines), 60, constant_values=255)
    assert [len(ribbon.darkness) for ribbon in ribbons_of(Scan((page,)))] == [113] * 3
    assert len(ribbons_of(Scan((page,), masks=(Box(0, 0, 0, 820, 220),)))) == 2


@pytest.mark.parametrize("upright", [False, True])
def test_patches_are_adjacent_and_sampled_evenly_at_the_ratio(upright):
    picture = np.random.default_rng(0).integers(256, size=(113, 1225), dtype=np.uint8)
    ribbon = Ribbon(picture.T if upright else picture, None)
    assert ribbon.scanned(2, 0.1).tolist() == list(range(5, 1000, 10))
    assert len(ribbon.scanned(1, 0.2)) == round(0.2 * 1113)
    pair = [patch.T if upright else patch for patch in ribbon.window(999, 2)]
    np.testing.assert_allclose(np.hstack(pair) * 255, picture[:, 999:], atol=1e-3)


def test_an_image_too_short_for_two_patches_gives_one_overlapping_pair():
    ribbon = Ribbon(np.zeros((113, 150), np.uint8), None)
    assert ribbon.scanned(2, 0.1).tolist() == [0]
    assert ribbon.window(0, 2).shape == (2, 113, 113)
