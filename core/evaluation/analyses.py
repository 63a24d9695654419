"""Measures comparing, finding where the writer changes, and grouping, on one labelled corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis.compare import score_matrix
from core.analysis.group import groups_of
from core.analysis.parts import Hand, hands_in
from core.engine import Engine
from core.errors import SampleError
from core.evaluation.agreement import adjusted_rand_index, cllr, equal_error_rate
from core.evaluation.splicing import Spliced, spliced
from core.identity.embedding import Reading, merged
from core.identity.identifier import Identifier
from core.ink.ink import Ink
from core.progress import Listener, Progress, ignore
from core.training.corpus import Item

FIGURES = {
    "compare_eer": "Compare, two lines against two from another page: equal error rate, %",
    "compare_cllr": "The same: Cllr",
    "spliced_lines_right": "Pages spliced from two or three enrolled writers: lines right, %",
    "single_reported_mixed": "Single-writer pages reported as mixed, half the writers enrolled, %",
    "two_hands_caught": "Two lines by an enrolled writer, then two by a stranger: caught, %",
    "group_ari": "Grouping up to 20 writers × 5 pages: adjusted Rand index",
}
WRITERS, GROUPED_WRITERS = 40, 20
PAGES, LINES, ENROLLED_LINES = 5, 10, 4  # at most, for a writer and for a page
SPLICED_PAGES = 60

Page = list[Item]


def measure_analyses(
    engine: Engine, items: Sequence[Item], listener: Listener = ignore
) -> dict[str, float | None]:
    """FIGURES, on the source with the most writers who have two pages. None if it has under 3."""
    figures: dict[str, float | None] = dict.fromkeys(FIGURES)
    writers = _writers(items)
    if len(writers) >= 3:
        bench = _Bench(engine, writers, listener)
        figures |= bench.comparing() | bench.splitting()
    return figures


def _writers(items: Sequence[Item]) -> list[list[Page]]:
    pages: dict[tuple[str, str], dict[str, Page]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        pages[item.source, item.writer][item.page].append(item)
    sources = defaultdict(list)
    for (source, _), theirs in sorted(pages.items()):
        if len(theirs) > 1:
            sources[source].append([page[:LINES] for page in theirs.values()][:PAGES])
    return max(sources.values(), key=len, default=[])[:WRITERS]


@dataclass(frozen=True)
class _Bench:
    engine: Engine
    writers: list[list[Page]]
    listener: Listener

    def comparing(self) -> dict[str, float]:
        authors, _, readings = self._pages("Reading pairs of lines", lines=2)
        pairs = np.triu_indices(len(readings), 1)
        ratios = score_matrix(self.engine.backend(readings[0].medium), readings, self.listener)[
            pairs
        ]
        same = (authors[:, None] == authors)[pairs]
        return {
            "compare_eer": 100 * equal_error_rate(ratios[same], ratios[~same]),
            "compare_cllr": cllr(ratios[same], ratios[~same]),
        }

    def splitting(self) -> dict[str, float]:
        """Writers are enrolled from their first page, and queried with the others."""
        count, medium = len(self.writers), self.writers[0][0][0].medium
        enrolled = {
            str(number): merged([self._read([item])[1] for item in pages[0][:ENROLLED_LINES]])
            for number, pages in enumerate(self.writers)
        }
        everyone = self.engine.identifier_of(medium, enrolled)
        half = self.engine.identifier_of(medium, dict([*enrolled.items()][: count // 2]))

        def mixed(reading: Reading) -> bool:
            return half.verdict(reading).several_hands

        authors, places, pages = self._pages("Reading whole pages", lines=LINES)
        grouped = np.flatnonzero(authors < GROUPED_WRITERS)
        labels = np.zeros(len(grouped), np.int64)
        for label, rows in enumerate(groups_of(self.engine, [pages[row] for row in grouped])):
            labels[rows] = label
        return {
            "spliced_lines_right": _percent(list(self._lines_right(everyone))),
            "single_reported_mixed": _percent([mixed(pages[n]) for n in np.flatnonzero(places)]),
            "two_hands_caught": _percent(list(map(mixed, self._taken_over()))),
            "group_ari": adjusted_rand_index(authors[grouped], labels),
        }

    def _pages(
        self, stage: str, *, lines: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], list[Reading]]:
        """Each readable page's writer, its place among their pages, and its reading."""
        found = []
        for number, pages in enumerate(self.writers):
            self.listener(Progress(stage, number, len(self.writers)))
            found += [(number, n, self._read(page[:lines])[1]) for n, page in enumerate(pages)]
        authors, places, readings = zip(*(row for row in found if row[2].windows), strict=True)
        return np.array(authors), np.array(places), list(readings)

    def _lines_right(self, identifier: Identifier) -> Iterator[bool]:
        random = np.random.default_rng(0)
        for trial in range(SPLICED_PAGES):
            self.listener(Progress("Reading spliced pages", trial, SPLICED_PAGES))
            lines = [
                (str(writer), item)
                for writer in random.choice(len(self.writers), 2 + trial % 2, replace=False)
                for item in self._later(writer, random)[: random.integers(2, 5)]
            ]
            page, reading = self._read([item for _, item in lines])
            hands = (
                hands_in(self.engine, identifier, page.sample, reading) if reading.windows else []
            )
            for line, (writer, _) in enumerate(lines):
                shares = [(_share(page, line, hand), hand.verdict.writer) for hand in hands]
                share, named = max(shares, key=lambda pair: pair[0], default=(0, None))
                yield share > 0 and named == writer

    def _taken_over(self) -> Iterator[Reading]:
        random, half = np.random.default_rng(1), len(self.writers) // 2
        for trial in range(SPLICED_PAGES):
            self.listener(Progress("Reading pages with two hands", trial, SPLICED_PAGES))
            pair = int(random.integers(half)), int(random.integers(half, len(self.writers)))
            yield self._read([i for writer in pair for i in self._later(writer, random)[:2]])[1]

    def _later(self, writer: int, random: np.random.Generator) -> Page:
        return self.writers[writer][random.integers(1, len(self.writers[writer]))]

    def _read(self, lines: Page) -> tuple[Spliced, Reading]:
        page = spliced([item.load() for item in lines])
        with suppress(SampleError):
            return page, self.engine.reading_of(page.sample)
        return page, Reading(lines[0].medium, {})


def _share(page: Spliced, line: int, hand: Hand) -> float:
    """How much of a line was given to a hand: in points of ink, or in words of a scan."""
    stretches = hand.stretches
    if isinstance(page.sample, Ink):
        first, end = np.r_[0, page.ends][line : line + 2]
        return float(np.diff(np.clip(stretches.spans, first, end)).sum())
    return float(stretches.words[stretches.pages == line].sum())


def _percent(outcomes: Sequence[bool]) -> float:
    return 100 * float(np.mean(outcomes))
