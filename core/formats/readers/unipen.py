"""UNIPEN 1.0: keywords that start a line with a dot, each followed by its arguments."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.clock import milliseconds
from core.formats.direction import upright
from core.formats.hints import Hints
from core.formats.points import Floats, join, number, numbers, unit_pressure
from core.ink.ink import Ink

_KEYWORD = re.compile(r"(?<![^\r\n])[ \t]*\.([A-Z][A-Z_0-9]*)")
_RESOLUTION = re.compile(r"([XY])_POINTS_PER_(INCH|MM)")
_NAMES = {"X": "x", "Y": "y", "T": "time", "P": "pressure"}


def read(text: str, hints: Hints) -> Ink:
    limits.check_lines(text)
    names: list[str] = []
    resolution: dict[str, float] = {}
    traces: list[dict[str, Floats]] = []
    down, includes, points = [], False, 0
    for keyword, arguments in _entries(text):
        if keyword == "COORD":
            declared = arguments.split(maxsplit=limits.CHANNELS)
            limits.check(len(declared), limits.CHANNELS, "channels")
            names = [_NAMES.get(name.upper(), name) for name in declared]
        elif (axis := _RESOLUTION.fullmatch(keyword)) and (value := _stated(arguments, keyword)):
            resolution[axis[1]] = value * (25.4 if axis[2] == "MM" else 1)
        elif keyword in ("PEN_DOWN", "PEN_UP") and arguments:
            limits.check(len(traces), 2 * limits.STROKES, "strokes and lifts")
            trace = _trace(arguments, names, f"{keyword} block {len(traces) + 1}")
            if len(resolution) == 2:
                trace["y"] = trace["y"] * (resolution["X"] / resolution["Y"])
            traces.append(trace)
            down.append(np.full(len(trace["x"]), keyword == "PEN_DOWN"))
            limits.check(points := points + len(trace["x"]), limits.POINTS, "points")
        includes |= keyword == "INCLUDE"
    if includes and not traces:
        raise SampleError(
            "The strokes are in a file that .INCLUDE names. Includes are never followed: "
            "open that file itself."
        )
    ink = join(traces, down=np.concatenate([np.empty(0, bool), *down]))
    if ink.time_ms is not None:
        time = milliseconds(ink.time_ms, ink.start, hints.time_unit, usual="ms")
        ink = replace(ink, time_ms=time)
    if "pressure" in ink.channels:
        pressure = unit_pressure(ink.channels["pressure"])
        ink = replace(ink, channels={**ink.channels, "pressure": pressure})
    return upright(ink, hints.y_axis or ("up" if _outlines(ink) else None))


def _outlines(ink: Ink) -> bool:
    """Contours traced from a scan show no hand's movement, so UNIPEN's usual direction stands."""
    closed = (
        len(points) > 3 and np.abs(np.diff(points, axis=0, append=points[:1])).max() <= 2
        for points in ink.strokes()
    )  # a pixel at a time, all the way round
    return ink.stroke_count > 2 and bool(sum(closed) > 0.9 * ink.stroke_count)


def _entries(text: str) -> Iterator[tuple[str, str]]:
    keyword, position = "", 0
    for match in _KEYWORD.finditer(text):
        yield keyword, text[position : match.start()].strip()
        keyword, position = match[1], match.end()
    yield keyword, text[position:].strip("\x1a \t\r\n")


def _stated(arguments: str, keyword: str) -> float:
    """A resolution, or 0 where the file says that it is unknown."""
    first = (arguments.split(maxsplit=1) or ["?"])[0]
    return 0 if first == "?" else max(number(first, f".{keyword}"), 0)


def _trace(arguments: str, names: list[str], block: str) -> dict[str, Floats]:
    values = numbers(arguments, f"A value in .{block}")
    # Releases keep .COORD in an included header, and nearly all of those start with X Y.
    width = len(names) or len(arguments[:1000].splitlines()[0].split())
    names = names or ["x", "y"]
    if "x" not in names or "y" not in names:
        raise SampleError(".COORD does not name X and Y.")
    if width < 2 or len(values) % width:
        raise SampleError(f".{block} does not hold {max(width, 2)} values for each point.")
    return dict(zip(names, values.reshape(-1, width).T, strict=False))
