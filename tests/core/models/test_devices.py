import numpy as np
import pytest
import torch

from core.engine import Engine
from core.errors import ModelError
from core.gallery.entries import Provenance
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.models.devices import Compute, choose_device
from core.models.pen_network import PenNetwork
from core.options import Options
from core.training.networks import batches_of, new_network
from tests.corpora import TINY, items_of

GPU = choose_device().type
RHS = np.random.default_rng(0).normal(0, 0.2, (4, 96, 3)).astype(np.float32)


def test_folding_batch_norm_changes_no_result():
    network = PenNetwork(width=16, dimensions=8)
    network(torch.from_numpy(RHS))  # gives the batch norms statistics
    expected = network.eval()(torch.from_numpy(RHS)).detach().numpy()
    compute = Compute("cpu")
    np.testing.assert_allclose(compute.run(compute.prepare(network), RHS), expected, atol=1e-4)


def test_after_a_gpu_fault_work_goes_on_on_the_cpu():
    compute = Compute("cuda:99")
    network = compute.prepare(PenNetwork(width=16, dimensions=8))
    for _ in range(2):
        np.testing.assert_array_equal(compute.run(network, RHS), Compute("cpu").run(network, RHS))
    assert compute.describe() == "CPU"
    (notice,) = compute.notices
    assert "GPU failed" in notice


def test_a_mistyped_device_is_named():
    with pytest.raises(ModelError, match="'gpu' is not a compute device"):
        Compute("gpu")


@pytest.mark.skipif(GPU == "cpu", reason="needs a GPU")
@pytest.mark.parametrize("name", TINY)
def test_the_gpu_embeds_batches_of_any_size_in_any_order(name):
    gpu, cpu, recipe = Compute(GPU), Compute("cpu"), TINY[name]
    network = cpu.prepare(new_network(recipe, 2))
    items = items_of([0, 1], 1, medium="scan" if name == "deepwriter" else "ink")
    batches, random = batches_of(items, recipe), np.random.default_rng(0)
    for count in (3, 1, 4, 2, 1, 3):
        batch = batches.draw(random)[0][:count]
        found, expected = gpu.run(network, batch), cpu.run(network, batch)
        assert np.linalg.norm(found - expected) < 0.005 * np.linalg.norm(expected)
    assert gpu.notices == []


@pytest.mark.skipif(GPU == "cpu", reason="needs a GPU")
def test_the_gpu_decides_as_the_cpu_does(tmp_path):
    verdicts = {}
    for device in ("cpu", GPU):
        engine = Engine(tmp_path / device, Options(device=device))
        for number in range(3):
            samples = [(synthetic_writer(number).write(t), Provenance()) for t in SENTENCES[:4]]
            engine.enrol(f"Writer {number}", samples)
        verdicts[device] = [
            engine.identify(synthetic_writer(n).write(SENTENCES[6])) for n in range(6)
        ]
        assert engine.take_notices() == []
    for cpu, gpu in zip(*verdicts.values(), strict=True):
        assert (gpu.decision, gpu.writer) == (cpu.decision, cpu.writer)
        assert gpu.unknown_probability == pytest.approx(cpu.unknown_probability, abs=0.02)
