"""What people call the columns of a table of pen points."""

import re
import unicodedata
from dataclasses import dataclass

from core.formats.hints import AmbiguityError
from core.formats.points import quoted

_AXIS = (
    "{0} {0}down {0}up {0}pos pos{0} {0}position position{0} {0}coord coord{0} {0}coordinate "
    "coordinate{0} {0}coordinates {0}cord {0}axis axis{0} {0}value {0}s pen{0} point{0} sensor{0} "
    "spline{0} raw{0} {0}raw {0}koordinate location{0} offset{0} page{0} client{0} screen{0} "
    "canvas{0} tablet{0} stylus{0} touch{0} {0}坐标"
)
# Where a table has two names for one role, the earlier is read.
_NAMES = {
    "x": _AXIS.format("x"),
    "y": _AXIS.format("y"),
    "time": "time t timestamp timestamps ts sensortimestamp elapsed elapsedtime times datetime "
    "ms millis milliseconds msec seconds secs sec zeit temps tiempo 时间",
    "touching": "touching pendown down isdown ispendown contact incontact onsurface onpaper touch "
    "tip tipswitch pressed drawing isdrawing",
    "lifted": "lifted penup up isup ispenup hover hovering inair air lift penlift",
    "last": "last eos endofstroke strokeend endstroke",
    "first": "first newstroke strokestart startstroke start isstart",
    "pen": "pen penstate penstatus penflag status state button buttonstatus buttonstate btn "
    "buttons flag penupdown updown event eventtype action phase",
    "stroke": "stroke strokeid strokeindex strokeidx strokenumber strokenum strokeno strokenr "
    "strokes trace traceid segment segmentid strich 笔画",
    "idx": "idx",  # a stroke in Wacom's exports, and a row in many others
    "pressure": "pressure penpressure sensorpressure normalpressure force press pres p f druck "
    "pression presión 压力",
    "tilt_x": "tiltx xtilt",
    "tilt_y": "tilty ytilt",
    "azimuth": "azimuth az azimuthangle sensorazimuth",
    "altitude": "altitude alt elevation altitudeangle sensoraltitude tilt",
    "rotation": "rotation twist sensorrotation",
}
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_UNIT_NAMES = {
    "s": "s sec secs second seconds",
    "ms": "ms msec millis millisecond milliseconds",
    "us": "us μs usec micros microseconds",
    "ns": "ns nanos nanoseconds",
    "deg": "deg degree degrees",
    "rad": "rad radians",
    "": "mm cm px pixel pixels pt inch in raw norm normalized normalised",
}
_UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}


@dataclass(frozen=True)
class Column:
    index: int
    name: str  # in lower case, without punctuation or unit
    unit: str = ""


def columns_of(header: list[str]) -> dict[str, Column]:
    """The column for each role, and for each `channel:NAME`. Other columns are not read."""
    found: dict[str, tuple[int, Column]] = {}
    for index, heading in enumerate(header):
        if heading.startswith("channel:"):
            found[heading] = 0, Column(index, heading)
            continue
        name, unit = _name_and_unit(heading)
        if name not in _ROLES:
            continue
        role, rank = _ROLES[name]
        if role in found and rank == found[role][0] and unit == found[role][1].unit:
            raise AmbiguityError(
                f"Two columns are called {quoted(heading)}. Name the columns with --columns.",
                "columns",
            )
        if role not in found or rank < found[role][0]:
            found[role] = rank, Column(index, name, unit)
    return {role: column for role, (_, column) in found.items()}


def names_axes(cells: list[str]) -> bool:
    return {"x", "y"} <= {role_of(cell) for cell in cells if not cell[-1:].isdigit()}


def role_of(heading: str) -> str | None:
    name = _name_and_unit(heading)[0]
    return _ROLES[name][0] if name in _ROLES else None


def unit_in(text: str) -> str:
    return next((_UNITS[word] for word in reversed(_words(text)) if word in _UNITS), "")


def _name_and_unit(heading: str) -> tuple[str, str]:
    words = _words(re.split(r"[(\[]", heading)[0])
    while len(words) > 1 and words[-1] in _UNITS:
        words.pop()
    name = "".join(words)
    if name not in _ROLES and name.endswith("ms") and name[:-2] in _ROLES:
        return name[:-2], "ms"
    return name, unit_in(heading)


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return re.findall(r"[^\W_]+", spaced.casefold())
