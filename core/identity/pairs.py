"""Whether two pieces of writing are by one hand: one is made a gallery's only writer."""

from collections.abc import Sequence

import numpy as np

from core.identity.panel import Panel
from core.identity.space import Floats, Summaries
from core.progress import Listener, Progress, ignore
from core.reading.reading import Reading


def pair_ratios(
    panel: Panel,
    known: Sequence[Reading],
    questioned: Sequence[Reading],
    listener: Listener = ignore,
) -> Floats:
    """(known, questioned) natural log ratios, same writer against different. All of one medium.

    A pair that no runner could read both sides of gets 0.
    """
    medium = known[0].medium
    names = panel.names(medium)
    spaces = {name: panel.calibration(name, medium).space for name in names}
    summaries = {
        name: Summaries.join(
            [space.summarise(r.windows.get(name, panel.nothing(name, medium))) for r in questioned]
        )
        for name, space in spaces.items()
    }
    readers = [tuple(reading.windows) for reading in questioned]
    found = np.zeros((len(known), len(questioned)), np.float32)
    for row, reading in enumerate(known):
        listener(Progress("Comparing the samples", row, len(known)))
        judge = panel.judge_of(medium, {"known": reading.windows})
        ratios = {
            name: judge.calibrations[name].weigh(judge.heads[name], summaries[name])[:, 0]
            for name in reading.windows
        }
        for theirs in set(readers):
            columns = np.array([each == theirs for each in readers])
            if shared := {name: ratios[name][columns] for name in theirs if name in ratios}:
                found[row, columns] = judge.fusion(shared)
    return found


def mutual_ratios(panel: Panel, readings: Sequence[Reading], listener: Listener = ignore) -> Floats:
    """(readings, readings), averaged over both directions so that order does not matter."""
    ratios = pair_ratios(panel, readings, readings, listener)
    return np.asarray((ratios + ratios.T) / 2)
