"""Telling a table's points from the markers, counts, notes and totals that stand among them."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.formats import limits
from core.formats.points import Floats
from core.formats.readers.table.layout import TableLayout
from core.formats.readers.table.names import FLAGS, Column, names_axes
from core.formats.readers.table.numbers import is_number
from core.formats.readers.table.rows import Row, split_rows

# Spreadsheets' errors and colours start with # too.
_COMMENT = re.compile(r"//|#(?!N|DIV|VAL|[A-Z]+[!?]$|(?:[0-9a-fA-F]{2}){3,4}$)")
_MISSING = re.compile(r"(?i)#.*|n/?a|null|none|undefined")
_MARKER = re.compile(
    r"(?i)[!*>=<@%$\[]|--|(?:pen.?(?:up|down)|stroke|trial|task|block|page|line|word|segment"
    r"|start|begin|end|stop|new|next|msg|message|event|marker|pause)(?![a-z])"
)
_COUNT = re.compile(
    r"(?i)(?:(?:data.?)?(?:size|length|count)|n|(?:n|num|number.of|total)?.?(?:points|samples|rows))"
    r"[\s:=]*(\d{1,9})|(\d{1,9}) (?:points|samples|rows)"
)
_TOTALS = r"(?:sub|grand ?)?totals?|totale|totaal|summe|somme|suma|gesamt\w*|итого|合计|总计|合計"
_STATISTICS = r"sum|mean|average|avg|median|min|minimum|max|maximum|count|sd|std|stdev|mittelwert"
_SUMMARY = re.compile(rf"(?i)(?:(?:\w+ )?({_TOTALS})|{_STATISTICS})(?: ?\(.*\))? ?:?")
_SUMMARY_ROWS = 8  # how far from the end an unlabelled total is looked for
_BATCH_ROWS = 20_000


@dataclass(frozen=True)
class TableCells:
    texts: dict[str, str]  # each column's cells, one a line: far smaller than a string for each
    places: NDArray[np.int64]  # (rows,) where each row stands in the file
    gaps: Mapping[int, str] = field(default_factory=dict)  # place: the marker above, "" if empty
    place_name: str = "On line"

    def __len__(self) -> int:
        return len(self.places)

    def where(self, row: int) -> str:
        return f"{self.place_name} {self.places[row]}"

    def first(self, count: int) -> "TableCells":
        rest = len(self) - count
        texts = {role: text.rsplit("\n", rest)[0] for role, text in self.texts.items()}
        return replace(self, texts=texts, places=self.places[:count])


def read_cells(
    text: str, layout: TableLayout, columns: Mapping[str, Column], wanted: Mapping[str, Column]
) -> TableCells:
    """The `wanted` cells of each point. `columns` are those that a point is made of."""
    pieces: dict[str, list[str]] = {role: [] for role in wanted}
    lines, body = array("q"), _Body(layout, columns)
    rows = body.points(text)
    while batch := list(islice(rows, _BATCH_ROWS)):
        lines.extend(line for line, _ in batch)
        limits.check(len(lines), limits.POINTS, "points")
        limits.check(len(lines) * len(wanted), limits.VALUES, "values")
        for role, column in wanted.items():
            pieces[role].append("\n".join([cells[column.index] for _, cells in batch]))
    if not lines:
        raise SampleError("The table has no rows.")
    places = np.array(lines, np.int64)
    body.check_counts(places)
    return TableCells({role: "\n".join(parts) for role, parts in pieces.items()}, places, body.gaps)


def rows_above_totals(x: Floats, y: Floats) -> int:
    """How many rows come before one that holds their sum or mean, whatever its label."""
    if len(x) < 3 * _SUMMARY_ROWS:
        return len(x)
    xy = np.column_stack([x, y])
    steps = np.hypot(*np.diff(xy, axis=0).T)
    leap = 4 * np.percentile(steps[:-_SUMMARY_ROWS], 90)
    for row in range(len(xy) - _SUMMARY_ROWS, len(xy)):
        total, spread = xy[:row].sum(axis=0), np.ptp(xy[:row], axis=0)
        # The cells are rounded, and the spreadsheet's own numbers may not have been.
        summed = np.allclose(xy[row], total, rtol=1e-3, atol=0)
        averaged = np.allclose(xy[row], total / row, rtol=0, atol=1e-3 * spread)
        if steps[row - 1] > leap and (summed or averaged):
            return row
    return len(x)


class _Body:
    """The rows under a header. A damaged point is passed on, so that parsing it names the fault."""

    def __init__(self, layout: TableLayout, columns: Mapping[str, Column]) -> None:
        self.gaps: dict[int, str] = {}
        self._layout = layout
        self._x, self._y = (columns["x"].index, columns["y"].index) if "x" in columns else (0, 1)
        self._flags = [column.index for role, column in columns.items() if role in FLAGS]
        self._numeric = sorted(
            column.index
            for role, column in columns.items()
            if role not in (*FLAGS, "stroke", "idx")
        )
        self._needed = 1 + max(column.index for column in columns.values())
        self._counts: list[tuple[int, int]] = []  # the line, and the points that it announces
        self._declared = layout.declared_rows

    def points(self, text: str) -> Iterator[Row]:
        width, x, y = self._layout.width, self._x, self._y
        gap, doubt = None, None
        above: list[str] = []
        for line, cells in _without_summaries(self._rows(text)):
            plain = len(cells) == width and cells[x][-1:].isdigit() and cells[y][-1:].isdigit()
            if not plain or _MARKER.match(cells[0]):
                if not cells or self._is_count(line, cells, first=not above):
                    gap = gap or ""
                    continue
                if above and self._is_doubtful(cells):
                    doubt = doubt or line
                    continue
                if self._is_marker(cells, above):
                    gap = " ".join(filter(None, cells))
                    continue
                cells = self._fitted(line, cells)
            if doubt:
                raise SampleError(f"Line {doubt} stands among the points but holds no numbers.")
            if gap is not None:
                self.gaps[line], gap = gap, None
            above = cells
            yield line, cells

    def check_counts(self, places: NDArray[np.int64]) -> None:
        """A lone number counts all the points or the next stroke's. Else it is a damaged row."""
        starts = np.searchsorted(places, [line for line, _ in self._counts])
        lengths = np.diff(starts, append=len(places))
        for (line, count), start, length in zip(self._counts, starts, lengths, strict=True):
            if start == 0:
                self._declared = count
            elif count != length and not (start == count == len(places)):
                raise SampleError(f"Line {line} has 1 value, not {self._layout.width}.")
        if self._declared is not None and len(places) < self._declared - 1:
            raise SampleError(
                f"The file is cut short: it declares {self._declared:,} points "
                f"and holds {len(places):,}."
            )

    def _rows(self, text: str) -> Iterator[Row]:
        layout = self._layout
        for line, cells in split_rows(text, layout.separator):
            if line >= layout.first_line and not (
                cells and (cells == layout.header_row or _COMMENT.match(cells[0]))
            ):
                yield line, cells

    def _is_count(self, line: int, cells: list[str], *, first: bool) -> bool:
        if len(cells) == 1 and re.fullmatch("[0-9]{1,9}", cells[0]):
            self._counts.append((line, int(cells[0])))
            return True
        if first and (count := _COUNT.fullmatch(" ".join(cells))):
            self._declared = int(count[1] or count[2])
            return True
        return False

    def _is_doubtful(self, cells: list[str]) -> bool:
        """Another table's header, or missing values: harmless only under the last point."""
        filled = list(filter(None, cells))
        if not all(map(_is_word, filled)):
            return False
        if names_axes(cells) or all(map(_MISSING.fullmatch, filled)):
            return True
        headings = len(filled) >= min(self._layout.width, 3) and self._layout.separator != " "
        # "TRIAL" and "!trial" are markers, but "trial" is as likely a heading.
        marker = _MARKER.match(filled[0]) and not re.match("[A-Z]?[a-z]+$", filled[0])
        return headings and not marker

    def _is_marker(self, cells: list[str], above: list[str]) -> bool:
        padded = cells + [""] * self._layout.width
        axes = [padded[self._x], padded[self._y]]
        if any(map(_MISSING.fullmatch, axes)):
            return False
        misplaced = next((padded[i] for i in self._numeric if _is_word(padded[i])), None)
        if misplaced and (_MARKER.match(misplaced) or len(cells) < self._needed):
            return True
        if all(map(is_number, axes)):
            return False
        if _MARKER.match(cells[0]) or (sum(map(bool, cells)) == 1 and " " in cells[-1]):
            return True
        # An event with no position, unless it is the pen's own, which would be lost.
        if any(map(is_number, axes)) or (not any(axes) and any(padded[i] for i in self._flags)):
            return False
        return any(_is_word(cell) and cell not in above for cell in cells)

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        """The row at the table's width. A note at its end may hold separators, or be left out."""
        width, spaced = self._layout.width, self._layout.separator == " "
        rest = cells[self._needed :]
        if len(cells) > width:
            # A decimal comma also makes a row longer, but pushes numbers into the last column.
            last = cells[max(self._needed, width - 1)]
            fits = any(map(_is_word, rest)) if spaced else bool(last) and not is_number(last)
        else:
            fits = not spaced or len(cells) == width or (self._noted and len(cells) == width - 1)
        if not fits:
            raise SampleError(f"Line {line} has {len(cells)} values, not {width}.")
        return cells[:width] + [""] * (width - len(cells))

    @property
    def _noted(self) -> bool:
        header = self._layout.header or [""]
        return re.match(r"(?i)note|comment|remark|label|text|marker", header[-1]) is not None


def _without_summaries(rows: Iterable[Row]) -> Iterator[Row]:
    """Leaves out rows labelled as totals, in any column, and statistics above or under the points.

    A label that runs on from row to row is a value, such as the word that was being written.
    """
    held: list[tuple[Row, re.Match[str] | None]] = []
    above: list[str] = []
    begun = False
    for row in rows:
        cells, label = row[1], None
        for cell in cells:
            if not (label or cell[-1:].isdigit() or cell in above):
                label = _SUMMARY.fullmatch(cell)
        above = cells or above
        if label or (held and sum(map(is_number, cells)) < 2):
            held.append((row, label))
            continue
        if held:
            for earlier, its in held:
                if its is None or its[0] in cells or (begun and not its[1]):
                    yield earlier
            held.clear()
        begun = begun or sum(map(is_number, cells)) >= 2
        yield row
    yield from (row for row, label in held if label is None)


def _is_word(cell: str) -> bool:
    return bool(cell) and not cell[0].isdigit() and not is_number(cell)
