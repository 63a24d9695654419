"""The entry point. A command's module is imported only when it is run, so that start-up is quick."""

from importlib import import_module
from typing import Any

import click

from core.errors import WriterIdError

# name: (module in this package, summary for --help). The module defines a command of that name.
COMMANDS = {
    "enroll": ("enroll", "Add writers, or more writing to those enrolled."),
    "identify": ("identify", "Say who wrote each file."),
    "inspect": ("inspect", "Say what each file holds."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"writerid_app.cli.{COMMANDS[cmd_name][0]}")
        found = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in found if command.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WriterIdError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="writerid")
@click.pass_context
def main(context: click.Context) -> None:
    """Identify who wrote pen ink or a scanned page. With no command, opens the window."""
