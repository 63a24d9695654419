"""CASIA-OLHWDB text pages. The transcript that follows the strokes is not needed."""

import struct

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.hints import Hints
from core.formats.points import join
from core.ink.ink import Ink

_TENTHS = 10  # coordinates are stored multiplied by ten


def read(data: bytes, hints: Hints) -> Ink:
    if data[4:8].upper() != b"WPTT":
        raise SampleError("The file does not start as a CASIA .wptt page does.")
    traces, points = [], 0
    try:
        (position,) = struct.unpack_from("<I", data)  # the header's size
        _length, _page, strokes = struct.unpack_from("<3I", data, position)
        position += 12
        limits.check(strokes, limits.STROKES, "strokes")
        for _ in range(strokes):
            (count,) = struct.unpack_from("<H", data, position)
            limits.check(points := points + count, limits.POINTS, "points")
            values = np.frombuffer(data, "<u2", 2 * count, position + 2) / _TENTHS
            traces.append({"x": values[0::2], "y": values[1::2]})
            position += 2 + 4 * count
    except (struct.error, ValueError):
        raise SampleError("The .wptt file is cut short.") from None
    return join(traces)
