"""CPU time and peak memory of `writerid inspect` at and past the limits, under a 1 GB cap. Linux.

python tests/benchmarks/file_limits.py
"""

import gzip
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CAP_KB = 1_000_000
ROW = "1234.5,678.25,1\n"


def inkml(trace):
    return f"<ink><trace>{trace}</trace></ink>".encode()


FILES = {
    "line.inkml": lambda: inkml("1234 567," * 1000),
    "most-points.inkml": lambda: inkml("1234 567," * 999_000),
    "most-points.csv": lambda: ("x,y_down,pen\n" + ROW * 999_000).encode(),
    "too-many-points.inkml": lambda: inkml("1 2," * 20_000_000),
    "too-many-points.csv": lambda: ("x,y,pen\n" + ROW * 5_000_000).encode(),
    "just-too-many-points.csv": lambda: ("x,y,pen\n" + ROW * 1_100_000).encode(),
    "too-many-points.unp": lambda: b".COORD X Y\n.PEN_DOWN\n" + b"10 20 " * 15_000_000,
    "one-line.csv": lambda: b"1," * 45_000_000,
    "deep.inkml": lambda: b"<ink>" + b"<traceGroup>" * 1_000_000,
    "wide.inkml": lambda: b"<ink>" + b"<a/>" * 20_000_000 + b"</ink>",
    "too-many-strokes.inkml": lambda: b"<ink>" + b"<trace>1 2</trace>" * 1_100_000 + b"</ink>",
    "attributes.inkml": lambda: (
        b"<ink " + b"".join(b'a%d="" ' % i for i in range(4_000_000)) + b"/>"
    ),
    "bomb.xopp": lambda: gzip.compress(bytes(10**7)) * 1000,
    "too-many-points.pot": lambda: bytes(90_000_000),
}


def main():
    program = Path(sys.executable).with_name("writerid")
    with tempfile.TemporaryDirectory() as folder:
        for name, make in FILES.items():
            path = Path(folder, name)
            if not (child := os.fork()):  # so that this process's memory is not counted below
                path.write_bytes(make())
                os._exit(0)
            os.waitpid(child, 0)
            command = [
                "sh",
                "-c",
                f'ulimit -v {CAP_KB}; exec "$0" inspect "$1" 2>&1',
                program,
                name,
            ]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as run:
                said, usage = run.stdout.read().strip(), os.wait4(run.pid, 0)[2]
            seconds = usage.ru_utime + usage.ru_stime
            print(f"{seconds:5.2f} s {usage.ru_maxrss / 1000:4.0f} MB  {said[-120:]}")
            path.unlink()


if __name__ == "__main__":
    main()
