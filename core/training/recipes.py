"""Named training set-ups, every setting of which can be overridden."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from core.ink.rhs import Sampling, Strokes
from core.sample import Medium


@dataclass(frozen=True)
class Recipe:
    architecture: str
    steps: int
    batch: int
    rate: float
    weight_decay: float
    width: int
    dimensions: int = 256
    cooldown: float = 0.6  # the last share of the steps, over which the rate falls to zero
    margin: float = 0.05
    augment: bool = True
    guises: float = 0.0  # share of windows shown as a virtual writer's
    aside: float = 0.15  # share of each corpus's writers kept for calibration
    aside_sources: tuple[str, ...] = ("aga", "hpp", "kai", "nic", "phi")  # UNIPEN devices
    seed: int = 0
    held_out: float = 0.0  # share of each training writer's sessions or pages kept for testing
    optimiser: Literal["muon", "adam", "sgd"] = "muon"
    stages: int = 1  # for Adam and SGD: the rate falls tenfold from each equal stage to the next
    classifier_rate: float = 1.0  # for Adam and SGD: a factor on the softmax layer's rate
    precision: Literal["mixed", "full"] = "mixed"  # mixed only where the hardware has bfloat16
    start: Literal["imagenet", "random"] = "imagenet"  # of the image network
    length: int = 100  # steps in one of the paper's RHSs
    per_page: int = 1000  # RHSs
    strokes: Strokes = "hybrid"
    sampling: Sampling = "random"
    streams: int = 2  # of DeepWriter
    ratio: float = 0.1  # share of an image's patches that DeepWriter reads
    fonts: str = ""  # the folder of those in which the page reader meets print; else the system's
    drawings: str = ""  # a folder of SVG line art, which the ink reader meets besides its own


@dataclass(frozen=True)
class Reader:
    """A network that tells what is writing, and not whose. It needs no labels and no calibration.

    The network has `loss(inputs, targets)`, which gives the loss and the accuracy.
    """

    name: str  # of the shipped file
    media: tuple[Medium, ...]
    network: str
    batches: str
    settings: tuple[str, ...] = ()  # besides those that every reader has


READERS = {
    "page-reader": Reader(
        "page_reader",
        ("scan", "ink"),
        "core.training.pages.loss:LearningPageNetwork",
        "core.training.pages.batches:PageBatches",
        ("fonts",),
    ),
    "strip-reader": Reader(
        "strip_reader",
        ("scan", "ink"),
        "core.training.pages.strips:LearningStripNetwork",
        "core.training.pages.strips:StripBatches",
        ("fonts",),
    ),
    "ink-reader": Reader(
        "ink_reader",
        ("ink",),
        "core.training.ink_reader:Network",
        "core.training.ink_reader:InkReaderBatches",
        ("drawings",),
    ),
}

_PAPERS: dict[str, Any] = {"aside_sources": (), "held_out": 1 / 3}
_RHS = Recipe("rhs", 200_000, 128, 0.001, weight_decay=0, width=800, optimiser="adam", **_PAPERS)
_DEEPWRITER = Recipe(
    "deepwriter", 400_000, 256, 0.01, 5e-4, 96, 1024, optimiser="sgd", stages=4, **_PAPERS
)

RECIPES = {
    "pen": Recipe("pen", 26_000, 2048, 0.005, 0.2, width=128, dimensions=768, guises=0.5),
    "image": Recipe(
        "image", 18_500, 256, 0.002, 0.2, width=64, dimensions=512, margin=0.1, guises=0.3
    ),
    "rhs": _RHS,
    "rhs-real": replace(_RHS, strokes="real"),
    "rhs-fixed": replace(_RHS, sampling="fixed"),
    "deepwriter": _DEEPWRITER,
    "half-deepwriter": replace(_DEEPWRITER, streams=1, ratio=0.2),
    "ink-reader": Recipe("ink-reader", 30_000, 12, 0.006, 0.05, width=96),
    "page-reader": Recipe("page-reader", 54_000, 8, 0.004, 0.05, width=16, cooldown=0.5),
    "strip-reader": Recipe("strip-reader", 18_000, 64, 0.004, 0.05, width=16),
}

# What changes when a recipe starts from a trained model.
FINE_TUNING: dict[str, dict[str, Any]] = {
    "pen": {"steps": 2000, "batch": 256, "rate": 0.0005},
    "image": {"steps": 1000, "batch": 64, "rate": 0.0003},
    "deepwriter": {"steps": 40_000, "rate": 0.001, "stages": 2, "classifier_rate": 10.0},
}
