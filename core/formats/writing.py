"""Ink as InkML or CSV that reads back to the same numbers."""

from html import escape
from pathlib import Path

import numpy as np

from core.errors import SampleError
from core.formats.points import ANGLES, Floats
from core.formats.saving import save_private
from core.ink.ink import Ink

_ATTRIBUTES = {
    "time": ' units="ms"',
    "pressure": ' min="0" max="1"',
    **dict.fromkeys(ANGLES, ' units="deg"'),
}
_HEADINGS = {
    "x": "x",
    "y": "y_down",
    "time": "time_ms",
    "pressure": "pressure",
    **{name: f"{name}_deg" for name in ANGLES},
}


def write_ink(ink: Ink, path: Path) -> None:
    """The suffix chooses the format."""
    path = Path(path)
    columns = {"x": ink.xy[:, 0], "y": ink.xy[:, 1]}
    if ink.time_ms is not None:
        columns["time"] = ink.time_ms
    columns |= ink.channels
    if path.suffix.lower() == ".inkml":
        save_private(path, _inkml(ink, columns).encode())
    elif path.suffix.lower() == ".csv":
        _write_csv(ink, columns, path)
    else:
        raise SampleError("Ink can be saved as .inkml or .csv.")


def _numbers(columns: list[Floats]) -> list[list[float]]:
    table = np.column_stack(columns).astype(np.float64).tolist()
    return [[int(value) if value.is_integer() else value for value in row] for row in table]


def _inkml(ink: Ink, columns: dict[str, Floats]) -> str:
    from core.formats.readers.inkml.context import CHANNEL_NAMES  # loads the XML parser

    labels = {name: label for label, name in CHANNEL_NAMES.items()}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<ink xmlns="http://www.w3.org/2003/InkML">']
    lines.append("  <context>\n    <traceFormat>")
    for name in columns:
        label, attributes = escape(labels.get(name, name)), _ATTRIBUTES.get(name, "")
        lines.append(f'      <channel name="{label}" type="double"{attributes}/>')
    lines.append("    </traceFormat>\n  </context>")
    points = [" ".join(map(repr, row)) for row in _numbers(list(columns.values()))]
    firsts = np.flatnonzero(ink.start | np.diff(ink.down, prepend=~ink.down[:1]))
    for first, end in zip(firsts, [*firsts[1:], len(ink)], strict=False):
        kind = "" if ink.down[first] else ' type="penUp"'
        lines.append(f"  <trace{kind}>{', '.join(points[first:end])}</trace>")
    return "\n".join([*lines, "</ink>\n"])


def _write_csv(ink: Ink, columns: dict[str, Floats], path: Path) -> None:
    from core.formats.spreadsheet import write_table

    # The header states what a table otherwise leaves to be worked out.
    header = [_HEADINGS.get(name, f"channel:{name}") for name in columns]
    state = [ink.down.astype(np.float64), np.cumsum(ink.start, dtype=np.float64)]
    write_table(path, [*header, "touching", "stroke"], _numbers([*columns.values(), *state]))
