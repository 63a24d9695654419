"""The whole `writerid search` command among 100,000 embedded samples, against 1,000.

The files are stand-ins and their vectors are random, but every file is checked for changes.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from core.analysis.pile import PileReader
from core.analysis.pile_cache import opened_cache, stamp_of
from core.engine import Engine
from core.identity.projection import unit
from core.sample import medium_of
from tests.benchmarks.timing import side_by_side, within
from tests.corpora import ink_of, scan_of
from tests.pages import saved
from writerid_app.places import data_folder

IN_A_FOLDER = 1000
COMMAND = sys.executable, "-c", "from writerid_app.cli.main import main; main()", "search", "--json"


def fabricate(engine, folder, count, sample, suffix):
    medium, random = medium_of(sample), np.random.default_rng(0)
    method, size = PileReader(engine, data_folder())._methods[medium], len(engine.embed(sample))
    with opened_cache(data_folder()) as cache:
        for first in range(0, count, IN_A_FOLDER):
            (box := folder / f"{first:06}").mkdir(parents=True)
            for number, vector in enumerate(unit(random.normal(size=(IN_A_FOLDER, size)))):
                (file := box / f"{number:04}{suffix}").touch()
                record = medium, vector.astype(np.float32).tobytes()
                cache.add(bytes(file), method, stamp_of(file.stat()), record)
    return folder


def searching(folder):
    def seconds(query):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([*COMMAND, "--in", folder, query], check=True, stdout=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return seconds


def main():
    for sample in (scan_of(0, 0), ink_of(0, 0)):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name).resolve()
            os.environ["XDG_DATA_HOME"] = name
            assert data_folder().is_relative_to(name), "This would fill the real search cache."
            engine, query = Engine(scratch / "gallery"), saved(sample, scratch / "query")
            sides = [
                searching(fabricate(engine, scratch / str(count), count, sample, query.suffix))
                for count in (100_000, 1000)
            ]
            times = side_by_side([query] * 2, *sides)
            within(f"Search, 100,000 {query.suffix} files / 1,000", *times, floor=3, goal=1.5)


if __name__ == "__main__":
    main()
