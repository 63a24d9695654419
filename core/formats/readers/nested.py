"""Points in JSON, or in XML of no known kind, wherever they are nested.

Every program has a layout of its own, but the points are nearly always records, columns or rows of
numbers. They are gathered into a table, and read as one.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.hints import AmbiguityError, Hints
from core.formats.markup import parse_xml
from core.formats.points import Floats, quoted
from core.formats.readers.table.body import TableCells
from core.formats.readers.table.names import (
    columns_of,
    given_columns,
    names_axes,
    role_of,
    unread_columns,
)
from core.formats.readers.table.numbers import is_number
from core.formats.readers.table.reader import as_ink, parsed
from core.ink.ink import Ink

FEWEST_POINTS = 5  # fewer are a position or a box, and say nothing of a file in a folder

# Labelling tools keep regions of a scan as points too, in files that lie beside the scans.
_REGIONS = re.compile(
    r"(?i)poly|b?box|bound|baseline|segmentation|vertices|outline|contour|region|^shapes$|^mask$"
    r"|^geometry$|^landmarks$|^keypoints$|^textline$"
)
_TOOL_KEYS = ("tool", "type", "brush", "mode", "pointerType", "compositeOperation")
_DELETED_KEYS = ("deleted", "isDeleted", "erased")
_ABOUT_KEYS = frozenset(_TOOL_KEYS + _DELETED_KEYS)
_NOT_WRITING = re.compile(r"(?i)erase|highlight|destination-out")
_SIGNATURE_PAD = '"penColor"'  # it draws on a canvas, and each of its groups is one stroke
_SPACE = re.compile(r"[\s,\x1a]*")


@dataclass(frozen=True)
class _Run:
    """Points that are stored together: a stroke, or all of the writing."""

    path: tuple[str, ...]  # the keys that lead to it
    columns: dict[str, Sequence[Any]]  # by heading, or by number where there is none
    named: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


def read(text: str, hints: Hints) -> Ink:
    runs = _one_series(list(_runs(_parse(text), ())))
    if not runs:
        raise SampleError(
            f"The {'XML' if _is_xml(text) else 'JSON'} holds no pen points: no list of x and y. "
            "Export the ink as InkML, as a table, or as a list of points."
        )
    lengths = list(map(len, runs))
    limits.check(sum(lengths), limits.POINTS, "points")
    limits.check(len(runs), limits.STROKES, "strokes")
    header = [name for name in runs[0].columns if all(name in run.columns for run in runs)]
    limits.check(len(header), limits.CHANNELS, "channels")
    strokes = np.repeat(np.arange(1.0, len(runs) + 1), lengths)

    def cells_of(indices: dict[str, int]) -> TableCells:
        texts = {
            role: "\n".join(map(_cell, chain(*(run.columns[header[index]] for run in runs))))
            for role, index in indices.items()
        }
        return TableCells(texts, np.arange(1, len(strokes) + 1), place_name="At point")

    if hints.columns and (not runs[0].named or len(hints.columns) == len(header)):
        named = given_columns(hints.columns, len(header))
    elif runs[0].named:
        named = columns_of(header)
    else:
        values = parsed(cells_of({name: i for i, name in enumerate(header)}), "point", {})
        named = columns_of(_roles(list(values.values()), strokes))
    if "x" not in named or "y" not in named:
        raise SampleError("The strokes do not all call x and y by the same names.")
    cells = cells_of({role: column.index for role, column in named.items()})
    columns = parsed(cells, hints.decimal or "point", {})
    if signature_pad := _SIGNATURE_PAD in text:
        hints = replace(hints, y_axis="down")
    if signature_pad or len(runs) > 1:
        columns.setdefault("stroke", strokes)

    def unread() -> dict[str, str]:
        others = {} if hints.columns or not runs[0].named else unread_columns(header, named)
        return cells_of({name: column.index for name, column in others.items()}).texts

    return as_ink(columns, named, cells, unread, hints)


def resembles_points(text: str) -> bool:
    """Whether a file in a folder was meant as ink, sound or not, as opposed to other data."""
    try:
        return sum(map(len, _runs(_parse(text), ()))) >= FEWEST_POINTS
    except SampleError:  # damaged, or too large: its start has to tell
        head = text[:10_000]
        axes = min(len(re.findall(rf'(?i)"{axis}"\s*:|\s{axis}="', head)) for axis in "xy")
        return axes >= FEWEST_POINTS or bool(re.search(r'(?i)"(x|strokes)"\s*:\s*\[', head))


def _is_xml(text: str) -> bool:
    return re.match(r"\s*<", text) is not None


def _parse(text: str) -> Any:
    """Lists and dicts whose numbers are still text. JSON Lines becomes a list."""
    if _is_xml(text):
        return _plain(parse_xml(text))
    limits.check(text.count(","), limits.JSON_VALUES, "JSON values")
    limits.check(text.count("{") + text.count("["), limits.ELEMENTS, "JSON lists and objects")
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    values, position = [], 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise SampleError(f"The JSON is damaged: {error}.") from None
    except RecursionError:
        raise limits.exceeded(limits.NESTING, "levels of nesting") from None
    return values[0] if len(values) == 1 else values


def _plain(element: Element) -> Any:
    """An element as JSON would hold it."""
    if not len(element):
        return element.attrib or (element.text or "").strip()
    children = defaultdict(list)
    for child in element:
        children[child.tag].append(_plain(child))
    return element.attrib | {
        tag: values[0] if len(values) == 1 and isinstance(values[0], str) else values
        for tag, values in children.items()
    }


def _runs(node: Any, path: tuple[str, ...], depth: int = 0) -> Iterator[_Run]:
    limits.check(depth, limits.NESTING, "levels of nesting")
    if not node or not isinstance(node, list | dict) or _is_left_out(node):
        return
    if runs := _from_columns(node, path) if isinstance(node, dict) else _from_list(node, path):
        yield from filter(len, runs)
    elif isinstance(node, list):
        for child in node:
            yield from _runs(child, path, depth + 1)
    else:
        for key, child in node.items():
            if not _REGIONS.search(key):  # stroke_1 and stroke_2 are one series
                yield from _runs(child, (*path, re.sub(r"\d+", "", key)), depth + 1)


def _is_left_out(node: list[Any] | dict[str, Any]) -> bool:
    if not isinstance(node, dict) or _ABOUT_KEYS.isdisjoint(node):
        return False
    tools = (node[key] for key in _TOOL_KEYS if isinstance(node.get(key), str))
    deleted = any(node.get(key) in (True, "true") for key in _DELETED_KEYS)
    return deleted or any(map(_NOT_WRITING.search, tools))


def _from_columns(node: dict[str, Any], path: tuple[str, ...]) -> list[_Run]:
    """{"x": [...], "y": [...]}, with or without a list for each stroke, and as pandas writes it."""
    header, rows = node.get("columns", []), node.get("data", [])
    if _all(header, str) and names_axes(header) and _all(rows, list):
        return [_Run(path, dict(zip(header, _transposed(rows), strict=False)))]
    lists = {
        key: list(value.values()) if isinstance(value, dict) else value
        for key, value in node.items()
        if isinstance(value, list) or (isinstance(value, dict) and "0" in value)
    }
    if not names_axes(list(lists)):
        return []
    x = next(values for key, values in lists.items() if role_of(key) == "x")
    for key, values in lists.items():
        if len(values) != len(x) and values and role_of(key):
            raise SampleError(f"{quoted(key)} has {len(values):,} values, and x has {len(x):,}.")
    lists = {key: values for key, values in lists.items() if len(values) == len(x)}
    if not _all(x, list):
        return [_Run(path, dict(lists))]
    strokes = (dict(zip(lists, s, strict=True)) for s in zip(*lists.values(), strict=True))
    return [run for stroke in strokes for run in _runs(stroke, path)]


def _from_list(node: list[Any], path: tuple[str, ...]) -> list[_Run]:
    """[{"x": 1, "y": 2}, ...], [[1, 2], ...], or a header and its rows."""
    if isinstance(node[0], dict):
        first = next((r for r in map(_record, node[:10]) if names_axes(list(r))), None)
        if first is None or _is_box(first):
            return []
        whole = len(first) == len(node[0]) and first.keys() == node[0].keys()
        records = [
            item if whole else _record(item)
            for item in node
            if isinstance(item, dict) and not _is_left_out(item)
        ]
        keys = dict.fromkeys(chain.from_iterable(records))
        limits.check(len(keys), limits.CHANNELS, "channels")
        said = {key for key in keys if role_of(key) not in (None, "time")}
        # Events with no position are not points, but one that moves the pen cannot be dropped.
        records = [record for record in records if not said.isdisjoint(record)]
        return [_Run(path, {key: [r.get(key) for r in records] for key in keys})] if records else []
    if not (_all(node, list) and all(_all(row[:2], str) and len(row) > 0 for row in node)):
        return []
    if _all(node[0], str) and names_axes(node[0]) and len(node) > 1:
        return [_Run(path, dict(zip(node[0], _transposed(node[1:]), strict=False)))]
    if not all(map(is_number, node[0][:2])):
        return []
    return [_Run(path, _numbered(_transposed(node)), named=False)]


def _record(item: Any) -> dict[str, Any]:
    """A point's values, with those of a nested position. Nothing for what holds points itself."""
    values: dict[str, Any] = {}
    for key, value in item.items() if isinstance(item, dict) else ():
        value = value[0] if _all(value, dict) and len(value) == 1 else value  # an XML child
        if isinstance(value, dict):
            values |= value if re.match("(?i)pos|loc|coord", key) else {}
        elif isinstance(value, list) and (len(value) > 4 or not _all(value, str)) and value:
            return {}
        else:
            values[key] = value
    return {key: value for key, value in values.items() if not isinstance(value, list)}


