"""How far the page reader's maps are from those of a composed sheet."""

import torch
from torch import Tensor
from torch.nn import functional

from core.models.page_network import PageNetwork
from core.scan.glance import Lie, Map

ON_HAND, ON_MIDDLE, ON_LIE = 2.0, 2.0, 0.55  # weights beside those of print and ruling
ON_DROP, ON_SIZE = 0.3, 0.3


class LearningPageNetwork(PageNetwork):
    def loss(self, glances: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
        """The loss, and the share of cells that are rightly taken for handwriting or not."""
        maps = self(glances).float().contiguous()
        weights = maps.new_tensor([ON_HAND, 1, 1, ON_MIDDLE])
        marks = functional.binary_cross_entropy_with_logits(
            maps[:, : Map.DROP], truth[:, : Map.DROP], reduction="none"
        )
        lies, sizes = truth[:, Map.LIE].long(), truth[:, Map.SIZE]
        level, sized = (lies >= 0) & (lies != Lie.SIDEWAYS), ~sizes.isnan()
        drop = ((maps[:, Map.DROP] - truth[:, Map.DROP]).abs() * level).sum() / (level.sum() + 1)
        size = ((maps[:, Map.SIZE] - sizes.nan_to_num()).abs() * sized).sum() / (sized.sum() + 1)
        some = lies[:, ::2, ::2]  # neighbouring cells share their answer
        lie = functional.cross_entropy(
            maps[:, Map.LIE :, ::2, ::2], some, ignore_index=-1, reduction="sum"
        ) / ((some >= 0).sum() + 1)
        loss = (
            (marks.mean(dim=(0, 2, 3)) * weights).sum()
            + ON_DROP * drop
            + ON_SIZE * size
            + ON_LIE * lie
        )
        right = (maps[:, Map.HAND] > 0) == (truth[:, Map.HAND] > 0.5)
        return loss.float(), torch.mean(right.float())
