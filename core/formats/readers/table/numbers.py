"""Numbers as spreadsheets of any country write them. A column is its cells, one a line."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import numpy as np

from core.errors import SampleError
from core.formats.hints import AmbiguityError, DecimalMark
from core.formats.points import Floats, quoted

Where = Callable[[int], str]  # a row's place in the file, to start a message with

_NUMBER = re.compile(
    r"[-+−]?(?:(?:\d+(?:[.,'’\u00a0\u202f]\d+)*\.?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf|infinity)",
    re.IGNORECASE,
)
_GROUPED = r"[-+−]?[1-9]\d{0,2}(?:%s\d{3})+"  # 1,234 and 1.234: thousands, or three decimals
_SPACING = re.compile(r"(?<=\d)['’ \u00a0\u202f](?=\d{3}(?!\d))")
_CLOCK = re.compile(
    r"(?!\d{4}-\d\d-\d\d)([^:]{6,30} )?"  # a date, unless it is ISO's
    r"(?:(\d{1,4}):)?(\d{1,2}):(\d\d(?:\.\d+)?)(?:\s?([APap])[Mm])?"
)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def decimal_mark(columns: Iterable[str]) -> DecimalMark:
    columns = list(columns)
    text = "\n".join(columns)
    for mark, sign in (("comma", ","), ("point", r"\.")):
        only_decimal = rf"(?m)^(?!{_GROUPED % sign}$)[-+−\d.,'’ \u00a0\u202f]*{sign}\d+([eE].*)?$"
        if sign[-1] in text and re.search(only_decimal, text):
            return "comma" if mark == "comma" else "point"
    if "," in text and re.search(r",\d{3},", text):
        return "point"
    if re.search(r"\.\d{3}\.", text):
        return "comma"
    for column in columns:
        doubtful = re.search(rf"(?m)^{_GROUPED % '[.,]'}$", column)
        # 1.002 is ordinary, unless it shares a column with 998 and nothing has other decimals.
        if doubtful and ("," in doubtful[0] or re.search(r"(?m)^-?\d{3}$", column)):
            raise AmbiguityError(
                f"{quoted(doubtful[0])} may hold a decimal mark or a thousands separator. "
                "Give --decimal comma or --decimal point.",
                "decimal",
            )
    return "point"


def parse_column(
    column: str, name: str, where: Where, mark: DecimalMark, *, empty: float | None
) -> Floats:
    """Finite values. An empty cell becomes `empty`, or is an error where that is None."""
    group, decimal = (r"\.", ",") if mark == "comma" else (",", ".")
    plain = column.replace("−", "-")
    if group[-1] in plain:
        grouped = re.compile(rf"(?m)^{_GROUPED % group}(?![\deE])")
        plain = grouped.sub(lambda match: match[0].replace(group[-1], ""), plain)
    cells = _SPACING.sub("", plain).replace(decimal, ".").split("\n")
    given = np.array(list(map(bool, cells)))
    try:
        values = np.array([cell or "nan" for cell in cells], np.float64)
    except ValueError:
        values = np.array(list(map(_or_nan, cells)))
    wrong = ~np.isfinite(values) & (given | (empty is None))
    if wrong.any():
        row = int(np.argmax(wrong))
        cell = column.split("\n", row + 1)[row]
        raise SampleError(f"{where(row)}, {name} is {_fault(cell, values[row])}.")
    return values if empty is None else np.where(given, values, empty)


def parse_clock(column: str, where: Where) -> Floats:
    """Milliseconds from times of day, with or without a date.

    Only ISO dates are unambiguous. Of any other it matters only that it changes, at midnight.
    """
    values = np.empty(column.count("\n") + 1)
    days: dict[str, int] = {}
    for row, cell in enumerate(column.replace(",", ".").split("\n")):
        if clock := _CLOCK.fullmatch(cell):
            date, hours, minutes, seconds, half = clock.groups("")
            hour = int(hours or 0)
            hour = hour % 12 + 12 * (half.upper() == "P") if half else hour
            hour += 24 * days.setdefault(date, len(days))
            values[row] = 3600 * hour + 60 * int(minutes) + float(seconds)
            continue
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            raise SampleError(
                f"{where(row)}, time is {quoted(cell)}, which is not a number or a time of day."
            ) from None
        values[row] = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return 1000 * values


def _or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _fault(cell: str, value: float) -> str:
    if not cell:
        return "empty"
    if np.isinf(value):
        return "infinite"
    return "NaN" if cell.lower().endswith("nan") else f"{quoted(cell)}, which is not a number"
