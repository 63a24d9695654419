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
from safetensors.torch import load_file, save
from torch import nn

from core.formats.saving import save_private
from core.training.losses import MarginSoftmax, Softmax
from core.training.optimisers import AdamOrSgd, MuonAndAdam, rate_at
from core.training.recipes import Recipe
from core.training.team import Team
from core.training.workers import in_order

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


def has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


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
        team: Team | None = None,
    ) -> None:
        self.recipe, self.step = recipe, 0
        self._batches, self._device, self._team = batches, device, team or Team(device)
        encoder = encoder.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._encoder = self.average = encoder
        self._modules = nn.ModuleDict({"encoder": encoder})
        self.classifier: MarginSoftmax | Softmax
        self._optimiser: MuonAndAdam | AdamOrSgd
        if recipe.optimiser == "muon":
            self.average = copy.deepcopy(encoder).eval()
            self.classifier = MarginSoftmax(recipe.dimensions, batches.classes).to(device)
            self._modules.update({"classifier": self.classifier, "average": self.average})
            self._optimiser = MuonAndAdam(encoder, self.classifier, recipe.weight_decay)
        else:
            self.classifier = Softmax(encoder.get_submodule("classifier"))
            self._optimiser = AdamOrSgd(encoder, recipe)

    def run(self) -> Iterator[StepReport]:
        """Take the remaining steps, yielding after each. A team shares out every batch."""
        recipe, device, team = self.recipe, self._device, self._team
        mixed = recipe.precision == "mixed" and has_bfloat16(device)
        averaged = [t for t in self.average.state_dict().values() if t.is_floating_point()]
        current = [t for t in self._encoder.state_dict().values() if t.is_floating_point()]
        for seed, *batch in in_order(self._share, range(self.step, recipe.steps), team.workers):
            torch.manual_seed(seed)
            windows, labels = (tensor.to(device) for tensor in batch)
            margin = recipe.margin * min(self.step / MARGIN_RAMP_STEPS, 1)
            with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
                loss, accuracy = self.classifier(self._encoder(windows), labels, margin)
            figures = torch.stack([loss, accuracy]) * (len(labels) / recipe.batch)
            self._modules.zero_grad()
            figures[0].backward()
            gradients = [p.grad for p in self._modules.parameters() if p.grad is not None]
            team.add_up([figures.detach(), *gradients])
            self._optimiser.step(rate_at(self.step, recipe))
            self.step += 1
            if self.average is not self._encoder:
                torch._foreach_lerp_(averaged, current, 1 / min(1 + self.step / 10, AVERAGED_STEPS))
            yield StepReport(self.step, *figures.tolist())

    def _share(self, step: int) -> tuple[int, torch.Tensor, torch.Tensor]:
        """A seed for dropout, and this process's windows and classes."""
        random, team = np.random.default_rng([self.recipe.seed, step]), self._team
        seed = int(random.integers(2**31)) + team.rank
        windows, labels = (array[team.rank :: team.size] for array in self._batches.draw(random))
        return seed, torch.from_numpy(windows).contiguous(), torch.from_numpy(labels).contiguous()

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
        tensors = load_file(path)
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
