"""reMarkable pages (.rm, versions 3, 5 and 6) and notebooks (.rmdoc). They hold no time.

The rmscene library reads version 6, but it holds `packaging` below 24, where pytest and other
common tools cannot be installed beside it.
"""

import json
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.archives import unzip
from core.formats.hints import Hints
from core.formats.points import Columns, join, stacked
from core.ink.ink import Ink

Id = tuple[int, int]  # the author, and their count of edits
Fields = dict[int, Any]  # a block's values by their index

_HEADER = re.compile(rb"reMarkable \.lines file, version=(\d+) *")
_HEADER_BYTES = 43
_NOT_WRITING = (5, 18, 6, 8, 23)  # the two highlighters, the two erasers and the shader
_WIDE_POINT = np.dtype([("x", "<f4"), ("y", "<f4"), ("", "V12"), ("pressure", "<f4")])
_PACKED_POINT = np.dtype([("x", "<f4"), ("y", "<f4"), ("", "V5"), ("pressure", "u1")])
_GROUP_STATE, _GROUP_ITEM, _STROKE_ITEM = 2, 4, 5  # kinds of block
_ID, _NESTED = 0xF, 0xC  # kinds of field; the others are a number of bytes
_ROOT: Id = (0, 1)


def read(data: bytes, hints: Hints) -> Ink:
    try:
        pages = _notebook(data) if data.startswith(b"PK") else [data]
        parts, points = [], 0
        for part in (part for page in pages for part in _page(page)):
            limits.check(points := points + sum(len(t["x"]) for t in part), limits.POINTS, "points")
            parts.append([trace for trace in part if len(trace["x"])])
    except (struct.error, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise SampleError("The reMarkable file is damaged or cut short.") from None
    return join(stacked(parts))


def _notebook(data: bytes) -> list[bytes]:
    """The pages that have ink, in the notebook's order and without those that were deleted."""
    members = unzip(
        data, lambda name: name.endswith((".rm", ".content")), megabytes=limits.INK_MEGABYTES
    )
    pages = {PurePosixPath(n).stem: page for n, page in members.items() if n.endswith(".rm")}
    about = json.loads(next((c for n, c in members.items() if n.endswith(".content")), b"{}"))
    listed = about.get("cPages", {}).get("pages", [])
    order = [page["id"] for page in listed if not page.get("deleted", {}).get("value")]
    order = order or [name for name in about.get("pages") or () if name in pages]
    order = order or sorted(pages, key=lambda name: (len(name), name))
    return [pages[name] for name in dict.fromkeys(order) if name in pages]


def _page(data: bytes) -> list[list[Columns]]:
    """The page's strokes, in parts that have an origin of their own."""
    header = _HEADER.fullmatch(data[:_HEADER_BYTES])
    if header is None or header[1] not in (b"3", b"5", b"6"):
        raise SampleError(
            "This is not a reMarkable page of version 3, 5 or 6. Export it as PDF or PNG."
        )
    return _scene(data) if header[1] == b"6" else [_layers(data, int(header[1]))]


def _layers(data: bytes, version: int) -> list[Columns]:
    stroke = struct.Struct("<I12xI" if version == 3 else "<I16xI")  # the tool, and its points
    (layers,) = struct.unpack_from("<I", data, _HEADER_BYTES)
    limits.check(layers, limits.STROKES, "layers")
    position, traces, strokes = _HEADER_BYTES + 4, [], 0
    for _ in range(layers):
        (count,) = struct.unpack_from("<I", data, position)
        limits.check(strokes := strokes + count, limits.STROKES, "strokes")
        position += 4
        for _ in range(count):
            tool, length = stroke.unpack_from(data, position)
            points = np.frombuffer(data, _WIDE_POINT, length, position + stroke.size)
            position += stroke.size + points.nbytes
            if tool not in _NOT_WRITING:
                traces.append(_trace(points))
    return traces


def _scene(data: bytes) -> list[list[Columns]]:
    """Version 6 is a tree of groups. An erased item stays in it, without a value."""
    parents: dict[Id, Id] = {}
    states: dict[Id, Fields] = {}
    strokes: dict[Id, tuple[Id, Columns]] = {}
    for kind, version, block in _blocks(data):
        if kind == _GROUP_STATE:
            fields = _fields(block)
            states[fields[1]] = fields
        elif kind == _GROUP_ITEM and 6 in (fields := _fields(block, last=6)):
            parents[_fields(fields[6][1:], last=2)[2]] = fields[1]
        elif kind == _STROKE_ITEM:
            fields = _fields(block, last=6)
            strokes.pop(fields[2], None)
            stroke = _fields(fields[6][1:], last=5) if 6 in fields else None
            if stroke and int.from_bytes(stroke[1], "little") not in _NOT_WRITING:
                points = np.frombuffer(stroke[5], _WIDE_POINT if version == 1 else _PACKED_POINT)
                strokes[fields[2]] = fields[1], _trace(points)
                limits.check(len(strokes), limits.STROKES, "strokes")
    places = {group: _place(group, parents, states) for group, _ in strokes.values()}
    parts: dict[Id | None, list[Columns]] = defaultdict(list)
    for group, trace in strokes.values():
        if place := places[group]:
            parts[place[0]].append({**trace, "x": trace["x"] + place[1]})
    return list(parts.values())


def _place(
    group: Id, parents: dict[Id, Id], states: dict[Id, Fields]
) -> tuple[Id | None, float] | None:
    """The typed character that a group hangs from, and its left edge. None if it is not shown."""
    anchor, left = None, 0.0
    for _ in range(limits.NESTING):
        state = states.get(group, {})
        if 3 in state and _fields(state[3])[2] == b"\0":  # a hidden layer
            return None
        if 7 in state and 10 in state:
            anchor = _fields(state[7])[2]
            left += struct.unpack("<f", _fields(state[10])[2])[0]
        if group not in parents:
            return (anchor, left) if group == _ROOT or not parents else None
        group = parents[group]
    raise limits.exceeded(limits.NESTING, "levels of nesting")


def _blocks(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The kind, version and content of each block."""
    position = _HEADER_BYTES
    for _ in range(4 * limits.STROKES):
        if position == len(data):
            return
        length, version, kind = struct.unpack_from("<I2xBB", data, position)
        block, position = _take(data, position + 8, length)
        yield kind, version, block
    raise limits.exceeded(limits.STROKES, "strokes")


def _fields(data: bytes, *, last: int = 10) -> Fields:
    """The fields up to index `last`. Newer software adds others, which need not be understood."""
    fields: Fields = {}
    position = 0
    for _ in range(last):  # their indices rise
        if position == len(data) or last in fields:
            break
        tag, position = _varint(data, position)
        index, kind = divmod(tag, 16)
        if kind == _ID:
            count, end = _varint(data, position + 1)
            fields[index], position = (data[position], count), end
        elif kind == _NESTED:
            (length,) = struct.unpack_from("<I", data, position)
            fields[index], position = _take(data, position + 4, length)
        else:
            fields[index], position = _take(data, position, kind)
    return fields


def _take(data: bytes, position: int, length: int) -> tuple[bytes, int]:
    if position + length > len(data):
        raise ValueError("cut short")
    return data[position : position + length], position + length


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    raise ValueError("an unfinished number")


def _trace(points: np.ndarray) -> Columns:
    limits.check(len(points), limits.POINTS, "points")
    trace = {name: points[name].astype(np.float64) for name in ("x", "y", "pressure")}
    full = 255 if points.dtype == _PACKED_POINT else 1
    return {**trace, "pressure": np.clip(trace["pressure"] / full, 0, 1)}