def _is_box(record: dict[str, Any]) -> bool:
    """Pointer events have a width and a height too, but also a time or a pressure."""
    keys = {key.lower() for key in record}
    sized = {"width", "height"} <= keys or {"w", "h"} <= keys
    return sized and not {"time", "pressure"} & set(map(role_of, record))


def _one_series(runs: list[_Run]) -> list[_Run]:
    """The runs that are the writing. A stray position elsewhere in the file is not."""
    series = defaultdict(list)
    for run in runs:
        series[run.path, run.named].append(run)
    ranked = sorted(series.values(), key=lambda runs: (runs[0].named, sum(map(len, runs))))[::-1]
    long = [runs for runs in ranked if sum(map(len, runs)) >= FEWEST_POINTS] or ranked[:1]
    if not long:
        return []
    if len(long) > 1 and long[0][0].named == long[1][0].named:
        first, second = (quoted("/".join(runs[0].path)) for runs in long[:2])
        raise SampleError(
            f"The file holds two sets of points, {first} and {second}. Save each as a file."
        )
    return long[0] if long[0][0].named else _point_by_point(long[0])


def _point_by_point(runs: list[_Run]) -> list[_Run]:
    """Google's ink has a list for each axis of a stroke, where others have one for each point."""
    widths = {len(run.columns) for run in runs}
    if (
        len(set(map(len, runs))) == 1
        and 2 <= len(runs[0]) <= 4
        and (len(widths) > 1 or max(widths) > 7)
    ):
        return [
            replace(run, columns=_numbered(_transposed([*run.columns.values()]))) for run in runs
        ]
    if len(widths) > 1 or min(widths) < 2:
        raise SampleError(f"Some points have {min(widths)} values, and need {max(*widths, 2)}.")
    return runs


