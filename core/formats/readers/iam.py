"""IAM-OnDB whiteboard recordings: whole forms and single lines."""

import numpy as np

from core.formats import limits
from core.formats.hints import Hints
from core.formats.markup import parse_xml
from core.formats.points import Floats, join, number
from core.ink.ink import Ink


def read(text: str, hints: Hints) -> Ink:
    limits.check(text.count("<Point"), limits.POINTS, "points")
    root = parse_xml(text)
    sensor = next(root.iter("SensorLocation"), None)
    corner = "top_left" if sensor is None else sensor.get("corner", "")  # the origin
    factors = {
        "x": -1 if "right" in corner else 1,
        "y": -1 if "bottom" in corner else 1,
        "time": 1000,
    }
    traces = []
    for index, stroke in enumerate(root.iter("Stroke"), start=1):
        limits.check(index, limits.STROKES, "strokes")
        points = stroke.findall("Point")
        trace: dict[str, Floats] = {}
        for name, factor in factors.items():
            if name != "time" or all(name in point.attrib for point in points):
                what = f"A point's {name} in stroke {index}"
                trace[name] = factor * np.array([number(p.get(name), what) for p in points], float)
        traces.append(trace)
    return join(traces)
