"""What the user can say about a file that does not say it itself."""

from dataclasses import dataclass
from typing import Literal

from core.errors import SampleError
from core.formats.selection import Selection

YAxis = Literal["down", "up"]
TimeUnit = Literal["s", "ms", "us", "ns"]
PenFlag = Literal["touching", "lifted", "first", "last"]
Lifts = Literal["empty-rows", "pauses", "none"]
DecimalMark = Literal["point", "comma"]


@dataclass(frozen=True)
class Hints:
    """None means "work it out". Ink whose format fixes the way y grows ignores `y_axis`."""

    y_axis: YAxis | None = None  # the way y grows
    time_unit: TimeUnit | None = None
    columns: tuple[str, ...] | None = None  # a table's columns in order; "-" skips one
    pen_flag: PenFlag | None = None  # what 1 means in a table's pen column
    decimal: DecimalMark | None = None
    lifts: Lifts | None = None  # what separates strokes in a table that has no pen state
    selections: tuple[Selection, ...] = ()  # regions, masks and turns, which only a scan can have


class AmbiguityError(SampleError):
    """The file can be read in more than one way. `hint` names the field that settles it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint
