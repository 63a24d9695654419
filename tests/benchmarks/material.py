"""The handwriting and the galleries that the benchmarks work on."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, zip_longest
from pathlib import Path
from pkgutil import resolve_name

from core.engine import Engine
from core.evaluation.splicing import spliced
from core.gallery.entries import Provenance
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from core.training.corpus import by_writer, read_corpus
from tests.pages import saved
from tests.writerid_app.engine_jobs import scanned

KNOWN = 10  # writers who are in every gallery, and whose later lines are the questions
ENROLLED = 4  # lines of each of those; every further writer has one, which is quick to embed
ONE_THREAD = dict.fromkeys(
    [
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
        "WRITERID_CORES",
    ],
    "1",
)


def call(place, *arguments):
    resolve_name(f"tests.benchmarks.{place}")(*arguments)


@dataclass(frozen=True)
class Material:
    data: Path | None
    scratch: Path

    @property
    def kind(self):
        return "real" if self.data else "synthetic"

    @cached_property
    def ink(self):
        """For each writer, a function that gives each of their lines."""
        if self.data:
            return _loaders(self.data / "ink" / "dev" / "iam_ondb.h5")
        return [[partial(_written, writer, line) for line in range(48)] for writer in range(40)]

    @cached_property
    def scans(self):
        if self.data:
            return _loaders(self.data / "scans" / "dev" / "iam")
        return [[lambda load=load: scanned(load()) for load in own] for own in self.ink]

    def lines(self, count, medium="ink"):
        """Lines that are not enrolled, by each known writer in turn."""
        writers = (self.ink if medium == "ink" else self.scans)[:KNOWN]
        return [load() for load in _in_turn(own[ENROLLED:] for own in writers)[:count]]

    def page(self, lines, writer=0):
        """Ink that ends with the same line, however many come before it."""
        return spliced([load() for load in self.ink[writer][-lines:]]).sample

    def files(self, count, folder):
        folder.mkdir(parents=True)
        return [saved(ink, folder / f"{n:03}") for n, ink in enumerate(self.lines(count))]

    def gallery(self, writers):
        return self.scratch / f"{self.kind}-{writers}"

    def engine(self, writers=KNOWN, *, device="cpu", **options):
        engine = Engine(self.gallery(writers), Options(device=device, **options))
        engine.warm_up()
        return engine


def unlabelled(loaders):
    return [(load(), Provenance()) for load in loaders]


def stock(material, sizes):
    """Make each gallery, or bring it back to its size and up to date with the models."""
    further = _in_turn(material.ink[KNOWN:])
    for size in sizes:
        engine, names = material.engine(size), [f"Writer {n + 1}" for n in range(size)]
        for writer in engine.snapshot().writers[size:]:
            engine.remove(writer.name)
        for number in range(len(engine.snapshot().writers), size):
            if number < KNOWN:
                lines = material.ink[number][:ENROLLED] + material.scans[number][:ENROLLED]
            else:
                lines = [further[number - KNOWN]]
            engine.enrol(names[number], unlabelled(lines), fit=False)
        engine.warm_up()


def _loaders(corpus):
    return [[item.load for item in own] for own in by_writer(read_corpus(corpus)).values()]


def _written(writer, line):
    return synthetic_writer(writer).write(SENTENCES[line % len(SENTENCES)], seed=line)


def _in_turn(writers):
    return list(filter(None, chain.from_iterable(zip_longest(*writers))))
