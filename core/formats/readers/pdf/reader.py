"""Has a PDF drawn in a process of its own, which ends if it takes too much time or memory.

A PDF is a program. Two kilobytes can ask for a billion strokes, with nothing to show it beforehand,
and PDFium has no limits and cannot be interrupted.
"""

import json
import os
import subprocess
import sys
from io import BufferedReader
from pathlib import Path
from typing import cast

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.scan.scan import Scan


def read(path: Path) -> Scan:
    allowed = limits.PDF_SECONDS, limits.PDF_SECONDS_A_MEGAPIXEL, limits.PDF_MEMORY_MEGABYTES
    command = [sys.executable, "-Pm", f"{__package__}.drawing", str(path), json.dumps(allowed)]
    # Each of OpenBLAS's threads would reserve part of the memory that is allowed.
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",
    }
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        output, pages = cast(BufferedReader, process.stdout), []
        for line in output:
            shape_or_refusal = json.loads(line)
            if isinstance(shape_or_refusal, str):
                raise SampleError(shape_or_refusal)
            pages.append(np.empty(shape_or_refusal, np.uint8))
            output.readinto(pages[-1].data)
    if process.returncode:
        raise SampleError(
            f"The PDF is damaged, or over the limit of {limits.PDF_SECONDS:g} s (more for many "
            f"pages) or {limits.PDF_MEMORY_MEGABYTES:,} MB of memory. Save its pages as images."
        )
    return Scan(tuple(pages))
