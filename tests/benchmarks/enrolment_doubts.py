"""How often the checks on who is writing speak up, rightly and wrongly.

    python -m tests.benchmarks.enrolment_doubts CORPUS...

Writers are enrolled with their first four samples, in galleries of eight. A later page is the
first four samples of another page, which in POH is another day.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from core.analysis.newcomer import newcomer_start
from core.engine import Engine
from core.identity.embedding import merged
from core.identity.enrolment import doubts
from core.ink.ink import Ink
from core.training.corpus import read_corpus
from tests.benchmarks.timing import figure

CLASS, LINES, LATER_PAGES = 8, 4, 2


def pages_of(corpus):
    """For each writer, their enrolment and then their later pages, as lists of samples."""
    by_writer = defaultdict(list)
    for item in read_corpus(corpus):
        by_writer[item.writer].append(item)
    for own in by_writer.values():
        seen, later = {item.page for item in own[:LINES]}, defaultdict(list)
        for item in own:
            if item.page not in seen:
                later[item.page].append(item)
        pages = [own, *list(later.values())[:LATER_PAGES]]
        yield [[item.load() for item in page[:LINES]] for page in pages]


def continued(first, second, share):
    """`first`, then that share of `second` on the next line, and the point where it starts."""
    second = second[: round(share * len(second))]
    shift = first.xy.min(axis=0) - second.xy.min(axis=0) + (0, 1.5 * np.ptp(first.xy[:, 1]))
    parts = [first, replace(second, xy=second.xy + shift)]
    fields = (np.concatenate([getattr(p, name) for p in parts]) for name in ("xy", "down", "start"))
    times = None
    if first.time_ms is not None:
        times = np.r_[first.time_ms, second.time_ms - second.time_ms[0] + first.time_ms[-1] + 5000]
    return Ink(*fields, times), [len(first)]


def measure(engine, corpus):
    samples = list(pages_of(corpus))
    writers = [[list(map(engine.reading_of, page)) for page in own] for own in samples]
    writers = [[[r for r in page if r.windows] for page in own] for own in writers]
    medium, flags = writers[0][0][0].medium, defaultdict(list)
    nobody = engine.identifier_of(medium, {})

    def flag(trial, name, readings, identifier):
        flags[trial].append(bool(doubts(name, readings, lambda _: identifier)))

    for first in range(0, len(writers), CLASS):
        members = range(len(writers))[first : first + CLASS]
        gallery = engine.identifier_of(medium, {str(n): merged(writers[n][0]) for n in members})
        for n in members:
            own, outsider = writers[n], (n + CLASS) % len(writers)
            theirs = writers[outsider][0]
            flag("A stranger's lines under an enrolled name", str(n), theirs, gallery)
            flag("A new name, three lines each by two people", "", own[0][:3] + theirs[:3], nobody)
            flag("A new name, one person", "", own[0], nobody)
            for page in own[1:]:
                flag("The writer's own later page", str(n), page, gallery)
            if medium == "ink" and own[1:]:
                line, classmate = samples[n][1][0], members[members.index(n) - 1]
                for who, second in (("a classmate", classmate), ("the same writer", n)):
                    for amount, share in (("half a line", 0.5), ("a line", 1)):
                        ink, pauses = continued(line, samples[second][:2][-1][-1], share)
                        start = newcomer_start(gallery.scorer, engine.reading_of(ink), pauses)
                        flags[f"After a pause, {amount} by {who}"].append(start is not None)
    for trial, flagged in flags.items():
        figure(trial, f"{np.mean(flagged):6.1%} flagged, of {len(flagged)}")


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(corpora):
    with TemporaryDirectory() as folder:
        engine = Engine(Path(folder))
        for corpus in corpora:
            print(corpus.name)
            measure(engine, corpus)


if __name__ == "__main__":
    main()
