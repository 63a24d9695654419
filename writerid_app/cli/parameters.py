"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from core.options import Options, RunnerChoice
from writerid_app.places import default_gallery

Command = Callable[..., Any]
FOLDER = click.Path(file_okay=False, path_type=Path)


gallery_option = click.option(
    "--gallery",
    type=FOLDER,
    default=default_gallery,
    help="The gallery's folder.  [default: in your data folder]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
device_option = click.option(
    "--device", default=Options.device, help="cpu, cpu-float32, cuda or mps.  [default: the best]"
)
source_option = click.option(
    "--source", "sources", multiple=True, help="Use only this source of a packed corpus."
)


def engine_options(command: Command) -> Command:
    """Adds the engine's settings, which reach the command as `options`."""

    @click.option(
        "--runner",
        type=click.Choice(get_args(RunnerChoice)),
        default=Options.runners,
        show_default=True,
        help="Which network reads ink.",
    )
    @click.option(
        "--false-naming-rate",
        type=click.FloatRange(0.01, 20),
        default=100 * Options.false_naming_rate,
        show_default=True,
        metavar="PERCENT",
        help="About how often a stranger is named. Lower is stricter.",
    )
    @click.option(
        "--model",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A trained model to use in place of the shipped one of its kind.",
    )
    @device_option
    @wraps(command)
    def with_options(
        runner: RunnerChoice,
        false_naming_rate: float,
        model: tuple[Path, ...],
        device: str,
        **others: Any,
    ) -> Any:
        return command(options=Options(runner, false_naming_rate / 100, model, device), **others)

    return with_options
