"""Whole commands on two cores beside one, by the wall clock. The machine must be idle."""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.commands import WRITERID
from tests.benchmarks.material import KNOWN, ONE_THREAD
from tests.benchmarks.timing import faster, figure
from tests.pages import saved

NUMBER = re.compile(rb"-?\d+\.\d+(?:e-?\d+)?")
WRITERS = 40
ROUNDS = 3  # on shared cores, one run can be a fifth off
# Lines of each writer, for about 12 s on one core. Start-up takes a second that cannot be shared.
LINES = {
    ("batch", "ink"): 32,
    ("batch", "scan"): 16,
    ("search", "ink"): 16,
    ("embed", "scan"): 16,
    ("enroll", "ink"): 8,
    ("enroll", "scan"): 8,
}


def folder_of(material, medium, lines):
    """With a subfolder for each writer. It is kept between runs."""
    folder = material.scratch / f"{material.kind}-{medium}-{lines}"
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=material.scratch))
        for writer, own in enumerate(
            (material.ink if medium == "ink" else material.scans)[:WRITERS]
        ):
            (draft / f"{writer:02}").mkdir()
            for line, load in enumerate(own[:lines]):
                saved(load(), draft / f"{writer:02}" / f"{line:02}")
        draft.rename(folder)
    return folder


def run(arguments, cores):
    """Seconds, and all that the command printed or saved. Nothing is in its caches."""
    environment = {k: v for k, v in os.environ.items() if cores == 1 or k not in ONE_THREAD}
    pin = None
    if sys.platform == "linux":
        pin = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryDirectory() as home:
        environment |= {"WRITERID_CORES": str(cores), "XDG_DATA_HOME": home}
        command, begun = [WRITERID, *arguments, "--device", "cpu"], time.perf_counter()
        done = subprocess.run(
            command, capture_output=True, cwd=home, env=environment, preexec_fn=pin
        )
        seconds, table = time.perf_counter() - begun, Path(home, "table.csv")
        assert done.returncode in (0, 1) and (done.stdout or table.exists()), done.stderr
        return seconds, done.stdout + done.stderr + (table.read_bytes() if table.exists() else b"")


def difference(found, expected):
    if found == expected:
        return "is the same"
    if NUMBER.sub(b"", found) != NUMBER.sub(b"", expected):
        return "DIFFERS"
    pairs = zip(NUMBER.findall(found), NUMBER.findall(expected), strict=True)
    return f"has numbers that differ by up to {max(abs(float(a) - float(b)) for a, b in pairs):.0e}"


def two_against_one(material):
    first = next(folder_of(material, "ink", LINES["search", "ink"]).glob("*/*"))
    run(["embed", first, "--to", "table.csv"], 1)  # so that neither side has to load it from disk
    for (name, medium), lines in LINES.items():
        files = sorted((folder := folder_of(material, medium, lines)).glob("*/*"))
        arguments = {
            "batch": [folder, "--gallery", material.gallery(KNOWN), "--to", "table.csv"],
            "search": [files[0], "--in", folder, "--json"],
            "embed": [folder, "--to", "table.csv"],
            "enroll": ["--folder", folder, "--gallery", "gallery", "--json"],
        }[name]
        runs = [run([name, *arguments], cores) for cores in (1, 2) * ROUNDS]
        seconds, (expected, found, *_) = zip(*runs, strict=True)
        one, two = median(seconds[::2]), median(seconds[1::2])
        what = f"writerid {name}, {len(files):,} {medium} files, two cores / one"
        faster(what, two, one, floor=1.6, goal=1.9)
        figure("Its output", difference(found, expected))
