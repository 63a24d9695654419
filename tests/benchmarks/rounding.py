"""How often a decision in bfloat16 is the one that float32 gives."""

import tempfile
from contextlib import suppress

from core.engine import Engine
from core.errors import SampleError
from core.identity.embedding import merged
from core.models.devices import EXACT_CPU
from core.models.precision import has_bfloat16
from core.options import Options
from core.training.corpus import by_writer, read_corpus
from tests.benchmarks.material import ENROLLED
from tests.benchmarks.timing import figure

CORPORA = {
    "ink": ("iam_ondb.h5", "ibm_ub_1.h5", "crohme.h5", "poh.h5", "casia.h5"),
    "scans": ("iam", "copiste", "ahawp"),
}
QUERIES = 24  # for each writer; every other writer is enrolled
FLOOR = 0.995


def readings(engine, items):
    for item in items:
        with suppress(SampleError):
            yield engine.read(item.load())


def decisions(engine, writers):
    enrolled = {
        str(number): merged(found)
        for number, own in enumerate(writers[::2])
        if (found := list(readings(engine, own[:ENROLLED])))
    }
    identifier = engine.identifier_of(writers[0][0].medium, enrolled)
    queries = (item for own in writers for item in own[ENROLLED:][-QUERIES:])
    return [(v.decision, v.writer) for v in map(identifier.verdict, readings(engine, queries))]


def against_float32(material):
    if not (material.data and has_bfloat16()):
        figure("Skipped", "it needs --data and a CPU with bfloat16")
        return
    with tempfile.TemporaryDirectory() as unused:
        engines = [Engine(unused, Options(device=device)) for device in ("cpu", EXACT_CPU)]
        for folder, names in CORPORA.items():
            same = []
            for name in names:
                writers = by_writer(read_corpus(material.data / folder / "dev" / name))
                found = (decisions(engine, list(writers.values())) for engine in engines)
                same += [rounded == exact for rounded, exact in zip(*found, strict=True)]
            mark = "met" if sum(same) >= FLOOR * len(same) else "MISSED"
            figure(
                f"Equal decisions, {folder}", f"{sum(same)} of {len(same)}; floor {FLOOR} {mark}"
            )
