"""A runner cuts a sample into windows and embeds them with a frozen encoder."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from core.errors import ModelError
from core.models.devices import Compute
from core.models.files import Model, fingerprint_of
from core.sample import Medium, Sample
from core.windows import RunnerName, Windows


class Runner(ABC):
    """One subclass for each architecture. Long ink reaches it a passage at a time."""

    name: ClassVar[RunnerName]
    media: ClassVar[tuple[Medium, ...]]
    network_type: ClassVar[type[nn.Module]]
    rounded: ClassVar[bool] = True  # whether its network may run in a lower precision
    network: Any  # has `dimensions`

    def __init__(self, model: Model, compute: Compute) -> None:
        self.model, self.compute = model, compute
        try:
            network = self.network_type(**model.settings)
            network.load_state_dict({k: torch.from_numpy(v) for k, v in model.weights.items()})
        except (RuntimeError, TypeError) as error:
            raise ModelError(f"The model's weights do not fit its network: {error}") from error
        self.network = compute.prepare(network, rounded=self.rounded)

    @abstractmethod
    def embed(self, sample: Sample) -> Windows:
        """Evenly spaced windows over the whole sample; none if ink is too short for one."""

    def embed_at(self, sample: Sample, even: Windows, shares: NDArray[np.float64]) -> Windows:
        """Windows at rising `shares` (0 to 1) of the way through. By default they are of `even`."""
        return even[np.unique((shares * len(even)).astype(np.int64))]


def model_of(
    network: nn.Module, architecture: str, settings: Mapping[str, Any], about: Mapping[str, Any]
) -> Model:
    """A trained network as a model to store, with its kernels and matrices in half precision."""
    weights = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous().numpy()
        for name, tensor in network.state_dict().items()
    }
    return Model(architecture, settings, weights, fingerprint_of(weights), about)
