"""What the user can choose about how the engine decides."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

RunnerChoice = Literal["bilstm", "cnn", "both"]

DEFAULT_FALSE_NAMING_RATE = 0.02
FALSE_NAMING_RATES = (0.001, 0.005, 0.02, 0.05, 0.1)  # those that the window offers


@dataclass(frozen=True)
class Options:
    runners: RunnerChoice = "both"  # for ink; a scan is always read by the CNN
    false_naming_rate: float = DEFAULT_FALSE_NAMING_RATE  # share of strangers who may be named
    models: tuple[Path, ...] = ()  # each replaces the shipped model of its runner
    device: str = "auto"  # or a torch device name
