"""A calibration fitted on a handful of writers is too sure of itself, so names need more."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.models.files import Model
from core.training.corpus import Item

ENOUGH_ASIDE = 20  # writers in one medium
LOG_ODDS_PER_WRITER = 0.5  # asked in addition, for each that is missing


def lacking(aside: Sequence[Item], medium: str) -> int:
    return max(ENOUGH_ASIDE - len({item.writer for item in aside if item.medium == medium}), 0)


def cautious(model: Model, aside: Sequence[Item]) -> Model:
    """`model`, with higher thresholds in each medium of which `aside` has too few writers."""
    raised = {
        key: np.maximum(odds, 0) + LOG_ODDS_PER_WRITER * missing
        for key, odds in model.calibration.items()
        if key.endswith("/stranger_odds") and (missing := lacking(aside, key.split("/")[0]))
    }
    return replace(model, calibration={**model.calibration, **raised})
