"""Xournal++ and Xournal notebooks. Highlighter and eraser strokes are not writing."""

from xml.etree.ElementTree import Element

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.archives import gunzip, unzip
from core.formats.hints import Hints
from core.formats.markup import parse_xml
from core.formats.points import Columns, join, numbers, stacked
from core.formats.registry import as_text
from core.ink.ink import Ink


def read(data: bytes, hints: Hints) -> Ink:
    if data.startswith(b"PK"):
        members = unzip(data, "content.xml".__eq__, megabytes=limits.INK_MEGABYTES)
        if not members:
            raise SampleError("The archive holds no content.xml.")
        data = members["content.xml"]
    elif data.startswith(b"\x1f\x8b"):
        data = gunzip(data, megabytes=limits.INK_MEGABYTES)
    pages = [
        [node for node in page.findall("layer/stroke") if node.get("tool", "pen") == "pen"]
        for page in parse_xml(as_text(data)).findall("page")
    ]
    limits.check(sum(map(len, pages)), limits.STROKES, "strokes")
    spaces = sum(
        (node.text or "").strip().count(gap) for page in pages for node in page for gap in " \t\n"
    )
    limits.check(spaces / 2, limits.POINTS, "points")
    return join(stacked([[t for t in map(_trace, page) if len(t["x"])] for page in pages]))


def _trace(stroke: Element) -> Columns:
    values = numbers(stroke.text or "", "A stroke's coordinate")
    if len(values) % 2:
        raise SampleError("A stroke has an x without a y.")
    trace = {"x": values[0::2], "y": values[1::2]}
    # The pen's width comes first, then that width times the pressure for each segment.
    width = stroke.get("width", "")
    if " " in width.strip():
        widths = numbers(width, "A stroke's width")
        if widths[0] > 0 and np.isfinite(widths).all():
            segment = np.minimum(np.arange(len(trace["x"])) + 1, len(widths) - 1)
            trace["pressure"] = np.clip(widths[segment] / widths[0], 0, 1)
    return trace
