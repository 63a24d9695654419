"""W3C InkML, as the Recommendation has it and as Office, OneNote, Journal and CROHME write it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.clock import milliseconds
from core.formats.hints import Hints
from core.formats.markup import parse_xml
from core.formats.points import Flags, Floats, assemble, concatenate, number, unit_pressure
from core.formats.readers.inkml.context import Context, Contexts
from core.formats.readers.inkml.values import decode_trace
from core.formats.readers.inkml.views import Views
from core.ink.ink import Ink


def read(text: str, hints: Hints) -> Ink:
    limits.check(text.count("trace>") / 2, limits.STROKES, "strokes")  # quick, and never too high
    root = parse_xml(text)
    if next(root.iter("ink"), None) is None:
        raise SampleError("The XML holds no InkML.")
    contexts = Contexts(root)
    views = Views(root, contexts)
    found = {node: c for node, c in _traces(root, contexts, Context(), views) if c.writes}
    _check_size(found)
    first = next(iter(found.values()), Context())
    unit = next((abs(channel.scale) for channel in first.channels if channel.name == "x"), 1.0)
    decoded = {}
    for place, (node, context) in enumerate(found.items(), 1):
        try:
            decoded[node] = _columns(node, context, unit)
        except SampleError as error:
            raise SampleError(f"In trace {place}, {error}.") from None
    switched = any(trace["S"].any() for trace in decoded.values() if "S" in trace)
    nodes, traces, down = [], [], []
    for node, trace in decoded.items():
        touching = _touching(node, trace, switched=switched)
        passing = [channel.name for channel in found[node].channels if channel.default is not None]
        for rows in views.ranges_of(node):
            if len(touching[rows]):
                nodes.append(node)
                traces.append({n: values[rows] for n, values in trace.items() if n not in passing})
                down.append(touching[rows])
    columns, breaks = concatenate(traces)
    breaks[breaks] = [node.get("continuation") not in ("middle", "end") for node in nodes]
    stated = {channel.name for channel in first.channels if channel.stated}
    if "pressure" in columns and "pressure" not in stated:
        columns["pressure"] = unit_pressure(columns["pressure"])
    if "time" in columns:
        if "time" not in stated:
            columns["time"] = milliseconds(columns["time"], breaks, hints.time_unit, usual="ms")
        if (np.diff(columns["time"])[breaks[1:]] < 0).any():  # each trace has a clock of its own
            offsets = [number(node.get("timeOffset", "0"), "A time offset") for node in nodes]
            columns["time"] = columns["time"] + np.repeat(offsets, list(map(len, down)))
    return assemble(columns, down=np.concatenate(down), breaks=breaks)


def _traces(
    parent: Element, contexts: Contexts, current: Context, views: Views
) -> Iterator[tuple[Element, Context]]:
    """Traces in writing order. One among the definitions is ink only where a view shows it."""
    for node in parent:
        if node.tag == "trace":
            yield node, contexts.of(node, current)
        elif node.tag in ("context", "traceFormat", "inkSource"):
            current = contexts.after(node, current)
        elif node.tag == "definitions":
            layouts = node.findall("traceFormat")
            if len(layouts) == 1 and node.find("context") is None:  # nothing else could be meant
                current = contexts.after(layouts[0], current)
        elif node.tag == "traceView" and "traceDataRef" in node.attrib:
            yield from views.show(node, current)
        elif node.tag not in ("annotation", "annotationXML"):
            yield from _traces(node, contexts, contexts.of(node, current), views)


def _check_size(found: dict[Element, Context]) -> None:
    counts = [(node.text or "").count(",") + 1 for node in found]
    limits.check(sum(counts), limits.POINTS, "points")
    limits.check(len(counts), limits.STROKES, "strokes")
    widths = [len(context.channels) for context in found.values()]
    limits.check(float(np.dot(counts, widths)), limits.VALUES, "values")


def _columns(node: Element, context: Context, unit: float) -> dict[str, Floats]:
    """Positions are kept in `unit`, the first trace's step in x, so most files keep their own."""
    if len(node):
        raise SampleError("an element stands among the points; includes are never followed")
    defaults = [channel.default for channel in context.channels if channel.default is not None]
    regular = len(context.channels) - len(defaults)
    values = decode_trace(node.text or "", regular=regular, defaults=defaults)
    columns = {
        channel.name: column * (channel.scale / (unit if channel.name in ("x", "y") else 1))
        for channel, column in zip(context.channels, values.T, strict=False)
    }
    if "x" not in columns or "y" not in columns:
        raise SampleError("the points lack X or Y")
    if context.canvas is not None:
        placed = context.canvas @ [columns["x"], columns["y"], np.ones(len(values))]
        columns["x"], columns["y"] = placed
    return columns


def _touching(node: Element, trace: dict[str, Floats], *, switched: bool) -> Flags:
    """The tip switch overrides a trace's type, in a file that ever has it `switched` on."""
    kind = node.get("type", "penDown")
    contact = trace.get("S", trace.get("pressure"))
    if contact is not None and (kind == "indeterminate" or (switched and "S" in trace)):
        return contact > 0
    return np.full(len(trace["x"]), kind != "penUp")
