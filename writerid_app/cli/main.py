"""The entry point. A command's module is imported only when it is run, for a quick start."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource as Source

from core.collector import importing
from core.errors import WriterIdError
from core.options import Options
from writerid_app.cli.output import reworded, use_utf8
from writerid_app.cli.parameters import engine_options, gallery_option

# name: (module in `commands`, summary for --help). The module defines a command of that name.
COMMANDS = {
    "enroll": ("enroll", "Add writers, or more writing to those enrolled."),
    "identify": ("identify", "Say who wrote each file."),
    "convert": ("convert", "Save an ink file as InkML or CSV."),
    "batch": ("batch", "Identify many files into a CSV table."),
    "compare": ("compare", "Weigh whether samples are by one writer, or weigh a saved case."),
    "parts": ("parts", "Say who wrote which part of each file."),
    "group": ("group", "Sort unlabelled samples by hand."),
    "search": ("search", "Find the files in a folder that are in a query's hand."),
    "embed": ("search", "Write one vector for each file, for R or numpy."),
    "report": ("report", "Write an identification and its evidence as HTML."),
    "collect": ("collect", "Save labelled samples for a study."),
    "export": ("export", "Write samples, embeddings and scores for other tools."),
    "inspect": ("inspect", "Say what each file holds."),
    "writers": ("writers", "List the enrolled writers."),
    "remove": ("writers", "Delete a writer and all their writing."),
    "rename": ("writers", "Change a writer's name."),
    "merge": ("writers", "Join two writers who are one person."),
    "export-gallery": ("transfer", "Save writers as one file."),
    "import-gallery": ("transfer", "Add the writers in such a file."),
    "train": ("train", "Make a model from labelled handwriting."),
    "calibrate": ("calibrate", "Fit a model's probabilities to labelled handwriting."),
    "evaluate": ("evaluate", "Measure the models on a corpus or on the gallery."),
    "demo": ("demo", "Watch synthetic writers being identified."),
    "doctor": ("doctor", "Check the compute device, the models and the gallery."),
}


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        use_utf8()
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "enrol":  # as the window and the manual spell the verb
            cmd_name = "enroll"
        if cmd_name not in COMMANDS:
            return None
        with importing():
            module = import_module(f"writerid_app.cli.commands.{COMMANDS[cmd_name][0]}")
        found = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in found if command.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WriterIdError as error:
            raise click.ClickException(reworded(str(error))) from error


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="writerid")
@gallery_option
@engine_options
@click.pass_context
def main(context: click.Context, gallery: Path, options: Options) -> None:
    """Identify who wrote pen ink or a scanned page. With no command, opens the window."""
    given = [n for n in context.params if context.get_parameter_source(n) != Source.DEFAULT]
    if context.invoked_subcommand is None:
        with importing():
            from writerid_app.app import run

        context.exit(run(gallery if "gallery" in given else None, options))
    if given:  # ignoring a --gallery here would enrol someone in the wrong one
        option = "--" + given[0].replace("_", "-")
        raise click.UsageError(f"Put {option} after the command's name.")
