import os
import sys
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

from core.models.runner import model_of
from core.training import loop
from core.training.networks import batches_of, network_settings, new_network
from core.training.optimisers import AdamOrSgd, rate_at
from core.training.plan import recipe_for
from core.training.process_group import ProcessGroup
from core.training.recipes import RECIPES
from tests.corpora import TINY, items_of

cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def training_of(recipe, device="cpu", workers=0):
    items = items_of([0, 1], 1, medium="scan" if recipe.architecture == "deepwriter" else "ink")
    network = new_network(recipe, 2)
    return loop.Training(network, batches_of(items, recipe, workers), recipe, torch.device(device))


def test_the_recipes_have_the_papers_settings():
    rhs, half = RECIPES["rhs"], RECIPES["half-deepwriter"]
    assert (rhs.length, rhs.per_page, rhs.width, rhs.batch) == (100, 1000, 800, 128)
    assert {rate_at(step, rhs) for step in (0, rhs.steps - 1)} == {0.001}
    assert (half.batch, half.weight_decay, half.steps, half.ratio) == (256, 5e-4, 400_000, 0.2)
    rates = [rate_at(step, half) for step in (0, 99_999, 100_000, 399_999)]
    assert rates == pytest.approx([1e-2, 1e-2, 1e-3, 1e-5])


def test_deepwriter_is_fine_tuned_from_half_deepwriter_with_a_faster_softmax_layer():
    half = replace(TINY["deepwriter"], streams=1, seed=1)
    parent = model_of(new_network(half, 5), "deepwriter", network_settings(half, 5), {})
    recipe = recipe_for("deepwriter", {}, parent)
    assert (recipe.steps, recipe.streams, recipe.ratio) == (40_000, 2, 0.1)
    assert [rate_at(step, recipe) for step in (19_999, 20_000)] == pytest.approx([1e-3, 1e-4])
    network = new_network(recipe, 3, parent)
    assert network.classifier.out_features == 3
    assert np.array_equal(network.stream[0].weight.detach(), parent.weights["stream.0.weight"])

    biases = network.stream[0].bias, network.classifier.bias
    for bias in biases:
        bias.data.zero_()
        bias.grad = torch.ones_like(bias)
    optimiser = AdamOrSgd(network, recipe)
    optimiser.step(0.001)
    assert [bias[0].item() for bias in biases] == pytest.approx([-0.001, -0.01])
    assert optimiser.parts[0].defaults["momentum"] == 0.9


def test_each_page_gives_the_same_number_of_rhss():
    short, long = items_of([0], 1), [replace(item, page="one") for item in items_of([1], 4)]
    batches = batches_of(short + long, replace(RECIPES["rhs"], batch=4000))
    rhs, labels = batches.draw(np.random.default_rng(0))
    assert rhs.shape == (4000, 100, 3)
    assert labels.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("name", TINY)
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(name, tmp_path):
    whole = training_of(TINY[name])
    list(whole.run())
    first = training_of(TINY[name])
    list(islice(first.run(), 2))
    first.save(tmp_path / "checkpoint")
    second = training_of(TINY[name])
    second.restore(tmp_path / "checkpoint")
    assert [report.step for report in second.run()] == list(range(3, TINY[name].steps + 1))
    expected = whole.average.state_dict()
    torch.testing.assert_close(second.average.state_dict(), expected, rtol=0, atol=0)
    assert any(not torch.equal(expected[k], v) for k, v in first.average.state_dict().items())


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux only")
@pytest.mark.parametrize("name", TINY)
def test_workers_change_no_result(name, monkeypatch):
    alone = training_of(TINY[name])
    expected = list(alone.run())
    monkeypatch.setattr(ProcessGroup, "workers", 1)
    assert list(training_of(TINY[name], workers=1).run()) == expected


def first_gradients(group):
    recipe = replace(TINY["pen"], batch=9, precision="full")
    network, batches = new_network(recipe, 2), batches_of(items_of([0, 1], 1), recipe)
    next(loop.Training(network, batches, recipe, group.device, group).run())
    return {name: weights.grad for name, weights in network.named_parameters()}


def save_first_gradients(rank, folder):
    store = torch.distributed.FileStore(str(folder / "store"), 2)
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=2)
    torch.save(first_gradients(ProcessGroup(torch.device("cpu"), rank, 2)), folder / f"{rank}.pt")
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()


@pytest.mark.skipif(sys.platform == "win32", reason="names the loopback interface as Unix does")
def test_two_processes_average_the_gradients_of_a_network_with_batch_norm(tmp_path, monkeypatch):
    torch.multiprocessing.spawn(save_first_gradients, (tmp_path,), nprocs=2)
    monkeypatch.setattr(ProcessGroup, "parallel", lambda self, module: module)
    monkeypatch.setattr(ProcessGroup, "total", lambda self, values: values.tolist())
    first, second = (first_gradients(ProcessGroup(torch.device("cpu"), r, 2)) for r in (0, 1))
    expected = {name: (first[name] + second[name]) / 2 for name in first}
    assert not torch.allclose(first["front.0.1.weight"], second["front.0.1.weight"])
    for rank in (0, 1):
        found = torch.load(tmp_path / f"{rank}.pt")
        torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", ["pen", "image"])
def test_batch_norm_never_meets_channels_last_on_apples_gpu(name, monkeypatch):
    laid_out, layouts = loop._laid_out, []
    monkeypatch.setattr(torch.nn.Module, "to", lambda self, device: self)  # it stays on the CPU
    monkeypatch.setattr(loop, "_laid_out", lambda net, _: laid_out(net, torch.device("mps")))
    training = training_of(TINY[name])
    for layer in training._encoder.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.register_forward_hook(lambda _, x, __: layouts.append(x[0].is_contiguous()))
    assert np.isfinite(next(training.run()).loss)
    assert layouts and all(layouts)


@pytest.mark.parametrize(
    ("precision", "hardware", "expected"),
    [("mixed", True, True), ("mixed", False, False), ("full", True, False)],
)
def test_bfloat16_is_used_only_where_the_hardware_has_it(
    precision, hardware, expected, monkeypatch
):
    monkeypatch.setattr(loop, "has_bfloat16", lambda device: hardware)
    training, seen = training_of(replace(TINY["deepwriter"], precision=precision)), []
    training.average.stream.register_forward_hook(lambda _, __, output: seen.append(output.dtype))
    next(training.run())
    assert seen == [torch.bfloat16 if expected else torch.float32]


@cuda
@pytest.mark.parametrize("name", TINY)
def test_a_run_on_a_gpu_can_be_resumed_on_the_cpu(name, tmp_path):
    on_gpu = training_of(replace(TINY[name], precision="mixed"), "cuda")
    assert np.isfinite([report.loss for report in islice(on_gpu.run(), 2)]).all()
    on_gpu.save(tmp_path / "checkpoint")
    on_cpu = training_of(TINY[name])
    on_cpu.restore(tmp_path / "checkpoint")
    assert np.isfinite([report.loss for report in on_cpu.run()]).all()
