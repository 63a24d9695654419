"""Tries an enrolment out before anything is stored, and doubts writing that is not one person's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.identity.embedding import Reading, merged
from core.identity.hands import HandSplitter
from core.identity.identifier import Identifier
from core.identity.projection import unit
from core.identity.scoring import Backend
from core.identity.verdict import Candidate, Verdict
from core.progress import Listener, Progress
from core.sample import Medium

ENOUGH_WORDS = 20.0  # what an enrolment asks for
RIVALS = 24  # the nearest writers, among whom the check is made: the rest seldom come first
TWINS = 4  # the same, when looking for one person under two names
MOST_FOLDS = 6  # each costs a fit
# The natural log ratio, one writer against two, below which the user is asked. It is a little
# under even odds, since most writing is offered under the right name.
UNLIKE = -0.5
FEWEST_WORDS = 3.0  # in a group of samples that is taken for a hand of its own
PAGE_WORDS = 10.0  # a sample of two lines or more is searched for a change of hand within it
MOST_LISTED = 8

Enrolled = Callable[[str, Medium], Reading]  # all that a gallery holds by a writer in one medium


@dataclass(frozen=True)
class Doubt:
    """A sign that some samples are not the named writer's. A second script gives the same sign."""

    kind: Literal[
        "unlike",  # the one group is unlike what the writer had before
        "hands",  # each group is in a different hand
        "mixed",  # the one sample holds several hands
    ]
    groups: tuple[tuple[int, ...], ...]  # of samples, by position
    detail: str = ""  # a sentence: whom it resembles, or where the hand changes

    def sentence(self, name: str, titles: Sequence[str] = ()) -> str:
        """Samples go by their `titles`, or else by their numbers."""
        parts = [
            _listed([titles[n] for n in group]) if titles else _numbered("sample", group)
            for group in self.groups
        ]
        if self.kind == "unlike":
            said = f"The writing in {parts[0]} is unlike what {name} wrote before."
        elif self.kind == "hands":
            others = "".join(f"; another in {part}" for part in parts[1:])
            said = f"This seems to hold {len(parts)} different hands: one in {parts[0]}{others}."
        else:
            said = f"There seem to be several hands in {parts[0]}."
        return f"{said} {self.detail}".strip()


@dataclass(frozen=True)
class EnrolmentCheck:
    """How an enrolment would turn out. Nothing is stored until `Engine.enrol`."""

    words: float  # in the new samples and in what the writer has already
    losses: tuple[float, ...]  # of the head, through its fine-tuning
    held_out: tuple[Verdict, ...]  # for each sample, from a head fitted without it
    resembles: Candidate | None  # somebody else whom this writing is identified as
    doubts: tuple[Doubt, ...]  # whether it is all this person's
    warnings: tuple[str, ...]  # all of the above that needs saying, as sentences


def resemblance(
    identifier: Identifier, name: str, reading: Reading, enrolled: Enrolled
) -> Candidate | None:
    """Somebody other than `name` as whom this writing would be identified.

    A head that holds `name` has learnt to tell them from a twin, so it is fitted without them.
    """
    others = identifier.without(name)
    if name in identifier.writers and (nearest := _rivals(others, reading, TWINS)):
        scorer = others.scorer.backend.fit(
            {each: enrolled(each, reading.medium) for each in nearest}
        )
        offset = float(np.log(len(nearest) / len(others.writers)))  # keeps each one's prior
        others = replace(others, scorer=replace(scorer, offset=offset))
    verdict = others.verdict(reading, one_hand=True)
    return verdict.candidates[0] if verdict.writer else None


def warnings_about(words: float, resembles: Candidate | None, missed: int = 0) -> tuple[str, ...]:
    warnings = []
    if resembles:
        warnings.append(
            f"This writing matches {resembles.writer}, who is already enrolled. "
            "If it is theirs, keep it under that one name."
        )
    if missed:
        warnings.append(
            f"Left out of the fit, {missed} of the samples looked more like somebody else's. "
            "More writing will help."
        )
    if words < ENOUGH_WORDS / 2:
        warnings.append(f"This is little writing. About {ENOUGH_WORDS:.0f} words work well.")
    return tuple(warnings)


