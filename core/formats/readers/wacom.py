"""Wacom's Universal Ink Model and WILL 2, through Wacom's library."""

import logging
import re
import struct
import warnings
from typing import Any

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.archives import unzip
from core.formats.hints import Hints
from core.formats.markup import parse_xml
from core.formats.points import Columns, Floats, join, numbers, stacked, unit_pressure
from core.formats.registry import as_text
from core.ink.ink import Ink

# The library gives metres, seconds and radians.
_CHANNELS = {
    "X": ("x", 1000),
    "Y": ("y", 1000),
    "TIMESTAMP": ("time", 1000),
    "PRESSURE": ("pressure", 1),
    "AZIMUTH": ("azimuth", 180 / np.pi),
    "ALTITUDE": ("altitude", 180 / np.pi),
    "ROTATION": ("rotation", 180 / np.pi),
}
_TOUCHING = ("PLANE", "IN_VOLUME")


def read(data: bytes, hints: Hints) -> Ink:
    limits.check(len(data) / 1e6, limits.WACOM_MEGABYTES, "MB of Wacom ink")
    if data.startswith(b"RIFF") and int.from_bytes(data[4:8], "little") > len(data):
        raise SampleError("The Wacom file is cut short.")
    silenced = logging.root.manager.disable
    logging.disable(logging.CRITICAL)  # the library logs to the terminal as it is imported
    try:
        with warnings.catch_warnings(action="ignore"):
            return _universal(data) if data[8:12] == b"UINK" else _will(data)
    except ModuleNotFoundError:
        raise SampleError(
            'UIM and WILL files need Wacom\'s library: pip install "writerid[wacom]".'
        ) from None
    except (SampleError, MemoryError):
        raise
    except Exception as error:  # it raises whatever its parsers happen to meet
        raise SampleError(f"Wacom's library cannot read the file: {error}.") from None
    finally:
        logging.disable(silenced)


def _universal(data: bytes) -> Ink:
    from uim.codec.parser.uim import UIMParser

    model = UIMParser().parse(data)
    # An erased stroke leaves its sensor data behind, and so does the eraser's own path.
    shown = {stroke.sensor_data_id for stroke in model.strokes}
    recorded = [
        (s, trace)
        for s in model.sensor_data.sensor_data
        if s.id in shown or not any(shown) or not _touches(s)
        if "x" in (trace := _sensed(model, s)) and "y" in trace
    ]
    if any(_touches(s) for s, _ in recorded):
        down = [np.full(len(trace["x"]), _touches(s)) for s, trace in recorded]
        ink = join([trace for _, trace in recorded], down=np.concatenate(down))
    else:
        ink = join(_splines(model))
    return _turned(ink, np.array(model.transform, np.float64)[:2, :2])


def _touches(sequence: Any) -> bool:
    return sequence.state is None or sequence.state.name in _TOUCHING


def _sensed(model: Any, sequence: Any) -> Columns:
    setup = model.input_configuration
    context = setup.get_input_context(sequence.input_context_id)
    trace = {}
    for group in setup.get_sensor_context(context.sensor_context_id).sensor_channels_contexts:
        for channel in group.channels:
            values = np.array(sequence.get_data_by_id(channel.id).values, np.float64)
            if channel.type.name in _CHANNELS and len(values):
                name, factor = _CHANNELS[channel.type.name]
                trace[name] = unit_pressure(values) if name == "pressure" else values * factor
    return {name: v for name, v in trace.items() if len(v) == len(trace.get("x", ()))}


def _splines(model: Any) -> list[Columns]:
    return [
        {"x": np.array(stroke.splines_x, np.float64), "y": np.array(stroke.splines_y, np.float64)}
        for stroke in model.strokes
    ]


def _will(data: bytes) -> Ink:
    from uim.codec.parser.will import WILL2Parser

    if data.startswith(b"RIFF"):
        return join(_splines(WILL2Parser().parse(data)))
    # The library unpacks without limits and keeps only the last page, so it gets bare paths.
    members = unzip(
        data,
        lambda name: name.startswith("sections/") and name.endswith((".protobuf", ".svg")),
        megabytes=limits.WACOM_MEGABYTES,
    )
    names = sorted(members, key=lambda name: (len(name), name))
    pages = [_wrapped(members[name]) for name in names if name.endswith(".protobuf")]
    sections = [members[name] for name in names if name.endswith(".svg")]
    ink = join(stacked([_splines(WILL2Parser().parse(page)) for page in pages]))
    return _turned(ink, _page_turn(sections[0])) if sections else ink


def _wrapped(paths: bytes) -> bytes:
    """WILL's data format around the paths of its file format."""
    body = b"WILLHEAD" + struct.pack("<I4B4sI", 3, 1, 0, 0, 0, b"INK ", len(paths)) + paths
    body += b"\0" * (len(body) % 2)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _page_turn(section: bytes) -> Floats:
    """Smartpads record sideways, and the page's groups turn the ink upright."""
    matrix, group = np.eye(2), parse_xml(as_text(section)).find("g")
    while group is not None:
        if found := re.match(r"matrix\((.*)\)", group.get("transform", "")):
            values = numbers(found[1].replace(",", " "), "The page's transform")
            matrix = matrix @ values[:4].reshape(2, 2).T
        group = group.find("g")
    return matrix


def _turned(ink: Ink, matrix: Floats) -> Ink:
    """Only the turn and the proportions are applied; the scale does not matter."""
    area = abs(np.linalg.det(matrix))
    return ink.transformed(matrix / np.sqrt(area)) if 1e-20 < area < 1e20 else ink
