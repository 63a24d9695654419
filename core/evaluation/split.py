"""Which of each writer's samples are enrolled, and which are asked about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan
from core.training.corpus import Item, by_writer, spread
from core.training.holdout import for_enrolment

LONG = 3  # samples in a long query


@dataclass(frozen=True)
class Split:
    writer: str
    by: str  # what no query shares with the enrolment: its corpus, session, page or sample
    enrolled: list[Item]
    queries: list[Item]
    long: list[list[Item]]  # queries of several samples each


def splits_of(
    digests: Mapping[Item, str], *, enrol: int, queries: int, later: Sequence[Item] = ()
) -> list[Split]:
    """In order of name, for all who have something to query. `later` holds the only queries."""
    asked, skipped, splits = by_writer(later), set(later), []
    for writer, items in by_writer(item for item in digests if item not in skipped).items():
        if later:
            by, enrolled, rest = "corpus", items[:enrol], asked.get(writer, [])
        else:
            by, enrolled, rest = for_enrolment(items, enrol)
        copies = {digests[item] for item in enrolled}
        rest = [item for item in rest if digests[item] not in copies]
        if enrolled and rest:
            runs = [rest[first : first + LONG] for first in range(0, len(rest) - LONG + 1, LONG)]
            long = runs[:: max(-(-len(runs) * LONG // queries), 1)]
            splits.append(Split(writer, by, enrolled, spread(rest, queries), long))
    return splits


def shortened(sample: Sample) -> Sample:
    """The first third of ink, or as much of an image as is three times as wide as high."""
    if isinstance(sample, Ink):
        inked = np.flatnonzero(sample.down)
        last = max(len(inked) // 3, min(len(inked) - 1, 20))
        return sample[: inked[last] + 1] if len(inked) else sample
    if any(sample.choices):
        return sample
    return Scan(tuple(np.ascontiguousarray(page[:, : 3 * len(page)]) for page in sample.pages[:1]))
