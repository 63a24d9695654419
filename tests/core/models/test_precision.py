import copy

import numpy as np
import pytest
import torch
from torch import nn

from core.models import precision
from core.models.architectures import runner_type
from core.models.devices import EXACT_CPU, Compute
from core.models.files import read_model, shipped_model
from tests.corpora import ink_of

fast_cpu = pytest.mark.skipif(not precision.has_bfloat16(), reason="needs a CPU with bfloat16")
PICTURES = np.random.default_rng(0).random((2, 4, 12, 20), np.float32)


def distance(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def embeddings(name, device):
    model = read_model(shipped_model(name))
    return runner_type(model.architecture)(model, Compute(device)).embed(ink_of(0, 0)).embeddings


@pytest.fixture
def asked_again():
    precision.has_bfloat16.cache_clear()
    yield
    precision.has_bfloat16.cache_clear()


@fast_cpu
@pytest.mark.parametrize("name", ["bilstm", "cnn"])
def test_rounding_moves_the_shipped_embeddings_a_little(name):
    rounded = embeddings(name, "cpu")
    assert rounded.dtype == np.float32
    assert 0 < distance(rounded, embeddings(name, EXACT_CPU)) < 0.03


@fast_cpu
def test_only_a_relu_that_comes_next_is_fused():
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Conv2d(4, 8, 3, 2, 2, dilation=2, groups=2, bias=False),
        nn.AvgPool2d(2),
        nn.ReLU(),
        nn.Conv2d(8, 8, 3, padding=1),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.Conv2d(8, 3, 1),
    )
    compute = Compute("cpu")
    exact = compute.run(compute.prepare(copy.deepcopy(network)), PICTURES)
    found = compute.run(compute.prepare(network, rounded=True), PICTURES)
    assert 0 < distance(found, exact) < 0.02


@pytest.mark.usefixtures("asked_again")
def test_a_cpu_without_the_instructions_keeps_float32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict, raising=False)
    np.testing.assert_array_equal(embeddings("bilstm", "cpu"), embeddings("bilstm", EXACT_CPU))


@pytest.mark.usefixtures("asked_again")
def test_a_torch_without_the_operators_keeps_float32(monkeypatch):
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    np.testing.assert_array_equal(embeddings("bilstm", "cpu"), embeddings("bilstm", EXACT_CPU))


@fast_cpu
def test_the_operators_are_found_without_moving_the_random_numbers(asked_again):
    before = torch.get_rng_state()
    assert precision.has_bfloat16()
    assert torch.equal(before, torch.get_rng_state())
