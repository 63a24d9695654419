"""`writerid demo`"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from core.options import Options
from writerid_app.cli.parameters import engine_options


@click.command()
@engine_options
def demo(options: Options) -> None:
    """Watch synthetic writers being identified. Needs no tablet and no data.

    Their gallery is thrown away afterwards, and yours is not touched.
    """
    from writerid_app.app import run
    from writerid_app.demo.player import DemoPlayer

    with TemporaryDirectory(prefix="writerid-") as folder:
        gallery = Path(folder) / "Demonstration"
        status = run(gallery, options, prepare=DemoPlayer)
    sys.exit(status)
