"""How ink verdicts stand up to changed queries, and to being asked again as the ink grows.

python -m tests.benchmarks.ink_robustness DATA/ink/dev/iam_ondb.h5

For hover on one side only, give it ink/train/unipen.h5 with `--source hpp --only hover`.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from scipy.interpolate import make_interp_spline

from core.engine import Engine
from core.evaluation.split import splits_of
from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.letter_height import letter_height
from core.training.corpus import digests_of, read_corpus

LOOKS_PER_LINE = 6
PAGE_LINES = 7


def height_of(ink):
    return letter_height(ink.xy[ink.down], ink.start[ink.down])


def four_times_the_rate(ink):
    ink, strokes = ink[ink.down], []
    for rows in np.split(np.c_[ink.xy, ink.time_ms], np.flatnonzero(ink.start)[1:]):
        curve = make_interp_spline(np.arange(len(rows)), rows, k=min(3, len(rows) - 1))
        strokes.append(curve(np.arange(4 * len(rows) - 3) / 4) if len(rows) > 1 else rows)
    dense = Ink.from_strokes([stroke[:, :2] for stroke in strokes])
    return replace(dense, time_ms=np.maximum.accumulate(np.concatenate(strokes)[:, 2]))


def third_of(ink):
    """(points,) 0, 1 or 2, changing between strokes."""
    firsts = np.maximum.accumulate(np.where(ink.start, np.arange(len(ink)), 0))
    return 3 * firsts // len(ink)


def on_three_lines(ink):
    xy, third = ink.xy.copy(), third_of(ink)
    for row in np.unique(third):
        xy[third == row] += (-xy[third == row, 0].min(), 4 * row * height_of(ink))
    return replace(ink, xy=xy)


TILT = np.array(
    [[np.cos(np.pi / 60), -np.sin(np.pi / 60)], [np.sin(np.pi / 60), np.cos(np.pi / 60)]]
)
CHANGES = {
    "unchanged": lambda ink: ink,
    "size ×0.4": lambda ink: replace(ink, xy=0.4 * ink.xy),
    "size ×3": lambda ink: replace(ink, xy=3 * ink.xy),
    "half the rate": lambda ink: ink[::2],
    "four times the rate": four_times_the_rate,
    "screen pixels": lambda ink: replace(ink, xy=np.rint(ink.xy * 25 / height_of(ink))),
    "timestamps in batches": lambda ink: replace(ink, time_ms=ink.time_ms // 15.6 * 15.6),
    "no timestamps": lambda ink: replace(ink, time_ms=None),
    "tilted 3°": lambda ink: ink.transformed(TILT),
    "a long pause": lambda ink: replace(ink, time_ms=ink.time_ms + 6e4 * (third_of(ink) > 0)),
    "on three lines": on_three_lines,
}


def page_of(lines):
    """Lines set one under another."""
    spacing = 4 * height_of(lines[0])
    xy = [line.xy - line.xy.min(axis=0) + (0, row * spacing) for row, line in enumerate(lines)]
    flags = (np.concatenate([getattr(line, name) for line in lines]) for name in ("down", "start"))
    return Ink(np.concatenate(xy), *flags)


def enrolled(folder, splits):
    engine = Engine(Path(tempfile.mkdtemp(dir=folder)))
    for split in splits:
        engine.enrol(split.writer, [(i.load(), Provenance()) for i in split.enrolled], fit=False)
    return engine


def report_errors(engine, splits, changes):
    queries = [(split.writer, item.load()) for split in splits for item in split.queries]
    for name, change in changes.items():
        found = [(writer, engine.identify(change(ink)).candidates) for writer, ink in queries]
        wrong = np.mean([not best or best[0].writer != writer for writer, best in found])
        print(f"{name:24} line_error {100 * wrong:.1f} of {len(queries)}", flush=True)


def report_live(folder, splits):
    named = []
    for known, strangers in ((splits[::2], splits[1::2]), (splits[1::2], splits[::2])):
        engine = enrolled(folder, known)
        for split in strangers:
            lines = [item.load() for item in split.queries[:PAGE_LINES]]
            page = page_of(lines)
            ends = np.linspace(0, len(page), LOOKS_PER_LINE * len(lines) + 1)[1:].astype(int)
            named.append(any(engine.identify(page[:end]).writer for end in ends))
    print(f"strangers named at any moment of a page: {sum(named)} of {len(named)}")


@click.command()
@click.argument("corpus", type=Path)
@click.option("--source", help="Only this device.")
@click.option("--queries", default=12, help="Most queries for each writer.")
@click.option("--only", type=click.Choice(["changes", "hover", "live"]), multiple=True)
def main(corpus, source, queries, only):
    items = [item for item in read_corpus(corpus) if source in (None, item.source)]
    splits = splits_of(digests_of(items)[0], enrol=4, queries=queries)
    only = only or ("changes", "live")
    with tempfile.TemporaryDirectory() as folder:
        if "changes" in only:
            report_errors(enrolled(folder, splits), splits, CHANGES)
        if "hover" in only:
            changes = {
                "hover on both sides": lambda ink: ink,
                "none in queries": lambda i: i[i.down],
            }
            report_errors(enrolled(folder, splits), splits, changes)
        if "live" in only:
            report_live(folder, splits)


if __name__ == "__main__":
    main()
