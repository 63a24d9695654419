"""The text of an InkML trace (section 3.2.1 of the W3C Recommendation)."""

import re
from collections.abc import Sequence

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.points import Floats, quoted

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*(?:(-?\s*\#[0-9a-f]{1,16})"""
    r"|((?:[-+]\s*)?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?))|([TF*?]))",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_POINT = 40 * limits.CHANNELS  # characters


def decode_trace(text: str, *, regular: int, defaults: Sequence[float] = ()) -> Floats:
    """(points, values): the `regular` ones, then an intermittent one for each of `defaults`.

    An intermittent value that a point leaves out stays as it was.
    """
    points = text.replace("\n", " ").strip(" \t\r,").split(",")
    if points == [""]:
        return np.empty((0, regular))
    if not all(points):
        raise SampleError("a point is empty")
    if max(map(len, points)) > _LONGEST_POINT:
        raise SampleError("its points are not separated by commas")
    try:
        return np.loadtxt(points, comments=None, ndmin=2)[:, : regular + len(defaults)]
    except ValueError:  # differences, symbols, or values with no space between them
        return _decode_differences(points, regular, defaults)


def _decode_differences(points: list[str], regular: int, defaults: Sequence[float]) -> Floats:
    values = [0.0] * regular + list(defaults)
    modes, speeds, given = ["!"] * len(values), [0.0] * len(values), values.copy()
    table = np.empty((len(points), len(values)))
    width = 0
    for row, point in enumerate(points):
        tokens = _tokens(point.strip(), row)[: len(values)]
        width = width or min(len(tokens), regular)
        if min(len(tokens), regular) != width:
            raise SampleError(f"point {row + 1} has {len(tokens)} values, not {width}")
        for channel, (prefix, hexadecimal, decimal, symbol) in enumerate(tokens):
            mode = modes[channel] = prefix or modes[channel]
            if decimal:
                given[channel] = float("".join(decimal.split()))
            elif hexadecimal:
                given[channel] = int("".join(hexadecimal.replace("#", "").split()), 16)
            elif symbol in "TtFf":  # "*" and "?" leave the last value, or difference, in force
                given[channel] = float(symbol in "Tt")
            if mode == "!":
                speeds[channel] = given[channel] - values[channel] if row else 0.0
                values[channel] = given[channel]
            else:
                speeds[channel] = given[channel] + (speeds[channel] if mode == '"' else 0.0)
                values[channel] += speeds[channel]
        table[row] = values
    return table if width == regular else table[:, :width]


def _tokens(point: str, row: int) -> list[tuple[str, ...]]:
    tokens, position = [], 0
    while position < len(point):
        match = _VALUE.match(point, position)
        if not match:
            raise SampleError(f"point {row + 1} is {quoted(point)}, which is not numbers")
        tokens.append(match.groups())
        position = match.end()
    return tokens
