"""Tablet recordings without a header, told apart by which columns hold time and the button."""

from collections.abc import Mapping

import numpy as np

from core.formats.hints import AmbiguityError, YAxis
from core.formats.points import Floats
from core.formats.readers.table.strokes import opens_strokes

SVC = ("x", "y", "time", "touching", "azimuth", "altitude", "pressure")
BIT = ("time", "touching", "azimuth", "altitude", "x", "y", "pressure")


def name_columns(
    table: Mapping[str, Floats], *, counted: bool
) -> tuple[dict[str, Floats], YAxis | None]:
    """The columns by role, and the way that y usually grows in that format.

    `counted` says that the rows follow a line with their number, as in .svc and SVC2004.
    """
    values = list(table.values())
    layouts = {7: (SVC, BIT), 4: (SVC[:4],) if counted else ()}.get(len(values), ())
    for roles in layouts:
        columns = dict(zip(roles, values, strict=True))
        if np.isin(columns["touching"], (0, 1)).all() and _runs_forward(columns["time"]):
            if roles is BIT:
                return columns, None
            pressed = columns["pressure"] > 0 if "pressure" in columns else None
            if opens_strokes(columns["touching"], pressed):
                columns["first"] = 1 - columns.pop("touching")
            return columns, "up" if counted else None
    raise unnamed(len(values))


def unnamed(width: int) -> AmbiguityError:
    return AmbiguityError(
        f"No header says which of the {width} columns are x and y. "
        "Name them in order with --columns, such as --columns x,y,time,pen; a dash skips one.",
        "columns",
    )


def _runs_forward(time: Floats) -> bool:
    return (np.diff(time) < 0).sum() <= 0.02 * len(time)
