"""The optimisers and their schedules."""

import torch
from torch import Tensor, nn

from core.training.recipes import Recipe

WARM_UP_STEPS = 100
MOMENTUM = 0.9


def rate_at(step: int, recipe: Recipe) -> float:
    if recipe.optimiser != "muon":
        return float(recipe.rate / 10 ** (step * recipe.stages // recipe.steps))
    left = 1 - step / recipe.steps
    return recipe.rate * min((step + 1) / WARM_UP_STEPS, 1, left / recipe.cooldown)


def _as_matrix(weights: Tensor) -> Tensor:
    """A view with one row for each output, whether or not a kernel is stored channels-last."""
    stored = weights if weights.is_contiguous() else weights.permute(0, 2, 3, 1)
    return stored.view(len(weights), -1)


class MuonAndAdam:
    """Muon for the encoder's matrices and kernels, AdamW for its vectors and for the classifier."""

    def __init__(self, encoder: nn.Module, classifier: nn.Module, weight_decay: float) -> None:
        trained = [weights for weights in encoder.parameters() if weights.requires_grad]
        # torch's Muon takes matrices only, so it is given views that share the kernels' memory.
        self._views = [(p, _as_matrix(p.detach())) for p in trained if p.ndim > 1]
        matrices = [view for _, view in self._views]
        groups = [
            {"params": [p for p in trained if p.ndim == 1], "weight_decay": 0.0},
            {"params": list(classifier.parameters()), "weight_decay": weight_decay},
        ]
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.Muon(matrices, weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(groups, fused=True),
        ]

    def step(self, rate: float) -> None:
        for weights, view in self._views:
            assert weights.grad is not None
            view.grad = _as_matrix(weights.grad)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate
            part.step()


class AdamOrSgd:
    """The papers' optimisers, for a network that ends in its own `classifier`."""

    def __init__(self, network: nn.Module, recipe: Recipe) -> None:
        named = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
        groups = [
            {
                "params": [p for n, p in named if n.startswith("classifier") == last],
                "factor": factor,
            }
            for last, factor in ((False, 1.0), (True, recipe.classifier_rate))
        ]
        decay = recipe.weight_decay
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.Adam(groups, weight_decay=decay)
            if recipe.optimiser == "adam"
            else torch.optim.SGD(groups, momentum=MOMENTUM, weight_decay=decay)
        ]

    def step(self, rate: float) -> None:
        for group in self.parts[0].param_groups:
            group["lr"] = rate * group["factor"]
        self.parts[0].step()
