"""Whether a fault passes for a trait, or a change of circumstance for another writer.

python -m tests.benchmarks.circumstances DATA/ink/dev/iam_ondb.h5 DATA/scans/dev/iam

Half the writers are enrolled with four samples, and then the other half. The changes are written
apart from those that calibration meets.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image

from core.engine import Engine
from core.errors import SampleError
from core.evaluation.split import splits_of
from core.identity.embedding import Reading, merged
from core.identity.verdict import OUTCOMES
from core.ink.ink import Ink
from core.scan.scan import Scan
from core.training.corpus import read_corpus
from tests.benchmarks.ink_robustness import four_times_the_rate, height_of

RANDOM = np.random.default_rng(0)


def stalled(ink):
    """For a fifth of the time, events wait 10 to 28 ms and only the last one arrives."""
    ink = four_times_the_rate(ink)
    time = ink.time_ms - ink.time_ms[0]
    stalls = RANDOM.uniform(10, 28, int(time[-1] / 19) + 9)
    ends = np.cumsum(stalls + RANDOM.exponential(76, len(stalls)))
    after = np.searchsorted(ends, time).clip(max=len(ends) - 1)
    inside = np.where(time >= (ends - stalls)[after], after, -1)
    return ink[(inside < 0) | (np.roll(inside, -1) != inside) | ink.start | np.roll(ink.start, -1)]


def rounded(ink):
    return replace(ink, xy=np.rint(ink.xy * 15 / height_of(ink)))


def thinned(ink):
    return rounded(ink)[(RANDOM.random(len(ink)) > 0.3) | ink.start]


def evenly_spaced(ink):
    strokes, step = [], height_of(ink) / 6
    for stroke in ink.strokes():
        path = np.r_[0, np.hypot(*np.diff(stroke, axis=0).T).cumsum()]
        marks = np.r_[np.arange(0, path[-1], step), path[-1]]
        strokes.append(np.column_stack([np.interp(marks, path, axis) for axis in stroke.T]))
    return Ink.from_strokes(strokes)


def on_page(change):
    return lambda scan: Scan((change(np.asarray(Image.fromarray(scan.pages[0]).convert("L"))),))


CHANGES = {
    "ink": {
        "Stalls": stalled,
        "Rounded, 30% of points lost": thinned,
        "The same, untimed": lambda ink: replace(thinned(ink), time_ms=None),
        "Evenly spaced and rounded": lambda ink: rounded(evenly_spaced(ink)),
    },
    "scan": {
        "Blurred": on_page(lambda page: cv2.blur(page, (9, 9))),
        "A thick pen": on_page(lambda page: cv2.erode(page, np.ones((5, 5), np.uint8))),
        "Thresholded": on_page(lambda page: cv2.threshold(page, 80, 255, cv2.THRESH_BINARY)[1]),
        "Dithered": on_page(lambda p: np.asarray(Image.fromarray(p).convert("1").convert("L"))),
    },
}


def read(engine, items, change):
    for item in items:
        reading = Reading(item.medium, {})
        with suppress(SampleError):
            reading = engine.read(change(item.load()))
        yield reading


def rates(engine, medium, enrolled, queries):
    found = defaultdict(list)
    for half in (0, 1):
        gallery = {name: enrolled[name] for name in list(enrolled)[half::2]}
        identifier = engine.identifier_of(medium, gallery)
        for name, reading in queries:
            verdict = identifier.verdict(reading)
            for outcome, so in verdict.outcomes(name, enrolled=name in gallery).items():
                found[outcome].append(so)
    return " | ".join(f"{100 * np.mean(found[outcome]):.1f}" for outcome in OUTCOMES)


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=Path)
@click.option("--enrol", default=4, help="Samples enrolled for each writer.")
@click.option("--queries", default=5, help="Most queries for each writer.")
@click.option("--unchanged", is_flag=True, help="Measure only the writing as it is.")
def main(corpora, enrol, queries, unchanged):
    engine = Engine(Path("no gallery"))
    for corpus in corpora:
        items = read_corpus(corpus)
        splits = splits_of({i: str(n) for n, i in enumerate(items)}, enrol=enrol, queries=queries)
        medium, plain = items[0].medium, None
        print(f"| {corpus.name} | Changed | {' | '.join(OUTCOMES)} |")
        for name, change in (
            {"None": lambda s: s} | ({} if unchanged else CHANGES[medium])
        ).items():
            enrolled = {s.writer: merged(list(read(engine, s.enrolled, change))) for s in splits}
            asked = [(s.writer, r) for s in splits for r in read(engine, s.queries, change)]
            if plain:
                print(f"| {name} | query | {rates(engine, medium, plain, asked)} |")
            print(f"| {name} | both | {rates(engine, medium, enrolled, asked)} |", flush=True)
            plain = plain or enrolled


if __name__ == "__main__":
    main()
