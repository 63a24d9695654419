"""Scans from file to embedding, beside RootSIFT with VLAD (Christlein et al. 2015).

The peer is a script that is not part of the project. It defines `read(path)` and
`vlad(grey, model, options)`.
"""

import runpy
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np

from core.errors import SampleError
from tests.benchmarks.timing import afresh, faster, figure, side_by_side, spent

CLUSTERS = 100
CORPORA = {  # what each holds, how many files are timed, and the floor and the goal
    "iam": ("lines", 60, 1, 2),
    "copiste": ("lines", 60, 1, 2),
    "icdar2013": ("paragraphs", 12, 2, 5),
    "csafe": ("pages", 8, 2, 5),
}


def peer_of(script):
    """Its time does not depend on what its PCA and codebook hold, so they are random."""
    sys.path.append(str(script.parent))
    peer, random = runpy.run_path(str(script)), np.random.default_rng(0)
    size = peer["DIMENSIONS"]
    shapes = {"mean": 128, "whiten": (128, size), "centres": (CLUSTERS, size)}
    model = {name: random.random(shape, np.float32) for name, shape in shapes.items()}
    return lambda path: peer["vlad"](peer["read"](path), model, SimpleNamespace(points="detector"))


def against_the_peer(material, script):
    if not (script and material.data):
        figure("Skipped", "it needs --peer and --data")
        return
    engine, peer = material.engine(), partial(spent, peer_of(script))
    for corpus, (kind, count, floor, goal) in CORPORA.items():
        files = sorted((material.data / "scans" / "dev" / corpus).glob("*/*"))
        chosen = [files[n] for n in np.linspace(0, len(files) - 1, count).astype(int)]
        times = side_by_side(chosen, afresh(engine, partial(_embed, engine)), peer)
        faster(f"Scanned {kind} of {corpus} / SIFT and VLAD", *times, floor=floor, goal=goal)


def _embed(engine, path):
    try:
        engine.embed(path)
    except SampleError as error:
        figure(f"{path.name} is refused", error)
