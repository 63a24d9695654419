"""A verdict beside the papers' networks, and as the gallery grows."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch

from core.gallery.gallery import Gallery
from core.ink.rhs import raw_steps, rhs_starts
from core.models.deepwriter_network import DeepWriterNetwork
from core.models.patches import ribbons_of
from core.models.rhs_network import RhsNetwork
from tests.benchmarks.material import ENROLLED, KNOWN, unlabelled
from tests.benchmarks.timing import afresh, faster, figure, side_by_side, spent, within

PAPER_RHSS = 30
BATCH = 64  # windows of DeepWriter


def paper_rhss(network, ink):
    moves, random = raw_steps(ink).moves, np.random.default_rng(0)
    firsts = rhs_starts(
        len(moves), length=network.length, count=PAPER_RHSS, sampling="random", random=random
    )
    return [moves[(firsts[:, None] + np.arange(network.length)) % len(moves)]]


def paper_patches(network, scan):
    windows = [
        ribbon.window(position, network.streams)
        for ribbon in ribbons_of(scan)
        for position in ribbon.scanned(network.streams, network.ratio)
    ]
    return np.split(np.stack(windows), range(BATCH, len(windows), BATCH))


def paper(medium, device="cpu", *, clock=time.process_time):
    """Gives the seconds that a paper's network takes on a line. Cutting it up is not counted."""
    kind, cut = (RhsNetwork, paper_rhss) if medium == "ink" else (DeepWriterNetwork, paper_patches)
    network = kind(classes=KNOWN).eval().to(device)

    @torch.inference_mode()
    def run(batches):
        for batch in batches:
            network.classifier(network(torch.from_numpy(batch).to(device))).cpu()

    return lambda line: spent(run, cut(network, line), clock=clock)


def against_the_papers(material):
    pen, both = material.engine(runners="bilstm"), material.engine()
    # The first side pays for compiling the kernels of each new shape.
    sides = afresh(both, both.identify), afresh(pen, pen.identify), paper("ink")
    together, alone, reference = side_by_side(material.lines(60), *sides)
    faster("A line of ink, by default / the RHS paper", together, reference, floor=12, goal=25)
    faster("A line of ink, BiLSTM alone / the RHS paper", alone, reference, floor=12, goal=25)
    times = side_by_side(material.lines(2, "scan"), sides[0], paper("scan"))
    faster("A scanned line / DeepWriter", *times, floor=4, goal=10)


def _with_four_lines_each(material, folder, size):
    """Each writer's later lines enrol further writers."""
    engine = material.engine().on(folder)
    for number in range(size):
        turn, writer = divmod(number, len(material.ink))
        lines = material.ink[writer][turn * ENROLLED :][:ENROLLED]
        engine.enrol(f"Writer {number + 1}", unlabelled(lines), fit=False)
    engine.warm_up()
    return engine


def as_the_gallery_grows(material):
    engines = material.engine(1000), material.engine(KNOWN)
    times = side_by_side(material.lines(40), *(afresh(each, each.identify) for each in engines))
    within("A verdict, 1,000 writers / 10", *times, floor=2, goal=1.2)

    def enrolling(engine, samples):
        seconds = afresh(engine, partial(engine.enrol, "Newcomer"))(samples)
        engine.remove("Newcomer")
        engine.warm_up()
        return seconds

    newcomers = [unlabelled(own[-ENROLLED:]) for own in material.ink[-4:]]
    times = side_by_side(newcomers, *(partial(enrolling, engine) for engine in engines))
    within("Enrolling one more, 1,000 writers / 10", *times, floor=5, goal=2)
    with tempfile.TemporaryDirectory() as folder:
        full = [_with_four_lines_each(material, Path(folder) / str(n), n) for n in (120, KNOWN)]
        times = side_by_side(newcomers, *(partial(enrolling, engine) for engine in full))
    within("Enrolling one more, 120 writers of four lines / 10", *times, floor=3, goal=1.5)
    for engine in engines:
        copy = shutil.copytree(engine.gallery.folder, material.scratch / "removal")
        changed = engine.on(copy)
        changed.warm_up()
        changed.remove(changed.snapshot().writers[0].name)
        seconds = spent(changed.identify, material.lines(1)[0])
        shutil.rmtree(copy)
        size = len(engine.snapshot().writers)
        figure(f"The first verdict after a removal, {size} writers", f"{1000 * seconds:7.0f} ms")
    for what, work in {
        "Opening the gallery": lambda gallery: Gallery(gallery.folder).snapshot(),
        "Looking for another process's change": Gallery.revision,
    }.items():
        sides = [partial(spent, work, engine.gallery) for engine in engines]
        large, small = 1000 * np.median([[side() for side in sides] for _ in range(5)], axis=0)
        figure(f"{what}, 1,000 writers / 10", f"{large:7.2f} ms against {small:7.2f}")
