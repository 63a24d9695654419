"""The first verdict after a removal among 1,000 writers, in another checkout and in this one.

Each side makes its own gallery of the same writing, and works on a copy in a new process. The other
removes the oldest writer, and this one takes its worst of the oldest, the middle and the newest.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from tests.benchmarks.material import ONE_THREAD
from tests.benchmarks.timing import figure, within

WRITERS = 1000
# It uses only what version 0.1.0 has too. That cannot import this module, so it is given as text.
SCRIPT = f"""
import shutil, sys, time
from pathlib import Path
from tests.benchmarks.material import Material, stock

data, scratch, copy = map(Path, sys.argv[1:4])
material = Material(data, scratch)
if not material.gallery({WRITERS}).exists():
    stock(material, [{WRITERS}])
engine = material.engine({WRITERS})
engine.open(shutil.copytree(engine.gallery.folder, copy))
first, second = material.lines(2)
engine.identify(first)
writers = engine.snapshot().writers
assert len(writers) == {WRITERS}
begun = time.process_time()
engine.remove(writers[int(sys.argv[4])].name)
engine.identify(second)
print(time.process_time() - begun)
"""


def seconds(checkout, data, scratch, place):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", SCRIPT, data, scratch, Path(folder, "copy"), str(place)]
        environment = os.environ | ONE_THREAD | {"PYTHONPATH": str(checkout)}
        return float(subprocess.check_output(command, cwd=checkout, env=environment))


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--data", type=Path, required=True, help="The public corpora.")
@click.option("--scratch", type=Path, required=True, help="Where the galleries are kept.")
def compare(other, data, scratch):
    data, scratch, ours = data.resolve(), scratch.resolve(), []
    for place in (0, WRITERS // 2, WRITERS - 1):
        ours.append(seconds(Path(__file__).parents[2], data, scratch, place))
        figure(f"Without writer {place + 1:,}", f"{1000 * ours[-1]:7.0f} ms")
    theirs = seconds(other, data, scratch / "other", 0)
    within(f"The worst of those / the oldest in {other}", max(ours), theirs, floor=0.1)


if __name__ == "__main__":
    compare()
