"""The one training loop: any encoder, any source of batches, resumable at any step."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from core.training.losses import MarginSoftmax
from core.training.optimisers import MuonAndAdam
from core.training.recipes import Recipe

WARM_UP_STEPS = 100
MARGIN_RAMP_STEPS = 1500
AVERAGED_STEPS = 300


class Batches(Protocol):
    classes: int

    def draw(self, random: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Windows and their classes, decided by `random` alone."""


@dataclass(frozen=True)
class StepReport:
    step: int
    loss: float
    accuracy: float


class Training:
    """An encoder being trained. `average`, a moving average of its weights, is the result."""

    def __init__(
        self, encoder: nn.Module, batches: Batches, recipe: Recipe, device: torch.device
    ) -> None:
        self.recipe, self.step = recipe, 0
        self._batches, self._device = batches, device
        encoder = encoder.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average: nn.Module = copy.deepcopy(encoder).eval()
        self._encoder = encoder
        self._classifier = MarginSoftmax(recipe.dimensions, batches.classes).to(device)
        self._modules = nn.ModuleDict(
            {"encoder": encoder, "classifier": self._classifier, "average": self.average}
        )
        self._optimiser = MuonAndAdam(encoder, self._classifier, recipe.weight_decay)

    def run(self) -> Iterator[StepReport]:
        """Take the remaining steps, yielding after each."""
        recipe, device = self.recipe, self._device
        averaged = [t for t in self.average.state_dict().values() if t.is_floating_point()]
        current = [t for t in self._encoder.state_dict().values() if t.is_floating_point()]
        while self.step < recipe.steps:
            random = np.random.default_rng([recipe.seed, self.step])
            torch.manual_seed(random.integers(2**31))
            windows, labels = (torch.from_numpy(a).to(device) for a in self._batches.draw(random))
            margin = recipe.margin * min(self.step / MARGIN_RAMP_STEPS, 1)
            with torch.autocast(device.type, torch.bfloat16):
                loss, accuracy = self._classifier(self._encoder(windows), labels, margin)
            self._modules.zero_grad()
            loss.backward()
            self._optimiser.step(self._rate())
            self.step += 1
            torch._foreach_lerp_(averaged, current, 1 / min(1 + self.step / 10, AVERAGED_STEPS))
            yield StepReport(self.step, loss.item(), accuracy.item())

    def _rate(self) -> float:
        left = 1 - self.step / self.recipe.steps
        return self.recipe.rate * min(
            (self.step + 1) / WARM_UP_STEPS, 1, left / self.recipe.cooldown
        )

    def save(self, path: Path) -> None:
        """Write a checkpoint, replacing the last one only once it is whole."""
        tensors = dict(self._modules.state_dict())
        for number, part in enumerate(self._optimiser.parts):
            for index, state in part.state_dict()["state"].items():
                tensors |= {f"optimiser/{number}/{index}/{key}": t for key, t in state.items()}
        draft = path.with_name(path.name + ".draft")
        packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        save_file(packed, draft, {"training": json.dumps({"step": self.step})})
        draft.replace(path)

    def restore(self, path: Path) -> None:
        with safe_open(path, "pt") as file:
            self.step = json.loads(file.metadata()["training"])["step"]
        tensors = load_file(path)
        saved = [part.state_dict() for part in self._optimiser.parts]
        for name in [name for name in tensors if name.startswith("optimiser/")]:
            _, number, index, key = name.split("/")
            saved[int(number)]["state"].setdefault(int(index), {})[key] = tensors.pop(name)
        self._modules.load_state_dict(tensors)
        for part, state in zip(self._optimiser.parts, saved, strict=True):
            part.load_state_dict(state)
