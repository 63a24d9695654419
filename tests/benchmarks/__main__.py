"""Times WriterID beside its references, and prints each ratio with its floor and goal.

Name GROUPS to run only those. The window's groups need a display, or xvfb-run. Linux and macOS.
"""

import multiprocessing
import os
import tempfile
from pathlib import Path

import click
from platformdirs import user_cache_path

from tests.benchmarks.material import ONE_THREAD, Material, call

GROUPS = {
    "papers": "verdicts:against_the_papers",
    "peer": "peer:against_the_peer",
    "rounding": "rounding:against_float32",
    "cores": "cores:two_against_one",
    "gallery": "verdicts:as_the_gallery_grows",
    "features": "features:in_the_engine",
    "start": "commands:start_up",
    "commands": "commands:features",
    "launch": "window:launch",
    "window": "window:features",
    "tools": "tools:in_three_ways",
    "replay": "replay:replay",
    "training": "training:feeding",
    "gpu": "gpu:on_the_gpu",
}
LARGER_GALLERIES = {"gallery": [1000], "start": [100], "tools": [100], "replay": [1000]}
DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def in_a_new_process(place, *arguments):
    """So that no group inherits another's memory, caches or imports."""
    process = multiprocessing.get_context("spawn").Process(target=call, args=(place, *arguments))
    process.start()
    process.join()
    if process.exitcode:
        raise click.ClickException(f"{place} failed.")


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--data", type=Path, default=DATA, help="Without it, the writing is synthetic.")
@click.option(
    "--scratch",
    type=Path,
    default=user_cache_path("WriterID", appauthor=False) / "benchmarks",
    show_default=True,
    help="Where the galleries are kept between runs.",
)
@click.option("--minutes", default=0.5, show_default=True, help="Of writing to replay.")
@click.option("--peer", type=Path, help="The script of RootSIFT with VLAD, for the group `peer`.")
def main(groups, data, scratch, minutes, peer):
    scratch = scratch.resolve()
    material = Material(data if data.is_dir() else None, scratch)
    os.environ |= ONE_THREAD
    # An installed program has its bytecode already, and so must both sides here.
    os.environ |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    print(f"CPU time with one thread on both sides, but for `cores`; {material.kind} handwriting.")
    groups = groups or GROUPS
    sizes = {10}.union(*(LARGER_GALLERIES.get(group, ()) for group in groups))
    in_a_new_process("material:stock", material, sizes)
    for group in groups:
        print(f"\n{group}", flush=True)
        with tempfile.TemporaryDirectory() as home:
            os.environ["XDG_DATA_HOME"] = home
            in_a_new_process(
                GROUPS[group], material, *{"replay": [minutes], "peer": [peer]}.get(group, [])
            )


if __name__ == "__main__":
    main()
