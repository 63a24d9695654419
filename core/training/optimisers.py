"""The optimiser of the shipped recipes."""

import torch
from torch import Tensor, nn


def _as_matrix(weights: Tensor) -> Tensor:
    """A view with one row for each output, for kernels stored channels-last."""
    return (weights.permute(0, 2, 3, 1) if weights.ndim == 4 else weights).view(len(weights), -1)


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