def _roles(columns: list[Floats], strokes: Floats) -> list[str]:
    """Headings for bare numbers: x and y, then what looks like time, a flag or pressure."""
    within = np.diff(strokes) == 0

    def role(values: Floats) -> str | None:
        steps = np.diff(values)[within]
        if np.isin(values, (0, 1)).all():
            return "pen"
        if (
            values.min() >= 0
            and values.max() <= 1
            and (steps.max(initial=0) <= 0 or steps.min() < 0)
        ):
            return "pressure"
        return "time" if (steps >= 0).all() and steps.any() else None

    rest = [role(values) for values in columns[2:]]
    # Offsets from point to point change sign in every letter.
    offsets = bool((np.diff(np.sign(columns[0])) != 0).sum() > max(10, len(strokes) / 50))
    shifted = len(columns) > 2 and len(strokes) > 20 and "time" in map(role, columns[:2])
    if offsets or shifted or None in rest or len(set(rest)) < len(rest):
        raise AmbiguityError(
            f"Nothing says what a point's {len(columns)} values are. Name them in order with "
            "--columns, such as --columns x,y,time,pen; a dash skips one."
            + " x and y must be positions, not offsets."
            * offsets,
            "columns",
        )
    return ["x", "y", *map(str, rest)]


def _transposed(rows: list[Any]) -> list[Sequence[Any]]:
    if len(widths := set(map(len, rows))) > 1:
        raise SampleError(
            f"Lists that belong together have {min(widths)} and {max(widths)} values."
        )
    return list(zip(*rows, strict=True))


def _numbered(columns: list[Sequence[Any]]) -> dict[str, Sequence[Any]]:
    return {f"value {number}": column for number, column in enumerate(columns, start=1)}


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(type(v) is kind for v in values)


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value is None else str(value)[:50]
    return text.replace("\n", " ").strip()
