"""Points in rows: CSV, TSV, .svc, SVC2004 and BIT."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from core.formats import limits
from core.formats.clock import MILLISECONDS, milliseconds
from core.formats.direction import upright
from core.formats.hints import AmbiguityError, DecimalMark, Hints, TimeUnit, YAxis
from core.formats.points import ANGLES, Flags, Floats, assemble, unit_pressure
from core.formats.readers.table.body import TableCells, read_cells, rows_above_totals
from core.formats.readers.table.layout import TableLayout, find_layout
from core.formats.readers.table.lifts import unstated_lifts
from core.formats.readers.table.names import (
    FLAGS,
    Column,
    columns_of,
    given_columns,
    unit_in,
    unread_columns,
)
from core.formats.readers.table.numbers import decimal_mark, parse_clock, parse_column
from core.formats.readers.table.recordings import name_columns, unnamed
from core.formats.readers.table.strokes import flag_values, pen_state
from core.ink.ink import Ink

_STATED_DIRECTION: dict[str, YAxis] = {
    "yup": "up",
    **dict.fromkeys(("ydown", "spliney", "sensory", "clienty", "pagey", "screeny"), "down"),
}
_TITLE_LINES = 1000
_WHEN_EMPTY = {"pressure": 0.0, "stroke": -1.0, **dict.fromkeys(FLAGS + ANGLES, 0.0)}


def read(text: str, hints: Hints) -> Ink:
    limits.check_lines(text)
    if text.count("\n") > limits.POINTS:  # far quicker than finding out row by row
        filled = sum(1 for _ in re.finditer(r"\d[^\r\n]*", text))
        limits.check(filled - _TITLE_LINES, limits.POINTS, "points")
    layout = find_layout(text)
    named = _named_columns(layout, hints)
    wanted = named or {f"column {i + 1}": Column(i, "") for i in range(layout.width)}
    cells = read_cells(text, layout, wanted, wanted)
    # Where commas separate the cells and stand in none, the point is the decimal mark.
    plain = layout.separator == "," and not any("," in text for text in cells.texts.values())
    mark = hints.decimal or ("point" if plain else decimal_mark(cells.texts.values()))
    axes = {
        role: parse_column(cells.texts[role], role, cells.where, mark, empty=None)
        for role in (("x", "y") if named else list(wanted)[:2])
    }
    cells = cells.first(rows_above_totals(*axes.values()))
    columns = parsed(cells, mark, {role: values[: len(cells)] for role, values in axes.items()})
    custom = None
    if not named:
        columns, custom = name_columns(columns, counted=layout.declared_rows is not None)

    def unread() -> dict[str, str]:
        others = {} if hints.columns else unread_columns(layout.header or [], named)
        return read_cells(text, layout, named, others).first(len(cells)).texts if others else {}

    return as_ink(columns, named, cells, unread, hints, custom=custom)


def as_ink(
    columns: dict[str, Floats],
    named: dict[str, Column],
    cells: TableCells,
    unread: Callable[[], dict[str, str]],
    hints: Hints,
    *,
    custom: YAxis | None = None,
) -> Ink:
    """Upright ink from the parsed columns of `cells`.

    `unread` gives the cells of the other columns, which are searched if none of these says where
    the pen lifts. `custom` is the way that y usually grows in the format.
    """
    _settle_loose_names(columns, named)
    units = {role: column.unit for role, column in named.items()}
    if "time" in columns:
        unit = "ms" if ":" in cells.texts.get("time", "") else units.get("time") or hints.time_unit
        columns["time"] = _time(columns, next((u for u in MILLISECONDS if u == unit), None))
    down, breaks = pen_state(columns, hints) or unstated_lifts(columns, cells, unread(), hints)
    ink = assemble(_channels(columns, units), down=down, breaks=breaks)
    stated = _STATED_DIRECTION.get(named["y"].name) if named else None
    return upright(ink, stated or hints.y_axis, custom=custom)


def _named_columns(layout: TableLayout, hints: Hints) -> dict[str, Column]:
    """Empty for a table that may be a recording in a known order."""
    if hints.columns:
        named = given_columns(hints.columns, layout.width)
    elif layout.header is not None:
        named = columns_of(layout.header)
    elif layout.titled or layout.width not in (4, 7):
        raise unnamed(layout.width)
    else:
        return {}
    limits.check(len(named), limits.CHANNELS, "channels")
    below = dict(enumerate(map(unit_in, layout.units)))
    return {
        role: Column(c.index, c.name, c.unit or below.get(c.index, "")) for role, c in named.items()
    }


def parsed(cells: TableCells, mark: DecimalMark, known: Mapping[str, Floats]) -> dict[str, Floats]:
    """The values of each column that has any. Those that are `known` are not parsed again."""
    columns = dict(known)
    for role, text in cells.texts.items():
        if role in known or not (text.strip() or role in ("x", "y")):
            continue
        worded = re.search(r"(?im)^(?!nan$|inf$)[^\W\d]", text)
        if role in FLAGS and worded:
            columns[role] = flag_values(text, cells.where)
        elif role in ("stroke", "idx") and worded:  # labels, of which only the changes matter
            labels = {"": -1}
            columns[role] = np.array(
                [labels.setdefault(c, len(labels)) for c in text.split("\n")], float
            )
        elif role == "time" and ":" in text:
            columns[role] = parse_clock(text, cells.where)
        else:
            columns[role] = parse_column(text, role, cells.where, mark, empty=_WHEN_EMPTY.get(role))
    return columns


def _settle_loose_names(columns: dict[str, Floats], named: dict[str, Column]) -> None:
    """`idx` numbers strokes if it repeats, and `p` is a flag if it is only 0 or 1."""
    index = columns.pop("idx", None)
    if index is not None and (np.diff(index) == 0).sum() > len(index) / 2:
        columns.setdefault("stroke", index)
    if "pressure" in named and named["pressure"].name == "p" and "pressure" in columns:
        binary = np.isin(columns["pressure"], (0, 1)).all()
        if binary and not any(role in columns for role in FLAGS):
            columns["pen"] = columns.pop("pressure")


def _time(columns: dict[str, Floats], unit: TimeUnit | None) -> Floats:
    time = columns["time"]
    breaks: Flags = np.r_[True, np.diff(columns.get("stroke", 0 * time)) != 0]
    steps = np.diff(time)[~breaks[1:]]
    if (steps < 0).sum() > max((steps > 0).sum() / 2, 20):
        raise AmbiguityError(
            "Time runs backward, so the rows are not in writing order. Sort them by time, "
            "or skip that column with --columns.",
            "columns",
        )
    scaled = milliseconds(time, breaks, unit)
    if unit is None and 1e12 < time[0] < 4e12 and scaled[0] > 1e15:
        # Wacom's exporter starts each stroke in milliseconds since 1970, then counts seconds.
        first = time[breaks][np.cumsum(breaks) - 1]
        return first + 1000 * (time - first)
    return scaled


def _channels(columns: dict[str, Floats], units: dict[str, str]) -> dict[str, Floats]:
    """The columns that Ink keeps, in its units."""
    kept = {
        role.removeprefix("channel:"): values
        for role, values in columns.items()
        if role not in (*FLAGS, "stroke")
    }
    if "pressure" in kept:
        kept["pressure"] = unit_pressure(kept["pressure"])
    # Altitude is at most a right angle, so it shows radians and tenths of a degree.
    steepest = np.abs(kept.get("altitude", np.zeros(1))).max()
    shown = 180 / np.pi if 0 < steepest < 1.6 else 0.1 if steepest > 90 else 1.0
    for role in set(ANGLES) & set(kept):
        unstated = shown if role in ("azimuth", "altitude") else 1.0
        kept[role] = kept[role] * {"deg": 1.0, "rad": 180 / np.pi}.get(
            units.get(role, ""), unstated
        )
    return kept
