"""Runs the RHS paper's network on raw pen movements."""

from collections.abc import Iterator

from core.ink.ink import Ink
from core.ink.normalise import Steps, normalise
from core.ink.rhs import raw_steps
from core.models.devices import Compute
from core.models.files import Model
from core.models.pen_runner import PenRunner
from core.models.rhs_network import RhsNetwork


class RhsRunner(PenRunner):
    network_type = RhsNetwork
    network: RhsNetwork
    rounded = False  # its input is raw, and its memory is a hundred steps long
    hop = 40

    def __init__(self, model: Model, compute: Compute) -> None:
        super().__init__(model, compute)
        self.length = self.network.length

    def views(self, ink: Ink) -> Iterator[Steps]:
        yield raw_steps(ink, self.network.strokes)

    def words(self, ink: Ink, steps: Steps) -> float:
        """Raw steps count the device's rate and the hover, so the ink is measured afresh."""
        return super().words(ink, normalise(ink))
