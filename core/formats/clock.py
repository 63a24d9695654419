"""The unit of a file's timestamps, from the rate at which pens report."""

import numpy as np

from core.formats.hints import AmbiguityError, TimeUnit
from core.formats.points import Flags, Floats, check_finite

MILLISECONDS: dict[TimeUnit, float] = {"s": 1e3, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
PERIODS_MS = (0.3, 200.0)  # 5 to 3,300 points a second: under a factor of 1,000, so one unit fits


def milliseconds(
    time: Floats, breaks: Flags, unit: TimeUnit | None, *, usual: TimeUnit | None = None
) -> Floats:
    """`time` in milliseconds. `usual` is the format's own unit, taken where none fits."""
    check_finite({"time": time})
    if unit is not None:
        return time * MILLISECONDS[unit]
    steps = np.diff(time)[~breaks[1:]]
    if not (steps > 0).any():
        return time
    # Batches share a timestamp, which spoils the median; pauses spoil the plain mean.
    period = steps[(steps >= 0) & (steps <= 5 * np.median(steps[steps > 0]))].mean()
    for factor in MILLISECONDS.values():
        if PERIODS_MS[0] <= period * factor <= PERIODS_MS[1]:
            return time * factor
    if usual is not None:
        return time * MILLISECONDS[usual]
    raise AmbiguityError(
        f"Time advances by {period:.3g} a point, which fits no usual unit. "
        "Give --time-unit s, ms, us or ns.",
        "time_unit",
    )
