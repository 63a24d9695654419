"""A sample as the runners see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.sample import Medium
from core.windows import RunnerName, Windows


@dataclass(frozen=True, eq=False)
class Reading:
    medium: Medium
    windows: Mapping[RunnerName, Windows]  # only runners that found something to read
    fault: str = ""  # why this is not handwriting

    @property
    def words(self) -> float:
        """About how much was written, by the first runner's count."""
        return next((float(windows.words.sum()) for windows in self.windows.values()), 0.0)


def joined(readings: Sequence[Reading]) -> Reading:
    """Readings of one medium taken as one. Their windows' places no longer mean anything."""
    names = dict.fromkeys(name for reading in readings for name in reading.windows)
    windows = {
        name: Windows.join([r.windows[name] for r in readings if name in r.windows])
        for name in names
    }
    fault = readings[0].fault if all(reading.fault for reading in readings) else ""
    return Reading(readings[0].medium, windows, fault)
