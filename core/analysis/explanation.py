"""Why a sample is or is not an enrolled writer's: what weighs, the same letters, and traits.

These cost more than a verdict, so the window asks for them only once the pen rests. As in a
verdict, an `input_kind` leaves out writing that is known to be made with another.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.shapes import SameShapes, same_shapes
from core.analysis.traits import Ranges, measure, ranges
from core.engine import Engine
from core.errors import GalleryError
from core.gallery.entries import SampleEntry, WriterEntry
from core.identity.evidence import Weights, weights_for
from core.identity.verdict import Verdict
from core.progress import Listener, Progress, ignore
from core.sample import Sample, medium_of
from core.strips import Floats
from core.windows import RunnerName, Windows

TRAITS_KEY = "traits 1"  # of a sample's cache: raise it when they come out differently
MOST_SAMPLES = 24  # of a candidate, newest first
EVERYONE = 30  # writers who stand for a larger gallery
SAMPLES_EACH = 3  # of those, so that nobody swamps the rest


@dataclass(frozen=True)
class TraitRanges:
    writing: Ranges
    writers: Mapping[str, Ranges]
    everyone: Ranges


def weights_of(
    engine: Engine,
    sample: Sample,
    verdict: Verdict,
    writer: str,
    listener: Listener = ignore,
    *,
    runner: RunnerName | None = None,
    input_kind: str = "",
) -> dict[RunnerName, Weights]:
    """How each window weighs for or against `writer` in the sample's `verdict`, if they are in it.

    `runner` saves the work on the other one's windows.
    """
    scorer = engine.identifier(medium_of(sample), input_kind=input_kind).scorer
    if writer not in scorer.writers:
        return {}
    reading = engine.reading_of(sample, runner and {runner, *verdict.opinions})
    deciding = [name for name in reading.windows if name in verdict.opinions]
    return weights_for(scorer, reading, writer, listener, deciding=deciding, only=runner)


def enrolled_shapes(
    engine: Engine,
    sample: Sample,
    windows: Windows,
    names: Sequence[str],
    listener: Listener = ignore,
    *,
    input_kind: str = "",
) -> list[SameShapes]:
    """For each of the sample's `windows`, the same letters as each of `names` enrolled them."""
    entries = (_comparable(engine.gallery.find(name), sample, input_kind) for name in names)
    writers = [_readable(engine, own) for own in entries]
    return same_shapes(sample, windows, writers, listener)


def trait_ranges(
    engine: Engine,
    sample: Sample,
    names: Sequence[str],
    listener: Listener = ignore,
    *,
    input_kind: str = "",
) -> TraitRanges:
    """The sample's traits, beside those of `names` and of everyone enrolled in its medium."""
    writers = engine.snapshot().writers
    enrolled = [own for writer in writers if (own := _comparable(writer, sample, input_kind))]
    chosen = enrolled[:: -(-len(enrolled) // EVERYONE) or 1]
    groups = [_comparable(engine.gallery.find(name), sample, input_kind) for name in names]
    groups.append([entry for own in chosen for entry in own[:SAMPLES_EACH]])
    entries = {entry.id: entry for group in groups for entry in group}
    measured: dict[str, Floats] = {}
    for entry in entries.values():
        listener(Progress("Measuring the enrolled writing", len(measured), len(entries)))
        measured[entry.id] = _measured(engine, entry)
    *named, everyone = (
        ranges(np.vstack([measure(), *(measured[entry.id] for entry in group)])) for group in groups
    )
    for trait, found in everyone.items():  # a sample of everyone, which must take in those shown
        shown = [found, *(own[trait] for own in named if trait in own)]
        low, high = min(each.low for each in shown), max(each.high for each in shown)
        everyone[trait] = replace(found, low=low, high=high)
    return TraitRanges(ranges(measure(sample)), dict(zip(names, named, strict=True)), everyone)


def _comparable(writer: WriterEntry | None, sample: Sample, input_kind: str) -> list[SampleEntry]:
    entries = writer.samples_in(medium_of(sample))[::-1] if writer else []
    alike = [e for e in entries if not input_kind or e.provenance.input_kind in (input_kind, "")]
    return alike[:MOST_SAMPLES]


def _readable(engine: Engine, entries: Iterable[SampleEntry]) -> Iterator[Sample]:
    """A damaged sample is left out, as it is from the verdict, which gives notice of it."""
    for entry in entries:
        with suppress(GalleryError):
            yield engine.sample(entry.id)


def _measured(engine: Engine, entry: SampleEntry) -> Floats:
    gallery = engine.gallery
    if arrays := gallery.read_cache(TRAITS_KEY, entry.id):
        return arrays["lines"]
    revision, samples = gallery.revision(), list(_readable(engine, [entry]))
    lines = measure(*samples)
    if samples:
        gallery.write_cache(TRAITS_KEY, {"lines": lines}, revision=revision, owner=entry.id)
    return lines
