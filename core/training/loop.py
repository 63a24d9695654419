"""The one training loop: any encoder, any source of batches, resumable at any step."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import load, save
from torch import nn

from core.formats.saving import save_private
from core.training.losses import MarginSoftmax, Softmax
from core.training.optimisers import AdamOrSgd, MuonAndAdam, rate_at
from core.training.process_group import ProcessGroup
from core.training.recipes import READERS, Recipe
from core.training.workers import in_order

MARGIN_RAMP_STEPS = 1500
AVERAGED_STEPS = 300
IMPRINTED_WINDOWS = 8  # for each class, on average


class Batches(Protocol):
    classes: int
    real_classes: int  # the first; each kind of virtual writer then has as many

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Windows and their classes, decided by `random` alone."""


@dataclass(frozen=True)
class StepReport:
    step: int
    loss: float
    accuracy: float


def has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _laid_out(encoder: nn.Module, device: torch.device) -> nn.Module:
    """`encoder` on `device`, channels-last where that is safe, since it is faster.

    On Apple's GPU, torch 2.13 gets batch norm's gradients wrong in that layout.
    """
    if device.type != "mps":
        return encoder.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    for layer in encoder.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].contiguous())
    return encoder.to(device)


class _Objective(nn.Module):
    """Encoder and classifier as the one module that DistributedDataParallel needs."""

    def __init__(self, encoder: nn.Module, classifier: nn.Module) -> None:
        super().__init__()
        self.encoder, self.classifier = encoder, classifier

    def forward(self, windows: torch.Tensor, labels: torch.Tensor, margin: float) -> torch.Tensor:
        """The loss and the accuracy."""
        if callable(loss := getattr(self.encoder, "loss", None)):
            return torch.stack(loss(windows, labels))
        return torch.stack(self.classifier(self.encoder(windows), labels, margin))


class Training:
    """An encoder being trained. `average` is the result.

    In the shipped recipes that is a moving average of the weights, and in the papers' the last.
    """

    def __init__(
        self,
        encoder: nn.Module,
        batches: Batches,
        recipe: Recipe,
        device: torch.device,
        group: ProcessGroup | None = None,
    ) -> None:
        self.recipe, self.step = recipe, 0
        self._batches, self._device, self._group = batches, device, group or ProcessGroup(device)
        self._encoder = self.average = encoder = _laid_out(encoder, device)
        self._modules = nn.ModuleDict({"encoder": encoder})
        self.classifier: Any = nn.Module()  # a reader has none
        self._optimiser: MuonAndAdam | AdamOrSgd
        if recipe.optimiser == "muon":
            self.average = copy.deepcopy(encoder).eval()
            if recipe.architecture not in READERS:
                self.classifier = MarginSoftmax(
                    recipe.dimensions, batches.classes, batches.real_classes
                ).to(device)
            self._modules.update({"classifier": self.classifier, "average": self.average})
            self._optimiser = MuonAndAdam(encoder, self.classifier, recipe.weight_decay)
        else:
            self.classifier = Softmax(encoder.get_submodule("classifier"))
            self._optimiser = AdamOrSgd(encoder, recipe)

    def keep_statistics(self) -> None:
        """Leave batch norm's means as they are. A few writers' would shift every embedding."""
        for layer in self._encoder.modules():
            if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                layer.eval()

    def imprint(self) -> None:
        """Fit the classifier to an encoder that is already trained, before the first step."""
        if not isinstance(self.classifier, MarginSoftmax):
            return
        device, random = self._device, np.random.default_rng(self.recipe.seed)
        count = -(-IMPRINTED_WINDOWS * self._batches.classes // self.recipe.batch)
        drawn = (map(torch.from_numpy, self._batches.draw(random)) for _ in range(count))
        with self._precision():
            self.classifier.imprint((self.average(w.to(device)), c.to(device)) for w, c in drawn)

    def _precision(self) -> torch.autocast:
        mixed = self.recipe.precision == "mixed" and has_bfloat16(self._device)
        return torch.autocast(self._device.type, torch.bfloat16, enabled=mixed)

    def run(self) -> Iterator[StepReport]:
        """Take the remaining steps, yielding after each. A group shares out every batch."""
        recipe, device, group = self.recipe, self._device, self._group
        averaged = [t for t in self.average.state_dict().values() if t.is_floating_point()]
        current = [t for t in self._encoder.state_dict().values() if t.is_floating_point()]
        objective = group.parallel(_Objective(self._encoder, self.classifier))
        for seed, share, *batch in in_order(
            self._share, range(self.step, recipe.steps), group.workers
        ):
            torch.manual_seed(seed)
            windows, labels = (tensor.to(device) for tensor in batch)
            margin = recipe.margin * min(self.step / MARGIN_RAMP_STEPS, 1)
            with self._precision():
                figures = objective(windows, labels, margin) * share
            self._modules.zero_grad()
            (figures[0] * group.size).backward()  # the shares' gradients are averaged, not added
            self._optimiser.step(rate_at(self.step, recipe))
            self.step += 1
            if self.average is not self._encoder:
                torch._foreach_lerp_(averaged, current, 1 / min(1 + self.step / 10, AVERAGED_STEPS))
            yield StepReport(self.step, *group.total(figures))

    def _share(self, step: int) -> tuple[int, float, torch.Tensor, torch.Tensor]:
        """A seed for dropout, this process's share of the batch, and its windows and classes."""
        random, group = np.random.default_rng([self.recipe.seed, step]), self._group
        seed = int(random.integers(2**31)) + group.rank
        drawn = self._batches.draw(random)
        windows, labels = (torch.from_numpy(array[group.rank :: group.size]) for array in drawn)
        return seed, len(labels) / len(drawn[1]), windows.contiguous(), labels.contiguous()

    def save(self, path: Path, **notes: Any) -> None:
        """Write a checkpoint, replacing the last one only once it is whole."""
        tensors = dict(self._modules.state_dict())
        for number, part in enumerate(self._optimiser.parts):
            for index, state in part.state_dict()["state"].items():
                tensors |= {f"optimiser/{number}/{index}/{key}": t for key, t in state.items()}
        packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        save_private(path, save(packed, {"training": json.dumps({"step": self.step, **notes})}))

    def restore(self, path: Path) -> None:
        self.step = notes_of(path)["step"]
        tensors = load(path.read_bytes())  # Windows cannot replace a file that is memory-mapped
        saved = [part.state_dict() for part in self._optimiser.parts]
        for name in [name for name in tensors if name.startswith("optimiser/")]:
            _, number, index, key = name.split("/")
            saved[int(number)]["state"].setdefault(int(index), {})[key] = tensors.pop(name)
        self._modules.load_state_dict(tensors)
        for part, state in zip(self._optimiser.parts, saved, strict=True):
            part.load_state_dict(state)


def notes_of(checkpoint: Path) -> dict[str, Any]:
    """Its step, and whatever else `Training.save` was given."""
    with safe_open(checkpoint, "pt") as file:
        return dict(json.loads(file.metadata()["training"]))