def advice(name: str, identifiers: Sequence[Identifier], enrolled: Enrolled) -> tuple[str, ...]:
    """Warnings about an enrolled writer, from their writing in each medium."""
    writing = [(each, enrolled(name, each.scorer.backend.medium)) for each in identifiers]
    matches = (resemblance(identifier, name, reading, enrolled) for identifier, reading in writing)
    words = sum(reading.words for _, reading in writing)
    return warnings_about(words, next(filter(None, matches), None))


def doubts(
    name: str, readings: Sequence[Reading], identifier_in: Callable[[Medium], Identifier]
) -> tuple[Doubt, ...]:
    """Whether new writing is all `name`'s. The identifiers must not have been fitted on it.

    A head that has seen part of a stranger's writing recognises the rest of it, so only what the
    writer had before can vouch for it.
    """
    found: list[Doubt] = []
    for medium in dict.fromkeys(reading.medium for reading in readings):
        mine = {n: reading for n, reading in enumerate(readings) if reading.medium == medium}
        identifier = identifier_in(medium)
        hands = sorted(_hands(identifier.scorer.backend, mine))
        known = name in identifier.writers
        unlike = _unlike(identifier, name, mine, hands) if known else []
        if hands[1:] and (unlike or not known):  # or they are scripts that the writer has already
            found.append(Doubt("hands", tuple(hands)))
        found += unlike
        found += filter(None, (_mixed(identifier, n, reading) for n, reading in mine.items()))
    return tuple(found)


def _hands(backend: Backend, readings: Mapping[int, Reading]) -> list[tuple[int, ...]]:
    """Sorts samples by hand. Distances propose each split, and the calibrated ratio decides."""
    sides = _proposed_sides(backend, readings)
    wholes = [merged([readings[n] for n in side]) for side in sides]
    if not sides or backend.mutual_ratios(wholes)[0, 1] >= UNLIKE:
        return [tuple(sorted(readings))]
    return [hand for side in sides for hand in _hands(backend, {n: readings[n] for n in side})]


def _proposed_sides(backend: Backend, readings: Mapping[int, Reading]) -> list[list[int]]:
    """The two groups that lie furthest apart along the samples' principal axis, if any will do."""
    means = [
        np.vstack(
            [each.projection.summarise(backend.windows(r, name)).means for r in readings.values()]
        )
        for name, each in backend.calibrations.items()
    ]
    points = np.hstack([unit(each) for each in means])
    words = np.array([reading.words for reading in readings.values()])
    offsets = points - np.average(points, axis=0, weights=words)
    axis = np.linalg.svd(offsets * np.sqrt(words)[:, None], full_matrices=False)[2][0]
    order = np.argsort(offsets @ axis)
    before = words[order].cumsum()[:-1]
    after = words.sum() - before
    allowed = np.minimum(before, after) >= FEWEST_WORDS
    if not allowed.any():
        return []
    gaps = np.square((words[:, None] * offsets)[order].cumsum(axis=0)[:-1]).sum(axis=1)
    cut = np.where(allowed, gaps / (before * after), -1).argmax() + 1
    return [side.tolist() for side in np.split(np.array(list(readings))[order], [cut])]


def _unlike(
    identifier: Identifier, name: str, readings: Mapping[int, Reading], hands: list[tuple[int, ...]]
) -> list[Doubt]:
    """Each hand that is not `name`'s, and in their own hand each sample that names another."""
    row, found = identifier.writers.index(name), []
    for hand in hands:
        whole = merged([readings[n] for n in hand])
        foreign = identifier.scorer.ratios(whole.windows)[0, row] < UNLIKE
        for group, reading in [(hand, whole)] if foreign else [((n,), readings[n]) for n in hand]:
            named = identifier.verdict(reading, one_hand=True).writer
            if named not in (None, name):
                found.append(Doubt("unlike", (group,), f"It looks like the writing of {named}."))
            elif foreign:
                found.append(Doubt("unlike", (group,)))
    return found


