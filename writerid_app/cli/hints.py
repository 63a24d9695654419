"""Options for reading files and folders, most of which settle what a file leaves open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, get_args

import click

from core.formats.hints import DecimalMark, Hints, Lifts, PenFlag, TimeUnit, YAxis
from writerid_app.cli.batch import list_skipped_option
from writerid_app.cli.parameters import Command
from writerid_app.cli.selections import Numbered, by_place, selection_options


def hint_options(command: Command) -> Command:
    """Adds the options for reading ink and scans, which reach the command as `hints`.

    Their FILE counts the command's `files` argument, or is its one `file`.
    """

    @selection_options
    @ink_options
    @wraps(command)
    def with_selections(hints: Hints, selections: Sequence[Numbered], **others: Any) -> Any:
        placed = by_place(
            selections, [others["file"]] if "file" in others else others.get("files", ())
        )
        return command(hints=replace(hints, selections=placed), **others)

    return with_selections


def ink_options(command: Command) -> Command:
    """Adds the options for reading ink alone, which reach the command as `hints`."""

    @click.option(
        "--y-axis",
        type=click.Choice(get_args(YAxis)),
        help="The way y grows, in files that do not say.",
    )
    @click.option(
        "--time-unit",
        type=click.Choice(get_args(TimeUnit)),
        help="The unit of time, in files that do not say.",
    )
    @click.option(
        "--columns",
        metavar="NAMES",
        help="A table's columns in order, such as x,y,time,pen. A dash skips one.",
    )
    @click.option(
        "--pen-flag",
        type=click.Choice(get_args(PenFlag)),
        help="What 1 means in a table's pen column: touching, lifted, or a stroke's first or "
        "last point.",
    )
    @click.option(
        "--decimal",
        type=click.Choice(get_args(DecimalMark)),
        help="A table's decimal mark, where 1,234 could be read in two ways.",
    )
    @click.option(
        "--lifts",
        type=click.Choice(get_args(Lifts)),
        help="What separates strokes in a table with no pen, stroke or pressure column.",
    )
    @list_skipped_option
    @wraps(command)
    def with_hints(
        y_axis: YAxis | None,
        time_unit: TimeUnit | None,
        columns: str | None,
        pen_flag: PenFlag | None,
        decimal: DecimalMark | None,
        lifts: Lifts | None,
        **others: Any,
    ) -> Any:
        names = tuple(columns.split(",")) if columns else None
        return command(hints=Hints(y_axis, time_unit, names, pen_flag, decimal, lifts), **others)

    return with_hints
