"""The GPU beside the CPU, and beside the papers' networks on the same card. Wall-clock time."""

import time
from functools import partial

import numpy as np
import torch

from core.ink.normalise import normalise
from core.models.rhs_network import RhsNetwork
from core.strips import STRIP_HEIGHT
from tests.benchmarks.features import growing
from tests.benchmarks.material import KNOWN
from tests.benchmarks.timing import afresh, figure, forget, side_by_side, spent
from tests.benchmarks.verdicts import paper

CLOCK = time.perf_counter  # every result is copied back to the CPU, which waits for the card
PATCH_PIXELS = 128


def on_the_gpu(material):
    if torch.cuda.is_available():
        measure(material, "cuda")
    else:
        figure("Skipped", "there is no CUDA device")


def measure(material, device, *, lines=50, batch=4096):
    ours, on_cpu = material.engine(device=device), material.engine()
    figure("Device", ours.device())
    samples = material.lines(lines) + material.lines(lines, "scan")
    pairs = [(ours.identify(sample), on_cpu.identify(sample)) for sample in samples]
    same = sum((a.decision, a.writer) == (b.decision, b.writer) for a, b in pairs)
    figure("The same decision as on the CPU", f"{same} of {len(pairs)}")

    pen = material.engine(device=device, runners="bilstm")
    for what, engine, medium in (
        ("A line of ink, BiLSTM / the RHS paper", pen, "ink"),
        ("A line of ink, both runners / the RHS paper", ours, "ink"),
        ("A scanned line / DeepWriter", ours, "scan"),
    ):
        sides = afresh(engine, engine.identify, clock=CLOCK), paper(medium, device, clock=CLOCK)
        mine, theirs = 1000 * side_by_side(material.lines(lines, medium), *sides)
        figure(what, f"{mine:7.1f} ms against {theirs:7.1f}")
    forget(ours)
    (update,) = side_by_side(
        growing(material.page(1), 1), partial(spent, ours.examine, clock=CLOCK)
    )
    figure("A live update", f"{1000 * update:7.1f} ms; goal 2 on an H100")

    moves, runner = normalise(material.page(1)).moves, ours.runner
    reference = RhsNetwork(classes=KNOWN).eval()
    patches = np.zeros((batch // 4, 1, STRIP_HEIGHT, PATCH_PIXELS), np.float32)
    for what, network, windows in (
        (
            "An RHS (goal 1 µs, H100)",
            runner("bilstm").network,
            np.resize(moves, (batch, 64, 3)),
        ),
        ("An RHS in the paper's network", reference, np.resize(moves, (batch, 100, 3))),
        ("A window of the CNN", runner("cnn").network, patches),
    ):
        run = partial(spent, runner("bilstm").compute.run, network, clock=CLOCK)
        (seconds,) = side_by_side([windows] * 5, run)
        figure(f"Batched: {what}", f"{1e6 * seconds / len(windows):7.2f} µs")
    assert not ours.take_notices() + pen.take_notices(), "the GPU failed, so these are CPU times"
