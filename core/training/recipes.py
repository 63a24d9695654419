"""Named training set-ups, every setting of which can be overridden."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    architecture: str
    steps: int
    batch: int
    rate: float
    weight_decay: float
    width: int
    dimensions: int = 256
    cooldown: float = 0.4  # the last share of the steps, over which the rate falls to zero
    margin: float = 0.2
    augment: bool = True
    guises: float = 0.0  # share of windows shown in a guise, as another writer's
    aside: float = 0.15  # share of each corpus's writers kept for calibration
    aside_sources: tuple[str, ...] = ("aga", "hpp", "kai", "nic", "phi")  # UNIPEN devices
    seed: int = 0


RECIPES = {
    "pen": Recipe("pen", 36000, batch=256, rate=0.003, weight_decay=0.1, width=128, guises=0.3),
}
