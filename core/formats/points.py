"""The last step of every ink reader: columns of numbers become checked Ink."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.formats import limits
from core.ink.ink import Ink

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Columns = Mapping[str, Floats]  # x, y, perhaps time (ms), and channels named as in Ink

ANGLES = ("tilt_x", "tilt_y", "azimuth", "altitude", "rotation")


def assemble(columns: Columns, *, down: Flags | None = None, breaks: Flags | None = None) -> Ink:
    """A stroke starts where the pen comes down, and at each touching point marked in `breaks`."""
    count = len(columns["x"])
    limits.check(count, limits.POINTS, "points")
    check_finite(columns)
    down = np.ones(count, bool) if down is None else down
    if not down.any():
        raise SampleError("The file holds no pen strokes.")
    start = np.r_[True, ~down[:-1]]
    return Ink(
        np.column_stack([columns["x"], columns["y"]]),
        down,
        down & (start if breaks is None else start | breaks),
        columns.get("time"),
        {name: values for name, values in columns.items() if name not in ("x", "y", "time")},
    )


def join(traces: Sequence[Columns], *, down: Flags | None = None) -> Ink:
    """One stroke for each trace."""
    columns, firsts = concatenate(traces)
    return assemble(columns, down=down, breaks=firsts)


def concatenate(traces: Sequence[Columns]) -> tuple[dict[str, Floats], Flags]:
    """The columns that every trace has, end to end, and the first point of each trace."""
    traces = [trace for trace in traces if len(trace["x"])]
    if not traces:
        raise SampleError("The file holds no pen strokes.")
    shared = [name for name in traces[0] if all(name in trace for trace in traces)]
    lengths = np.array([len(trace["x"]) for trace in traces])
    firsts = np.zeros(lengths.sum(), bool)
    firsts[np.cumsum(lengths) - lengths] = True
    return {name: np.concatenate([trace[name] for trace in traces]) for name in shared}, firsts


def check_finite(columns: Columns) -> None:
    for name, values in columns.items():
        usable = np.abs(values) <= limits.LARGEST_VALUE
        if not usable.all():
            point = int(np.argmin(usable))
            value = values[point]
            kind = "NaN" if np.isnan(value) else "infinite" if np.isinf(value) else "too large"
            raise SampleError(f"The {name} of point {point + 1} is {kind}.")


def unit_pressure(pressure: Floats) -> Floats:
    """Pressure from 0 to 1 where the file states no range. Devices count in powers of two."""
    peak = pressure.max(initial=0)
    if 1 < peak <= limits.LARGEST_VALUE:
        return pressure / (2 ** np.ceil(np.log2(peak + 1)) - 1)
    return pressure


def stacked(pages: Sequence[Sequence[Columns]]) -> list[Columns]:
    """The traces of several pages, each page moved below the one before."""
    traces: list[Columns] = []
    bottom = None
    for page in filter(None, pages):
        y = np.concatenate([trace["y"] for trace in page])
        shift = 0 if bottom is None else bottom - y.min()
        traces += [{**trace, "y": trace["y"] + shift} for trace in page]
        bottom = y.max() + shift + 0.1 * np.ptp(y)
    return traces


def numbers(text: str, what: str) -> Floats:
    """Numbers separated by white space, counted before they are converted."""
    words = text.split(maxsplit=4 * limits.POINTS)
    limits.check(len(words), 4 * limits.POINTS, "values in one stroke")
    try:
        return np.array(words, np.float64)
    except ValueError:
        return np.array([number(word, what) for word in words])


def number(text: str | None, what: str) -> float:
    try:
        return float(text or "")
    except ValueError:
        raise SampleError(f"{what} is {quoted(text or '')}, which is not a number.") from None


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
