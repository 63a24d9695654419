"""Results go to standard output; messages and progress go to standard error."""

import io
import json
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from core.errors import SCAN_ADVICE
from core.progress import Listener, Progress, ignore

OWN_ADVICE = "If there is handwriting, point to it with --region or --mask, or give --turn."
_DIRECTION_OVERRIDES = set(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def use_utf8() -> None:
    """Lets any name be printed. Windows would give a pipe or a file its old code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def printable(text: object) -> str:
    """`text` with the characters that would steer a terminal spelt out."""
    return "".join(
        ascii(c)[1:-1]
        if unicodedata.category(c) in ("Cc", "Cs") or c in _DIRECTION_OVERRIDES
        else c
        for c in str(text)
    )


def reworded(text: str) -> str:
    """`text` with the window's advice on a refused scan put in terms of the options."""
    return text.replace(SCAN_ADVICE, OWN_ADVICE)


def result(row: Mapping[str, Any], sentence: str, *, as_json: bool) -> None:
    click.echo(reworded(json.dumps(row, allow_nan=False) if as_json else printable(sentence)))


def message(sentence: str) -> None:
    click.echo(reworded(printable(sentence)), err=True)


def messages(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        message(sentence)


def failure(file: object, error: Exception, *, as_json: bool) -> None:
    """Report one unusable file of a batch."""
    if as_json:
        result({"file": str(file), "error": str(error)}, "", as_json=True)
    else:
        message(f"{file}: {error}")


@contextmanager
def progress_bar() -> Iterator[Listener]:
    """A listener that draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield ignore
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None, visible=False)

        def show(progress: Progress) -> None:
            loss = "" if progress.loss is None else f", loss {progress.loss:.3f}"
            bar.update(
                task,
                description=progress.stage + loss,
                completed=progress.done,
                total=progress.total,
                visible=progress.done < progress.total,
            )

        yield show
