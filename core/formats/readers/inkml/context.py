"""What the numbers of an InkML trace mean: channels, units, resolutions and the canvas."""

import math
import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.points import Floats, number, quoted

CHANNEL_NAMES = {
    "X": "x",
    "Y": "y",
    "T": "time",
    "F": "pressure",
    "OTx": "tilt_x",
    "OTy": "tilt_y",
    "OA": "azimuth",
    "OE": "altitude",
    "OR": "rotation",
}
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72}
_UNITS = {**_MILLIMETRES, "pc": 25.4 / 6, "s": 1000, "ms": 1, "deg": 1, "rad": 180 / math.pi}


@dataclass(frozen=True)
class Channel:
    name: str
    scale: float = 1.0  # to millimetres, milliseconds, degrees or full pressure, where stated
    stated: bool = False
    default: float | None = None  # of an intermittent channel, until a trace gives it a value


@dataclass(frozen=True, eq=False)
class Context:
    channels: tuple[Channel, ...] = (Channel("x"), Channel("y"))
    canvas: Floats | None = None  # (2, 3) affine map of x and y
    writes: bool = True  # the brush is a pen, and not a highlighter or an eraser


class Contexts:
    """Resolves the references of one document."""

    def __init__(self, root: Element) -> None:
        self._by_id = {node.attrib["id"]: node for node in root.iter() if "id" in node.attrib}
        self._known: dict[Element, Context] = {}
        self._brushes: dict[Element, dict[str, str]] = {}
        self._channels: dict[Element, tuple[Channel, ...]] = {}

    def find(self, reference: str) -> Element | None:
        return self._by_id.get(reference.removeprefix("#"))

    def of(self, node: Element, current: Context, depth: int = 0) -> Context:
        """The context that `node` refers to, or else `current`, with any brush that it names."""
        context = self._named(node, current, depth)
        if node.get("brushRef") is None and (brush := node.find("brush")) is None:
            return context
        brush = self.find(node.attrib["brushRef"]) if "brushRef" in node.attrib else brush
        return replace(context, writes=brush is None or _writes(self._properties(brush)))

    def _properties(self, brush: Element, depth: int = 0) -> dict[str, str]:
        """A brush's own, over those of the brush that it refers to."""
        limits.check(depth, limits.NESTING, "levels of nesting")
        if brush not in self._brushes:
            base = self.find(brush.get("brushRef", ""))
            inherited = {} if base is None else self._properties(base, depth + 1)
            own = {p.get("name", ""): p.get("value", "") for p in brush.iter("brushProperty")}
            self._brushes[brush] = inherited | own
        return self._brushes[brush]

    def _named(self, node: Element, current: Context, depth: int) -> Context:
        limits.check(depth, limits.NESTING, "levels of nesting")
        if node.get("contextRef") == "#DefaultContext":
            return Context()
        target = self._referred(node, "context")
        if target is None:
            return current
        if target not in self._known:
            self.after(target, current, depth + 1)
        return self._known[target]

    def after(self, node: Element, current: Context, depth: int = 0) -> Context:
        """`current` as changed by a context, inkSource or traceFormat element."""
        context = self.of(node, current, depth)
        source = self._part(node, "inkSource")
        layout = self._part(node, "traceFormat")
        if layout is None and source is not None:
            layout = source.find("traceFormat")
        if layout is not None:
            if layout not in self._channels:
                self._channels[layout] = _channels(layout, source)
            context = replace(context, channels=self._channels[layout])
        elif node.get("traceFormatRef") == "#DefaultTraceFormat":
            context = replace(context, channels=Context.channels)
        if (transform := self._part(node, "canvasTransform")) is not None:
            context = replace(context, canvas=_affine(transform, context.channels))
        self._known[node] = context
        return context

    def _part(self, node: Element, tag: str) -> Element | None:
        child = node if node.tag == tag else node.find(tag)
        return self._referred(node, tag) if child is None else child

    def _referred(self, node: Element, tag: str) -> Element | None:
        reference = node.get(tag + "Ref", "")
        target = self.find(reference) if reference else None
        if reference and target is None and not reference.startswith("#Default"):
            raise SampleError(f"The {tag} {quoted(reference)} is not defined in the file.")
        return target


def _channels(layout: Element, source: Element | None) -> tuple[Channel, ...]:
    properties = [] if source is None else source.iter("channelProperty")
    resolutions = {p.get("channel"): p for p in properties if p.get("name") == "resolution"}
    regular, intermittent = (
        layout.findall("channel"),
        layout.findall("intermittentChannels/channel"),
    )
    limits.check(len(regular) + len(intermittent), limits.CHANNELS, "channels")
    channels = [_channel(node, resolutions.get(node.get("name"))) for node in regular]
    for node in intermittent:
        default = node.get("default", "0")
        value = number({"T": "1", "F": "0"}.get(default[:1].upper(), default), "A default")
        channels.append(replace(_channel(node, None), default=value))
    return tuple(channels)


def _writes(brush: dict[str, str]) -> bool:
    """Office masks the page with a highlighter. Others give it a chisel tip that shows through."""
    translucent = not re.fullmatch(r"[0.]*", brush.get("transparency", ""))
    return brush.get("rasterOp", "").lower() not in ("maskpen", "nooperation") and not (
        translucent and brush.get("tip") == "rectangle"
    )


def _channel(node: Element, resolution: Element | None) -> Channel:
    label = node.get("name", "")
    name = CHANNEL_NAMES.get(label) or CHANNEL_NAMES.get(label.upper(), label)
    if name == "pressure":
        peak = number(node.get("max", "0"), "The largest pressure")
        return Channel(name, 1 / peak, True) if peak > 0 else Channel(name)
    unit, steps = node.get("units", ""), 1.0
    if resolution is not None:
        value = number(resolution.get("value"), f"The resolution of {quoted(label)}")
        if 0 < value < math.inf:
            per, slash, stated = resolution.get("units", "1/" + unit).rpartition("/")
            unit, steps = stated, value if slash and per else 1 / value
    sign = -1 if node.get("orientation") == "-ve" else 1
    return Channel(name, sign * _UNITS.get(unit, 1) / steps, unit in _UNITS)


def _affine(transform: Element, channels: tuple[Channel, ...]) -> Floats | None:
    mapping = transform.find("mapping")
    if mapping is None or mapping.get("type", "unknown") in ("identity", "unknown"):
        return None
    text = mapping.findtext("affine") or mapping.findtext("matrix") or ""
    rows = [row.split() for row in text.split(",")[:2]]
    names = [channel.name for channel in channels]
    if len(rows) < 2 or min(map(len, rows)) < 3 or names[:2] != ["x", "y"]:
        raise SampleError("The canvas transform is not an affine map of X and Y.")
    return np.array([[number(row[i], "A canvas transform") for i in (0, 1, -1)] for row in rows])
