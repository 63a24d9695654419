"""CSV for spreadsheets, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from core.formats.saving import save_private

_FORMULA = "[=+\\-@＝＋－＠]"
# Spreadsheets in many countries split a line at semicolons or tabs, and so start cells inside ours.
_AFTER_SEPARATOR = re.compile(rf'(?<=[;\t\r\n])(?="*{_FORMULA})')


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers must be given as numbers: a string such as "-1" is guarded like any other text."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in chain([header], rows))
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    content = text.getvalue()
    save_private(path, content.encode("utf-8" if content.isascii() else "utf-8-sig", "replace"))


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    guard = "'" if re.match(rf"\s*{_FORMULA}", cell) else ""
    start = len(cell) - len(cell.lstrip())
    return guard + cell[:start] + _AFTER_SEPARATOR.sub("'", cell[start:])
