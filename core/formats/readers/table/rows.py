"""Splitting a text into rows of cells."""

import csv
import re
from collections.abc import Iterator
from functools import cache

from core.formats import limits
from core.formats.readers.table.numbers import is_number

Row = tuple[int, list[str]]  # the line's number, from 1, and its cells

_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\x1a?\Z)")


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Cells without the space around them, and rows without empty cells at their end."""
    resume = 0
    for number, match in enumerate(_LINE.finditer(text), start=1):
        start, end = match.span()
        if start < resume:
            continue
        limits.check(end - start, limits.LINE_LENGTH, "characters in a line")
        line = match[1].rstrip("\x1a")
        if '"' in line:
            if line.count('"') % 2 and (whole := _broken_row(text, start, separator)):
                line, resume = " ".join(whole.splitlines()), start + len(whole)
            line = line.strip().replace("\t", " ") if separator == " " else line
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split(None if separator == " " else separator)
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def numbers_in(cells: list[str]) -> int:
    return sum(map(is_number, cells))


def _broken_row(text: str, start: int, separator: str) -> str | None:
    """The row at `start`, if a quoted cell carries it over several lines.

    A stray quote, such as a ditto mark, pairs with one in a later row. The points between them
    give it away.
    """
    row = _row_pattern(separator).match(text, start, start + limits.LINE_LENGTH)
    if row is None:
        return None
    for quoted in row[0].split('"')[1::2]:
        for line in quoted.splitlines()[1:]:
            cells = [cell.strip() for cell in line.split(separator)]
            if numbers_in(cells) >= max(2, len(cells) / 2):
                return None
    return row[0]


@cache
def _row_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    cell = rf'(?> *"(?:[^"]|"")*+"|[^"\r\n{mark}]*+)'
    return re.compile(rf"{cell}(?:{mark}{cell})*+(?![^\r\n])")
