"""Options that choose which parts of scans are read, and which way up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from core.errors import SampleError
from core.formats.selection import Selection
from writerid_app.cli.parameters import Command

BOX = "LEFT,TOP,RIGHT,BOTTOM[,PAGE[,FILE]]"
TURN = "DEGREES[,PAGE[,FILE]]"
Numbered = tuple[int | None, Selection]  # with its file's position among the arguments, from 0


def selection_options(command: Command) -> Command:
    """Adds --region, --mask and --turn, which reach the command as `selections`."""

    @click.option(
        "--region",
        multiple=True,
        type=_parser(Selection.region, BOX),
        metavar=BOX,
        help="Read only this box of a scan, in the pixels of the page as it lies. PAGE and FILE "
        "count from 1. Without them it is for page 1 of every file, or in `compare` of the first. "
        "May be repeated.",
    )
    @click.option(
        "--mask",
        multiple=True,
        type=_parser(Selection.mask, BOX),
        metavar=BOX,
        help="Leave this box of a scan out.",
    )
    @click.option(
        "--turn",
        multiple=True,
        type=_parser(lambda numbers: Selection.turn(*numbers), TURN),
        metavar=TURN,
        help="The turn clockwise that brings a scan upright: 0, 90, 180 or 270. Without PAGE it "
        "is for every page.  [default: worked out]",
    )
    @wraps(command)
    def with_selections(
        region: Sequence[Numbered],
        mask: Sequence[Numbered],
        turn: Sequence[Numbered],
        **others: Any,
    ) -> Any:
        return command(selections=(*region, *mask, *turn), **others)

    return with_selections


def by_position(selections: Sequence[Numbered], files: int) -> list[tuple[Selection, ...]]:
    """Each argument's own, where one file can be given twice. With no FILE, it is the first's."""
    _check(selections, files)
    return [tuple(each for file, each in selections if (file or 0) == n) for n in range(files)]


def by_place(selections: Sequence[Numbered], files: Sequence[Path]) -> tuple[Selection, ...]:
    """Each tied to the file or folder that it is for. With no FILE, it is for all."""
    _check(selections, len(files))
    return tuple(
        each if file is None else replace(each, place=files[file].absolute())
        for file, each in selections
    )


def _check(selections: Sequence[Numbered], files: int) -> None:
    if any(file is not None and file >= files for file, _ in selections):
        raise click.UsageError("A region, mask or turn is for a file that was not given.")


def _parser(make: Callable[[list[int]], Selection], form: str) -> Callable[[str], Numbered]:
    most = form.count(",") + 1  # the last two are PAGE and FILE

    def parsed(text: str) -> Numbered:
        try:
            numbers = [int(part) for part in text.split(",")]
        except ValueError:
            numbers = []
        if not most - 2 <= len(numbers) <= most:
            raise click.BadParameter(f"Give {form} as whole numbers.")
        file = numbers.pop() - 1 if len(numbers) == most else None
        if file is not None and file < 0:
            raise click.BadParameter("Files count from 1.")
        try:
            return file, make(numbers)
        except SampleError as error:
            raise click.BadParameter(str(error)) from None

    return parsed
