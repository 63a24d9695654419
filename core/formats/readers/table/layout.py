"""Finding the table in a text: its separator, its header and where its rows begin."""

import re
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_high

from core.errors import SampleError
from core.formats.readers.table.names import names_axes, role_of, spread
from core.formats.readers.table.rows import Row, numbers_in, split_rows

_SEPARATORS = ("\t", ";", ",", "|", " ")
_SURVEYED_LINES = 200


@dataclass(frozen=True)
class TableLayout:
    separator: str
    first_line: int
    width: int
    header: list[str] | None = None  # a heading for each column, x and y among them
    header_row: list[str] = field(default_factory=list)  # the header as the file has it
    units: list[str] = field(default_factory=list)  # a row of words under the header
    titled: bool = False  # words stand above each column, though none was understood
    declared_rows: int | None = None  # a count on a line of its own above rows with no header


def find_layout(text: str) -> TableLayout:
    surveys = {mark: _survey(text, mark) for mark in _SEPARATORS}
    separator = max(_SEPARATORS, key=lambda mark: _fit(surveys[mark], mark))
    rows = surveys[separator]
    if found := _header(surveys, separator):
        line, header = found
        below = [row for row in rows if row[0] > line]
        own = dict(rows).get(line, header)
        header = _over_every_column(header, [c for _, c in below if numbers_in(c) >= 2])
        units: list[str] = []
        if below and not any(re.search(r"\d|nan|inf|(?i:down)$", cell) for cell in below[0][1]):
            line, units = below[0]
        return TableLayout(separator, line + 1, len(header), header, own, units)
    numeric = [i for i, (_, cells) in enumerate(rows) if numbers_in(cells) >= 2]
    if not numeric:
        raise SampleError("The file is not ink: it holds no table of x and y.")
    width = _usual_width(rows)
    at = next(i for i in numeric if len(rows[i][1]) >= width)
    above = [cell for cell in rows[at - 1][1] if cell] if at else []
    count = int(above[0]) if len(above) == 1 and re.fullmatch("[0-9]{1,9}", above[0]) else None
    return TableLayout(
        separator, rows[at][0], width, titled=len(above) == width, declared_rows=count
    )


def resembles_points(head: str) -> bool:
    """Whether a text in a folder was meant as ink, sound or not, as opposed to notes or a list."""
    try:
        layout = find_layout(head)
    except SampleError:
        return False
    rows = [cells for line, cells in _survey(head, layout.separator) if line >= layout.first_line]
    if layout.header is not None:  # and not just a sentence, or a program, that mentions x and y
        numeric = sum(
            numbers_in(cells) >= 2
            and (
                layout.separator != " "
                or len(cells) == layout.width
                or numbers_in(cells) >= layout.width - 1
            )
            for cells in rows
        )
        unknown = sum(not role_of(heading) for heading in layout.header)
        return numeric > len(rows) / 2 or (
            layout.separator != " " and unknown <= 2 and layout.first_line <= 3
        )
    numeric = sum(numbers_in(cells) == layout.width for cells in rows)
    return numeric >= max(0.8 * len(rows), 100 if layout.titled else 5)


def _header(surveys: dict[str, list[Row]], separator: str) -> Row | None:
    """Some recorders separate the headings in one way and the values in another."""
    rows = surveys[separator]
    own, width = _header_among(rows), _usual_width(rows)
    if own and (separator != " " or len(own[1]) == width):
        return own
    first = next((line for line, cells in rows if numbers_in(cells) == width), 0)
    for line, cells in filter(None, map(_header_among, surveys.values())):
        known = sum(bool(role_of(cell)) for cell in cells)
        if line < first and len(cells) == width and known > width / 2:
            return line, cells
    return own


def _header_among(rows: list[Row]) -> Row | None:
    """The last row above the numbers that names x and y, since a title may name them too."""
    found = None
    for row in rows:
        if names_axes(row[1]):
            found = row
        elif found is not None and numbers_in(row[1]) >= 2:
            break
    return found


def _over_every_column(header: list[str], rows: list[list[str]]) -> list[str]:
    """A header is shorter than its rows where one heading spans columns, or rows are numbered."""
    missing = median_high(map(len, rows)) - len(header) if rows else 0
    if missing <= 0:
        return header
    counted = [cells[0] for cells in rows] in (
        [str(number) for number in range(first, first + len(rows))] for first in (0, 1)
    )
    return ["", *header] if missing == 1 and counted and len(rows) > 4 else spread(header, missing)


def _usual_width(rows: list[Row]) -> int:
    return median_high([len(cells) for _, cells in rows if numbers_in(cells) >= 2] or [0])


def _survey(text: str, separator: str) -> list[Row]:
    rows = islice(split_rows(text, separator), 5 * _SURVEYED_LINES)
    found = []
    for line, cells in islice((row for row in rows if row[1]), _SURVEYED_LINES):
        if cells[0].startswith("#"):  # a comment, or the header as numpy writes it
            cells = [cells[0].lstrip("# "), *cells[1:]]
            cells = cells[1:] if separator == " " and not cells[0] else cells
            if not names_axes(cells) or (separator == " " and len(cells) > 12):
                continue
        found.append((line, cells))
    return found


def _fit(rows: list[Row], separator: str) -> tuple[bool, int, int, bool]:
    """How well a separator splits the text. The first that differs decides.

    Whether most rows fit under a header, since the numbers in a note may outnumber the table's
    own; then rows of numbers; then numbers less other cells; then whether there is a header.
    """
    counts = [(numbers_in(cells), sum(map(bool, cells))) for _, cells in rows]
    usable = [2 * numbers - filled for numbers, filled in counts if numbers >= 2]
    header, ruled = _header_among(rows), False
    if header:
        below = [cells for line, cells in rows if line > header[0]]
        whole = (cells for cells in below if separator != " " or len(cells) == len(header[1]))
        ruled = sum(numbers_in(cells) >= 2 for cells in whole) > len(below) / 2
    return ruled, len(usable), sum(usable), header is not None
