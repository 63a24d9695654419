"""Writers' pages, embedded once in each condition and cut into pieces of about a line."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.errors import SampleError
from core.identity.projection import Floats, unit
from core.ink.ink import Ink
from core.ink.passages import passages
from core.models.runner import Runner
from core.progress import Listener, Progress
from core.sample import Sample
from core.training.calibration.conditions import AS_WRITTEN, UNCHANGED, Condition
from core.training.corpus import Item, by_page, spread
from core.windows import Windows

# How many pages, and pieces in all, are read of each writer. Reading is most of the cost.
PLAIN, CHANGED, COHORT, UNFAMILIAR = (4, 14), (2, 6), (3, 6), (4, 10)
GOLDEN = 0.618  # steps of this spread severities evenly over however many sources


@dataclass(frozen=True, eq=False)
class Page:
    lines: list[Windows]
    fragment: Windows  # a word or two


@dataclass(frozen=True, eq=False)
class Writing:
    """One person's, in one condition. Every runner's lists the same pieces of ink."""

    pages: list[Page]  # two at least: a lone page is cut in two

    @property
    def points(self) -> Floats:
        """(windows, dimensions) unit embeddings."""
        return unit(Windows.join([line for page in self.pages for line in page.lines]).embeddings)

    @cached_property
    def page_lines(self) -> list[Floats]:
        """For each page that could be read, (lines, dimensions) the mean of each line."""
        means = ([unit(w.embeddings).mean(axis=0) for w in p.lines if len(w)] for p in self.pages)
        return [np.array(lines) for lines in means if lines]

    @cached_property
    def lines(self) -> Floats:
        return np.concatenate(self.page_lines)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.lines.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Pool:
    """Writers on one device, who could meet in a gallery."""

    people: list[dict[str, Writing]]  # each by condition, without those that left nothing to read
    conditions: Mapping[str, Condition]
    weight: float


def pools_of(
    runner: Runner,
    items: Sequence[Item],
    conditions: Mapping[str, Condition],
    listener: Listener,
    *,
    plain: tuple[int, int] = PLAIN,
) -> list[Pool]:
    people: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        people[item.source, item.writer].append(item)
    sources: dict[str, list[dict[str, Writing]]] = {source: [] for source, _ in sorted(people)}
    for number, ((source, _), theirs) in enumerate(sorted(people.items())):
        listener(Progress("Reading the writers", number, len(people)))
        severity = (0.5 + GOLDEN * list(sources).index(source)) % 1
        pages, found = _pages(theirs, *plain), {}
        for name, condition in conditions.items():
            most = CHANGED[1] // CHANGED[0]
            chosen = pages if name == AS_WRITTEN else [page[:most] for page in pages[: CHANGED[0]]]
            if writing := _writing(runner, chosen, condition, severity, number):
                found[name] = writing
        if AS_WRITTEN in found:
            sources[source].append(found)
    return [Pool(found, conditions, len(found) ** 0.5) for found in sources.values() if found]


def as_written(
    runner: Runner, items: Sequence[Item], amount: tuple[int, int], listener: Listener
) -> list[Pool]:
    """Pools of items of one medium, in no other condition."""
    return pools_of(runner, items, {AS_WRITTEN: UNCHANGED}, listener, plain=amount)


def _pages(items: list[Item], most_pages: int, most_pieces: int) -> list[list[Sample]]:
    """The first pieces of some pages. A lone scan stays whole, until its lines are found."""
    groups = spread(by_page(items), most_pages)
    most = -(-most_pieces // len(groups))
    pages = [[piece for item in page[:most] for piece in _cut(item)][:most] for page in groups]
    if len(pages) == 1 and (half := len(pages[0]) // 2):
        return [pages[0][:half], pages[0][half:]]
    return pages


def _cut(item: Item) -> list[Sample]:
    sample = item.load()
    return [sample[rows] for rows in passages(sample)] if isinstance(sample, Ink) else [sample]


def _writing(
    runner: Runner, pages: list[list[Sample]], condition: Condition, severity: float, writer: int
) -> Writing | None:
    found, lone = [], len(pages) == 1
    severity = float(np.interp(severity, (0, 1), condition.severities))
    for number, page in enumerate(pages):
        seed = [writer, number]  # so that a page changes as a whole
        samples = [condition.change(s, severity, np.random.default_rng(seed)) for s in page]
        lines = [line for sample in samples for line in _lines(runner, sample)]
        share = np.random.default_rng(seed).uniform(0.15, 0.6)
        for part in (lines[: len(lines) // 2], lines[len(lines) // 2 :]) if lone else (lines,):
            if not part:
                return None
            if isinstance(ink := samples[0], Ink):  # little ink is sized less surely: read afresh
                found.append(Page(part, runner.embed(ink[: int(share * len(ink))])))
            else:
                found.append(Page(part, part[0][: 1 + int(share * len(part[0]))]))
    writing = Writing(found)
    return writing if writing.page_lines else None


def _lines(runner: Runner, sample: Sample) -> list[Windows]:
    with suppress(SampleError):
        windows = runner.embed(sample)
        if isinstance(sample, Ink):
            return [windows]
        return [windows[windows.lines == line] for line in np.unique(windows.lines)]
    return []
