"""Files that a command writes beside its printed result."""

from collections.abc import Callable
from pathlib import Path

import click

from writerid_app.cli.parameters import Command


def target_option(
    name: str, suffix: str | tuple[str, ...], description: str, *, required: bool = False
) -> Callable[[Command], Command]:
    """A new file. One that exists is refused, since it may be a sample named by mistake."""
    suffixes = (suffix,) if isinstance(suffix, str) else suffix

    def check(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path is None:
            return None
        if path.exists():
            raise click.BadParameter(f"{path} exists. Remove it, or choose another name.")
        if not path.parent.is_dir():
            raise click.BadParameter(f"There is no folder {path.parent}.")
        if path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"The name must end in {' or '.join(suffixes)}.")
        return path

    return click.option(
        name,
        type=click.Path(path_type=Path),
        metavar="|".join(f"FILE{each}" for each in suffixes),
        required=required,
        callback=check,
        help=description,
    )
