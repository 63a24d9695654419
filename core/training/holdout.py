"""Set writers, devices and pages aside before any training."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

from core.training.corpus import Item, by_writer

SPLITS = ("session", "page", "sample")  # from the strictest


def set_aside(
    items: Sequence[Item], *, share: float, sources: Collection[str]
) -> tuple[list[Item], list[Item]]:
    """Items to train on, and items of writers whom no encoder may see.

    Everyone who wrote on one of `sources` is set aside, then others until `share` of each corpus's
    writers are. Half of those who came more than once go first, since calibration has to learn how
    writing drifts. Otherwise names alone decide, so every recipe sets the same people aside.
    """
    aside = {item.writer for item in items if item.source in sources}
    for corpus in {item.corpus for item in items}:
        people = by_writer(item for item in items if item.corpus == corpus)
        rest = sorted(people.keys() - aside, key=shuffled)
        returning = [name for name in rest if len({item.session for item in people[name]}) > 1]
        rest = list(dict.fromkeys([*returning[: len(returning) // 2], *rest]))
        aside.update(rest[: max(round(share * len(people)) - len(people.keys() & aside), 0)])
    return (
        [item for item in items if item.writer not in aside],
        [item for item in items if item.writer in aside],
    )


def hold_out(items: Sequence[Item], *, share: float) -> tuple[list[Item], list[Item]]:
    """Items to train on, and the last `share` of each writer's sessions, pages or samples."""
    held: set[int] = set()
    for theirs in by_writer(items).values() if share else ():
        _, groups = grouped(theirs)
        kept = max(len(groups) - max(round(share * len(groups)), 1), 1)
        held.update(id(item) for group in groups[kept:] for item in group)
    return [i for i in items if id(i) not in held], [i for i in items if id(i) in held]


def grouped(items: Sequence[Item]) -> tuple[str, list[list[Item]]]:
    """One writer's items by the strictest of SPLITS that makes two groups, and which that is."""
    for split in SPLITS[:-1]:
        groups: dict[str, list[Item]] = {}
        for item in items:
            groups.setdefault(getattr(item, split), []).append(item)
        if len(groups) > 1:
            return split, list(groups.values())
    return SPLITS[-1], [[item] for item in items]


def for_enrolment(items: Sequence[Item], count: int) -> tuple[str, list[Item], list[Item]]:
    """The split that is used, a writer's first `count` items, and those of other groups."""
    split, groups = grouped(items)
    enrolled = [item for group in groups[:-1] for item in group][:count]
    used = {item for group in groups if group[0] in enrolled for item in group}
    return split, enrolled, [item for item in items if item not in used]


def some_writers(items: Iterable[Item], count: int) -> list[list[Item]]:
    """The items of each of so many writers. Names alone decide which."""
    people = by_writer(items)
    return [people[name] for name in sorted(people, key=shuffled)[:count]]


def shuffled(name: str) -> bytes:
    """A key that sorts names into an order which looks random and never changes."""
    return hashlib.sha256(name.encode(errors="surrogateescape")).digest()
