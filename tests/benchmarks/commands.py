"""Whole processes: start-up, and the main features through the command line."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import figure, side_by_side, tenfold, within
from tests.pages import saved

WRITERID = Path(sys.executable).with_name("writerid")
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def run(*command):
    """CPU seconds and peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB


def start_up(material):
    gallery = "--gallery", material.gallery(100)
    with tempfile.TemporaryDirectory() as folder:
        (file,) = material.files(1, Path(folder, "files"))
        commands = {
            "identify, 100 writers": (["identify", *gallery, "--device", "cpu", file], 2, 1.3),
            "--help": (["--help"], 0.5, 0.2),
            "writers": (["writers", *gallery], 0.5, 0.2),
            "inspect": (["inspect", file], 0.5, 0.2),
        }
        lines = [[sys.executable, "-c", "import torch"]]
        lines += [[WRITERID, *arguments] for arguments, _, _ in commands.values()]
        sides = [partial(lambda line, _: run(*line)[0], line) for line in lines]
        torch, *times = side_by_side(range(3), *sides, average=np.median)
    for (what, (_, floor, goal)), seconds in zip(commands.items(), times, strict=True):
        within(f"writerid {what} / import torch", seconds, torch, floor=floor, goal=goal)


def features(material):
    gallery = "--gallery", material.gallery(10)

    def writerid(command, *arguments):
        return run(WRITERID, command, "--device", "cpu", *arguments)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        page, other = (saved(material.page(20, n), folder / f"page-{n}") for n in range(2))
        for what, arguments in {
            "compare": [page, other],
            "parts": [*gallery, page],
            "report": [*gallery, page, "--to", folder / "report.html"],
        }.items():
            seconds, _ = writerid(what, *arguments)
            figure(f"writerid {what}, 20 lines of ink", f"{1000 * seconds:7.1f} ms")
        (small, least), (large, most) = (
            writerid("batch", *gallery, *files, "--to", folder / f"{len(files)}.csv")
            for files in [material.files(count, folder / str(count)) for count in (30, 300)]
        )
    tenfold("writerid batch, 300 files / 30", small, large)
    figure("Its peak memory", f"{most:7.0f} MB against {least:7.0f}")