def _mixed(identifier: Identifier, position: int, reading: Reading) -> Doubt | None:
    splitter = HandSplitter(identifier.scorer, reading)
    if reading.words < PAGE_WORDS or not splitter.several():
        return None
    segments, other = splitter.segments, splitter.labels() > 0
    if reading.medium == "scan":
        where = f"in {_numbered('line', segments.starts[other].tolist())}"
    else:
        where = f"at about word {round(segments.words[: other.argmax()].sum()) + 1}"
    return Doubt("mixed", ((position,),), f"The hand changes {where}." if other.any() else "")


def _numbered(noun: str, positions: Sequence[int]) -> str:
    return f"{noun}{'s' * (len(positions) > 1)} {_listed([str(n + 1) for n in positions])}"


def _listed(titles: Sequence[str]) -> str:
    if len(titles) > MOST_LISTED + 1:
        titles = [*titles[:MOST_LISTED], f"{len(titles) - MOST_LISTED} more"]
    return " and ".join(filter(None, (", ".join(titles[:-1]), titles[-1])))


def check(
    name: str,
    readings: Sequence[Reading],
    identifier_in: Callable[[Medium, Listener], Identifier],
    enrolled: Enrolled,
    listener: Listener,
) -> EnrolmentCheck:
    losses: list[float] = []
    held_out: dict[int, Verdict] = {}
    words, resembles = 0.0, None

    def record(progress: Progress) -> None:
        if progress.loss is not None:
            losses.append(progress.loss)
        listener(progress)

    def quietly(progress: Progress) -> None:
        listener(replace(progress, loss=None))

    for medium in dict.fromkeys(reading.medium for reading in readings):
        mine = {n: reading for n, reading in enumerate(readings) if reading.medium == medium}
        new, identifier = merged(list(mine.values())), identifier_in(medium, quietly)
        resembles = resembles or resemblance(identifier, name, new, enrolled)
        rivals = {
            rival: enrolled(rival, medium)
            for rival in _rivals(identifier.without(name), new, RIVALS)
        }
        earlier = enrolled(name, medium)
        everything = merged([earlier, new])
        words += everything.words
        backend = identifier.scorer.backend
        backend.fit(rivals | {name: everything}, quietly if losses else record)

        folds = [list(mine)[first::MOST_FOLDS] for first in range(min(len(mine), MOST_FOLDS))]
        for done, fold in enumerate(folds):
            listener(Progress("Checking on writing left out of the fit", done, len(folds)))
            kept = merged([earlier, *(mine[n] for n in mine if n not in fold)])
            tried = {n: mine[n] for n in fold}
            if not kept.windows:
                kept, tried = _part(new, 0, 0.6), dict.fromkeys(fold, _part(new, 0.7, 1))
            rehearsal = Identifier(backend.fit(rivals | {name: kept}), identifier.false_naming_rate)
            held_out |= {
                n: rehearsal.verdict(reading, one_hand=True) for n, reading in tried.items()
            }

    verdicts = tuple(held_out[n] for n in range(len(readings)))
    missed = sum(bool(v.candidates) and v.candidates[0].writer != name for v in verdicts)
    doubted = doubts(name, readings, lambda medium: identifier_in(medium, quietly))
    sentences = tuple(doubt.sentence(name) for doubt in doubted)
    # More writing mends a missed sample only if it is the writer's own.
    warnings = sentences + warnings_about(words, resembles, 0 if doubted else missed)
    return EnrolmentCheck(words, tuple(losses), verdicts, resembles, doubted, warnings)


def _rivals(identifier: Identifier, reading: Reading, count: int) -> list[str]:
    """The writers who come nearest, oldest first."""
    if not identifier.writers or not reading.windows:
        return []
    nearest = np.sort(np.argsort(-identifier.scorer.ratios(reading.windows)[0])[:count])
    return [identifier.writers[row] for row in nearest]


def _part(reading: Reading, start: float, end: float) -> Reading:
    """A lone sample is checked on its own last part."""
    parts = {n: w[round(start * len(w)) : round(end * len(w))] for n, w in reading.windows.items()}
    return replace(reading, windows={name: part for name, part in parts.items() if len(part)})
