"""What the page reader refuses, turns and takes for handwriting.

python -m tests.benchmarks.page_reader lines DATA/scans/dev/* DATA/ink/dev/crohme.h5
python -m tests.benchmarks.page_reader turned DATA/scans/dev/csafe DATA/scans/dev/iam
python -m tests.benchmarks.page_reader forms DATA/scans/dev/iam FONTS
python -m tests.benchmarks.page_reader copies FONTS
python -m tests.benchmarks.page_reader drawings

Pen ink is drawn on paper first. FONTS is a folder of fonts that the reader was not trained on.
"""

import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.analysis.compare import score_matrix
from core.engine import Engine
from core.errors import SampleError
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES
from core.letter_height import letter_height
from core.models.page_reader import layouts_of
from core.orientation import Orientation
from core.scan.scan import Scan
from core.training.corpus import by_writer, read_corpus, spread
from core.training.pages.typeset import fonts_in
from tests.drawings import drawings as drawings_of
from tests.drawings import on_paper
from tests.junk import junk
from tests.scanned import LETTER, as_jpeg, grainy, scaled, write_on

corpora_argument = click.argument("corpora", nargs=-1, type=Path)
most_option = click.option("--most", default=100_000, help="Samples of each corpus.")
LIES = {f"{90 * n}°": Orientation(n) for n in (1, 2, 3)} | {"mirrored": Orientation(0, True)}


@click.group()
def main():
    pass


def page_of(item):
    if not isinstance(sample := item.load(), Ink):
        return sample.pages[0]
    xy = sample.xy[sample.down]
    scale = LETTER / letter_height(xy, sample.start[sample.down])
    page = np.full((np.ptp(xy, axis=0)[::-1] * scale + 40).astype(int), 250, np.uint8)
    return write_on(page, [(stroke - xy.min(axis=0)) * scale + 20 for stroke in sample.strokes()])


def layout_of(page):
    return layouts_of(Scan((np.ascontiguousarray(page),)))[0]


@main.command()
@corpora_argument
@most_option
def lines(corpora, most):
    """Real writing that is refused or turned, and the CPU time from pixels to strips."""
    for corpus in corpora:
        seconds, refused, turned, counts = [], 0, 0, Counter()
        for page in map(page_of, spread(read_corpus(corpus), most)):
            start = time.process_time()
            layout = layout_of(page)
            seconds.append(time.process_time() - start)
            refused += not layout.lines
            turned += layout.orientation != Orientation()
            counts[len(layout.lines)] += 1
        print(
            f"{corpus.name}: {len(seconds)} samples, {refused} refused, {turned} turned, "
            f"{1000 * np.median(seconds):.1f} ms; lines found {dict(counts.most_common(4))}"
        )


@main.command()
@corpora_argument
@most_option
def turned(corpora, most):
    """Samples that give exactly the strips of the upright one, however they lie."""
    for corpus in corpora:
        same, items = Counter(), spread(read_corpus(corpus), most)
        for page in map(page_of, items):
            upright = [line.fine.tobytes() for line in layout_of(page).lines]
            for name, lie in LIES.items():
                found = layout_of(lie.upright(page)).lines
                same[name] += [line.fine.tobytes() for line in found] == upright
        print(f"{corpus.name}: of {len(items)}, read as upright when {dict(same)}")


def form_in(font, line, *, inline):
    """Five lines of print above the handwriting, or a label before it and four above."""
    sheet = Image.new("L", (line.shape[1] + 700, 420), 255)
    for row, text in enumerate(SENTENCES[:5]):
        last = inline and row == 4
        place, text = (
            ((30, 340), "Your remarks:") if last else ((30, 20 + 52 * row), 2 * f"{text}. ")
        )
        ImageDraw.Draw(sheet).text(place, text, 0, font)
    left = 50 + int(font.getlength("Your remarks:")) * inline
    sheet.paste(Image.fromarray(line), (left, 305))
    return np.asarray(sheet)


@main.command()
@click.argument("corpus", type=Path)
@click.argument("fonts")
@click.option("--forms", "count", default=24)
@click.option("--writers", default=6, help="On each form.")
def forms(corpus, fonts, count, writers):
    """Different writers on one printed form, and the form with nothing written on it."""
    people, random = list(by_writer(read_corpus(corpus)).values()), np.random.default_rng(0)
    ratios, blanks, refused = [], Counter(), 0
    with TemporaryDirectory() as folder:
        engine = Engine(Path(folder))
        for number, path in enumerate(spread(fonts_in(fonts), count)):
            font, readings = ImageFont.truetype(path, int(random.integers(22, 44))), []
            empty = layout_of(form_in(font, np.full((96, 1200), 255, np.uint8), inline=False))
            blanks["read" if empty.lines else "print" if "print" in empty.refusal else "other"] += 1
            for person in random.choice(len(people), writers, replace=False):
                line = page_of(people[person][number % len(people[person])])
                with suppress(SampleError):
                    readings.append(engine.read(Scan((form_in(font, line, inline=number % 2),))))
            refused += writers - len(readings)
            pairs = np.triu_indices(len(readings), 1)
            ratios += score_matrix(engine.backend("scan"), readings)[pairs].tolist()
    print(f"{np.sum(np.array(ratios) >= 1)} of {len(ratios)} pairs have a log10 ratio of 1 or more")
    print(f"{refused} filled forms are refused; empty ones: {dict(blanks)}")


def faxed(page):
    return np.uint8(255) * (grainy(cv2.GaussianBlur(scaled(page, 0.7), (0, 0), 0.8)) > 135)


@main.command()
@click.argument("fonts")
@click.option("--most", default=39, help="Fonts.")
def copies(fonts, most):
    """Poor copies of print in which a line is found."""
    wear = {
        "faxed": faxed,
        "blotted": partial(cv2.erode, kernel=np.ones((3, 3))),
        "blurred": partial(cv2.GaussianBlur, ksize=(0, 0), sigmaX=2.2),
        "100 dpi JPEG": lambda page: as_jpeg(scaled(page, 0.5)),
    }
    read, chosen = Counter(), spread(fonts_in(fonts), most)
    for number, path in enumerate(chosen):
        font = ImageFont.truetype(path, 26 + number % 18)
        page = form_in(font, np.full((96, 500), 255, np.uint8), inline=False)
        read.update(name for name in wear if layout_of(wear[name](page)).lines)
    print(f"{read.total()} of {len(chosen) * len(wear)} are read {dict(read)}")


@main.command()
@click.option("--each", default=20, help="Pictures of each kind.")
@click.option("--fresh", is_flag=True, help="The kinds that were kept for the last check.")
def drawings(each, fresh):
    """Pictures without writing in which a line is found."""

    def scribbles(seed):
        random = np.random.default_rng(seed)
        return {name: on_paper(list(ink.strokes()), random) for name, ink in junk(seed).items()}

    kinds = {"Kinds not trained on": drawings_of, "Scribbles": scribbles}
    if fresh:
        kinds = {"Kinds not met while it was made": partial(drawings_of, fresh=True)}
    for title, make in kinds.items():
        pages = (pair for seed in range(each) for pair in make(seed).items())
        found = [(name, bool(layout_of(page).lines)) for name, page in pages]
        read = Counter(name for name, lines in found if lines)
        print(f"{title}: {read.total()} of {len(found)} are read {dict(read)}")


if __name__ == "__main__":
    main()
