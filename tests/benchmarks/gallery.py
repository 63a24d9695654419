"""What the gallery's operations cost as it grows: python -m tests.benchmarks.gallery"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from core.gallery.disk import new_id
from core.gallery.entries import WriterEntry
from core.gallery.gallery import Gallery
from tests.galleries import scrawls

seeds = count()


def samples():
    return scrawls(*(next(seeds) for _ in range(4)))


def cpu_ms(work, *, repeats):
    """The median, child processes included."""

    def now():
        return time.process_time() + sum(os.times()[2:4])

    costs = []
    for _ in range(repeats):
        started = now()
        work()
        costs.append(now() - started)
    return 1000 * median(costs)


def measure(gallery, size):
    with gallery.store.change() as change:
        for _ in range(size - len(change.rows)):
            change.add(WriterEntry(new_id(), new_id(), ()), samples())
    command = [Path(sys.executable).with_name("writerid"), "writers", "--gallery", gallery.folder]
    costs = {
        "writerid writers": cpu_ms(lambda: subprocess.check_output(command), repeats=5),
        "open": cpu_ms(lambda: Gallery(gallery.folder).snapshot(), repeats=5),
        "revision": cpu_ms(gallery.revision, repeats=99),
        "add": cpu_ms(lambda: gallery.add(new_id(), samples()), repeats=9),
    }
    print(f"{size} writers:", ", ".join(f"{name} {ms:.2f} ms" for name, ms in costs.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in (10, 1000):
            measure(Gallery(Path(scratch)), size)
