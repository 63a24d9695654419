"""Finding the table in a text: its separator, its header and its rows."""

import csv
import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.formats import limits
from core.formats.readers.table.names import Column, names_axes, role_of
from core.formats.readers.table.numbers import is_number

_SEPARATORS = ("\t", ";", ",", "|", " ")
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\x1a?\Z)")
# Spreadsheets' errors and colours start with # too.
_COMMENT = re.compile(r"//|#(?!N|DIV|VAL|[A-Z]+[!?]$|(?:[0-9a-fA-F]{2}){3,4}$)")
_SUMMARY = re.compile(r"(?i)(total|sum|summe|gesamt|mean|average|min|max|count):?")
_SURVEYED_LINES = 200
_BATCH_ROWS = 20_000

Row = tuple[int, list[str]]  # the line's number, from 1, and its cells


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str] | None  # the row that names x and y
    units: list[str]  # a row of words under the header
    first_line: int
    width: int
    titled: bool  # words stand above each column, though none was understood
    declared_rows: int | None  # a count on a line of its own above the rows


@dataclass(frozen=True)
class Cells:
    texts: dict[str, str]  # each column's cells, one a line: far smaller than a string for each
    lines: NDArray[np.int64]  # (rows,) where each row stands in the file
    after_empty: NDArray[np.bool_]  # (rows,)


def find_layout(text: str) -> Layout:
    surveys = {mark: _survey(text, mark) for mark in _SEPARATORS}
    separator = max(_SEPARATORS, key=lambda mark: _fit(surveys[mark]))
    rows = surveys[separator]
    at = _header_among(rows)
    if at is not None:
        line, header = rows[at]
        units: list[str] = []
        if at + 1 < len(rows) and not any(re.search(r"\d|nan|inf", c) for c in rows[at + 1][1]):
            line, units = rows[at + 1]
        return Layout(separator, header, units, line + 1, len(header), False, None)
    numeric = [i for i, (_, cells) in enumerate(rows) if _numbers_in(cells) >= 2]
    if not numeric:
        raise SampleError("The file is not ink: it holds no table of x and y.")
    width = int(np.median([len(rows[i][1]) for i in numeric]))
    at = next((i for i in numeric if len(rows[i][1]) >= width), numeric[0])
    above = [cell for cell in rows[at - 1][1] if cell] if at else []
    count = int(above[0]) if len(above) == 1 and re.fullmatch("[0-9]{1,9}", above[0]) else None
    return Layout(separator, None, [], rows[at][0], width, len(above) == width, count)


def resembles_points(head: str) -> bool:
    """Whether a text in a folder was meant as ink, sound or not, as opposed to notes or a list."""
    try:
        layout = find_layout(head)
    except SampleError:
        return False
    rows = [row for row in _survey(head, layout.separator) if row[0] >= layout.first_line]
    if layout.header is not None:  # and not just a sentence that mentions x and y
        known = list(filter(role_of, layout.header))
        fitting = (len(cells) == layout.width and _numbers_in(cells) >= 2 for _, cells in rows)
        return any(fitting) or (layout.separator != " " and layout.width - len(known) <= 2)
    numeric = sum(_numbers_in(cells) == layout.width for _, cells in rows)
    return numeric >= max(0.8 * len(rows), 100 if layout.titled else 5)


def read_cells(text: str, layout: Layout, columns: Mapping[str, Column]) -> Cells:
    pieces: dict[str, list[str]] = {role: [] for role in columns}
    lines, gaps = array("q"), array("b")
    rows = _body(text, layout)
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines.extend(line for line, _, _ in batch)
        gaps.extend(gap for _, _, gap in batch)
        limits.check(len(lines), limits.POINTS, "points")
        limits.check(len(lines) * len(columns), limits.VALUES, "values")
        for role, column in columns.items():
            pieces[role].append("\n".join(cells[column.index] for _, cells, _ in batch))
    if not lines:
        raise SampleError("The table has no rows.")
    texts = {role: "\n".join(parts) for role, parts in pieces.items()}
    return Cells(texts, np.array(lines, np.int64), np.array(gaps, bool))


def _header_among(rows: list[Row]) -> int | None:
    """The last row above the numbers that names x and y, since a title may name them too."""
    found = None
    for index, (_, cells) in enumerate(rows):
        if names_axes(cells):
            found = index
        elif found is not None and _numbers_in(cells) >= 2:
            break
    return found


def _body(text: str, layout: Layout) -> Iterator[tuple[int, list[str], bool]]:
    """Rows of the table's width. Notes under the table and repeats of its header are left out."""
    gap, note, above = False, None, ""
    for line, cells in _rows(text, layout.separator):
        if line < layout.first_line or cells == layout.header:
            continue
        if not cells:
            gap = True
        elif _COMMENT.match(cells[0]):
            continue
        elif _is_note(cells) or (_SUMMARY.fullmatch(cells[0]) and is_number(above)):
            note = note or line
        elif note:
            raise SampleError(f"Line {note} stands among the points but holds no numbers.")
        elif len(cells) > layout.width or (len(cells) < layout.width and layout.separator == " "):
            raise SampleError(f"Line {line} has {len(cells)} values, not {layout.width}.")
        else:
            yield line, cells + [""] * (layout.width - len(cells)), gap
            gap, above = False, cells[0]


def _is_note(cells: list[str]) -> bool:
    sentence = sum(map(bool, cells)) == 1 and " " in cells[-1]
    return sentence or not any(cell[:1].isdigit() or is_number(cell) for cell in cells)


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Cells without the space around them, and rows without empty cells at their end."""
    for number, match in enumerate(_LINE.finditer(text), start=1):
        limits.check(match.end() - match.start(), limits.LINE_LENGTH, "characters in a line")
        line = match[1].rstrip("\x1a")
        if '"' in line:
            line = line.strip().replace("\t", " ") if separator == " " else line
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split(None if separator == " " else separator)
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _survey(text: str, separator: str) -> list[Row]:
    rows = islice(_rows(text, separator), 5 * _SURVEYED_LINES)
    found = []
    for line, cells in islice((row for row in rows if row[1]), _SURVEYED_LINES):
        if cells[0].startswith("#"):  # a comment, or the header as numpy writes it
            cells = [cells[0].lstrip("# "), *cells[1:]]
            cells = cells[1:] if separator == " " and not cells[0] else cells
            if not names_axes(cells) or (separator == " " and len(cells) > 12):
                continue
        found.append((line, cells))
    return found


def _fit(rows: list[Row]) -> tuple[int, int, bool]:
    """Rows of numbers, then numbers less other cells, then whether there is a header."""
    counts = [(_numbers_in(cells), sum(map(bool, cells))) for _, cells in rows]
    usable = [2 * numbers - filled for numbers, filled in counts if numbers >= 2]
    return len(usable), sum(usable), any(names_axes(cells) for _, cells in rows[:5])


def _numbers_in(cells: list[str]) -> int:
    return sum(map(is_number, cells))
