"""How often the ink reader refuses or turns real writing, and takes doodles for writing.

python -m tests.benchmarks.ink_reader DATA/ink/dev
"""

import time
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from core.ink.reader import InkReader, layout_of
from core.orientation import UPRIGHT, Orientation
from core.training.corpus import read_packed, spread
from tests.benchmarks.consulted_doodles import CONSULTED, drawn_unsteadily
from tests.benchmarks.consulted_things import THINGS
from tests.benchmarks.ink_robustness import height_of
from tests.benchmarks.scribbles import SCRIBBLES, sampled
from tests.benchmarks.unseen_doodles import UNSEEN, drawn_in_time
from tests.junk import lying, one_below_another


def coarse(ink):
    """Half the points, on a grid of eight pixels to a letter height."""
    pixel = height_of(ink) / 8
    return replace(ink, xy=np.rint(ink.xy / pixel))[(np.arange(len(ink)) % 2 == 0) | ink.start]


def third(ink):
    return ink[: len(ink) // 3]


def upright_writing(inks, few):
    for name, given in (
        ("lines", inks),
        ("thirds", map(third, inks)),
        ("coarse", map(coarse, few)),
    ):
        found = list(map(layout_of, given))
        print(
            f"  {len(found):5} {name:7} refused {sum(bool(f.fault) for f in found)}, "
            f"part left out {sum(bool(f.left_out) for f in found)}, "
            f"turned {sum(f.orientation != UPRIGHT for f in found)}, "
            f"called mirrored {sum(f.maybe_mirrored for f in found)}"
        )


def turned_writing(inks):
    ways = {
        "turned": [Orientation(turns) for turns in (1, 2, 3)],
        "flipped": [Orientation(2, True)],
    }
    for name, given in (("lines", inks), ("thirds", list(map(third, inks)))):
        said = []
        for kind, truths in ways.items():
            pairs = [(layout_of(lying(ink, t)).orientation, t) for ink in given for t in truths]
            right = np.mean([found == truth for found, truth in pairs])
            wrong = np.mean([found not in (UPRIGHT, truth) for found, truth in pairs])
            said.append(f"{kind}: set right {right:.1%}, set wrong {wrong:.1%}")
        print(f"  {len(given):5} {name:7} {'; '.join(said)}")


def growing_writing(inks):
    """Upside down, looked at after each twentieth. A turn that is taken back would flicker."""
    changed, waits = 0, []
    for ink in (lying(ink, Orientation(2)) for ink in inks):
        ends = len(ink) * np.arange(1, 21) // 20
        turns = np.array([layout_of(ink[:end]).orientation.turns for end in ends])
        changed += np.count_nonzero(np.diff(turns, prepend=0)) > 1
        waits.append(np.mean(turns != 2))
    print(
        f"  {len(inks):5} growing turned after {np.mean(waits):.0%} of a line, {changed} unsteady"
    )


def doodles(kinds, draw, count, lines):
    """Alone, and between two real lines at one to eight times their letter height."""
    random, totals = np.random.default_rng(0), []
    for name, kind in kinds.items():
        rows = []
        for seed in range(count):
            doodle = draw(kind, seed)
            first, last = (lines[row] for row in random.integers(len(lines), size=2))
            sizes = 1, 8 ** random.random(), 1
            parts = [
                ink.transformed(np.eye(2) * size / height_of(ink))
                for ink, size in zip((first, doodle, last), sizes, strict=True)
            ]
            page = one_below_another(*parts)
            drawn, out = np.zeros((2, page.stroke_count), bool)
            drawn[first.stroke_count :][: doodle.stroke_count] = True
            for drawing in layout_of(page).left_out:
                out[drawing.strokes[0] - 1 : drawing.strokes[1]] = True
            rows.append((not layout_of(doodle).fault, out[drawn].mean(), out[~drawn].mean()))
        totals += rows
        print(_doodle_line(name, rows))
    print(_doodle_line(f"all {len(totals)}", totals))


def _doodle_line(name, rows):
    taken, drawn, written = np.mean(rows, axis=0)
    return (
        f"  {name:20} taken for writing {taken:6.1%}; between lines, left out: "
        f"{drawn:6.1%} of its strokes, {written:.1%} of theirs"
    )


def timing(lines):
    def each_ms(reader, inks):
        started = time.process_time()
        for ink in inks:
            reader.layout(ink)
        return 1000 * (time.process_time() - started) / len(inks)

    page, reader = one_below_another(*lines[:20]), InkReader()
    reader.layout(page[:-600])
    update = each_ms(reader, [page[:end] for end in range(len(page) - 600, len(page), 10)])
    print(
        f"CPU time: a line {each_ms(reader, lines):.2f} ms, an update of 20 lines {update:.2f} ms"
    )


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--few", default=200, help="Lines of each corpus that are made coarse, and turned.")
@click.option("--each", default=40, help="Doodles of each kind.")
def main(folder, few, each):
    lines = []
    for path in sorted(folder.glob("*.h5")):
        print(path.stem)
        inks = [item.load() for item in read_packed(path)]
        upright_writing(inks, spread(inks, 5 * few))
        turned_writing(spread(inks, few))
        growing_writing(spread(inks, few // 4))
        lines += spread(inks, few // 4)
    for title, kinds, draw in (
        ("unseen doodles", UNSEEN, drawn_in_time),
        ("doodles that were consulted", CONSULTED | THINGS, drawn_unsteadily),
        ("plain scribbles", SCRIBBLES, sampled),
    ):
        print(title)
        doodles(kinds, draw, each, lines)
    timing(lines[::-1])


if __name__ == "__main__":
    main()
