"""What people call the columns of a table of pen points."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.errors import SampleError
from core.formats import limits
from core.formats.hints import AmbiguityError
from core.formats.points import quoted

FLAGS = ("touching", "lifted", "first", "last", "pen")  # "pen" does not say what its 1 means

_AXIS = (
    "{0} {0}down {0}up {0}pos pos{0} {0}position position{0} {0}coord coord{0} {0}coordinate "
    "coordinate{0} {0}coordinates {0}cord {0}axis axis{0} {0}value {0}s pen{0} point{0} sensor{0} "
    "spline{0} raw{0} {0}raw {0}koordinate location{0} offset{0} page{0} client{0} screen{0} "
    "canvas{0} tablet{0} stylus{0} touch{0} {0}坐标"
)
# Where a table has two names for one role, the earlier is read.
_NAMES = {
    "x": _AXIS.format("x") + " х",  # and the Cyrillic letters that look the same
    "y": _AXIS.format("y") + " у",
    "time": "time t timestamp timestamps tstamp ts sensortimestamp elapsed elapsedtime times "
    "datetime ms millis milliseconds msec seconds secs sec zeit temps tiempo 时间",
    "touching": "touching pendown down isdown ispendown contact incontact onsurface onpaper touch "
    "tip tipswitch pressed drawing isdrawing",
    "lifted": "lifted penup up isup ispenup hover hovering inair air lift penlift",
    "last": "last eos endofstroke strokeend endstroke endpts endpoint endpoints",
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
# Headings that may stand over several columns, as in figure 1 of the RHS paper.
_SPANNING = {
    "orientation": ("azimuth", "altitude", "rotation"),
    "tilt": ("tilt_x", "tilt_y"),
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


def given_columns(given: Sequence[str], width: int) -> dict[str, Column]:
    """The column for each role, as the user names them."""
    names = [name.strip() for name in given]
    if len(names) != width:
        raise SampleError(f"--columns names {len(names)} columns; the table has {width}.")
    for name in names:
        if name != "-" and not role_of(name):
            raise SampleError(f"--columns has {quoted(name)}, which is not a known column.")
    named = columns_of(names)
    if "x" not in named or "y" not in named:
        raise SampleError("--columns must name x and y.")
    return named


def unread_columns(header: Sequence[str], named: Mapping[str, Column]) -> dict[str, Column]:
    """The columns whose headings have no role, by heading."""
    read = {column.index for column in named.values()}
    return {
        heading or f"column {index + 1}": Column(index, heading)
        for index, heading in enumerate(header[: limits.CHANNELS])
        if index not in read and not role_of(heading)
    }


def spread(header: list[str], more: int) -> list[str]:
    """`header` with a heading that spans `more` further columns spelt out, if it has one."""
    for index, heading in enumerate(header):
        parts = _SPANNING.get(_name_and_unit(heading)[0], ())
        if len(parts) > more:
            return [*header[:index], *parts[: more + 1], *header[index + 1 :]]
    return header


def names_axes(cells: list[str]) -> bool:
    return {"x", "y"} <= {role_of(cell) for cell in cells if not cell[-1:].isdigit()}


@lru_cache(maxsize=1024)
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
