"""Runs samples through the runners, and remembers recent passages so that live ink costs little."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from core.gallery.digest import digest_of
from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_WORD
from core.ink.passages import passages
from core.ink.plausibility import why_not_handwriting
from core.reading.reading import Reading
from core.sample import Sample, medium_of
from core.windows import Windows

if TYPE_CHECKING:
    from core.models.runner import Runner

REMEMBERED = 512  # results, each for one passage or scan
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Part:
    sample: Sample
    first_point: int
    key: Hashable


class Reader:
    def __init__(self) -> None:
        self._recent: dict[Hashable, Any] = {}
        self._last: tuple[Sample, list[_Part], str] | None = None

    def read(self, sample: Sample, runners: Sequence["Runner"]) -> Reading:
        """Evenly spaced windows. Passages that are not handwriting are left out if others are."""
        parts, fault = self._parts(sample)
        found = {
            runner.name: Windows.join([_placed(self._even(runner, p), p) for p in parts])
            for runner in runners
        }
        return Reading(medium_of(sample), {name: w for name, w in found.items() if len(w)}, fault)

    def random_windows(self, sample: Sample, runner: "Runner", count: int, seed: int) -> Windows:
        """Up to `count` windows at random places. Most stay chosen as the ink grows."""
        return Windows.join(list(self._random_windows(sample, runner, count, seed)))

    def forget(self) -> None:
        self._recent.clear()
        self._last = None

    def _random_windows(
        self, sample: Sample, runner: "Runner", count: int, seed: int
    ) -> Iterator[Windows]:
        parts, _ = self._parts(sample)
        evens = [self._even(runner, part) for part in parts]
        sizes = [int(np.ceil(STEPS_PER_WORD * even.words.sum())) for even in evens]
        draws = np.random.default_rng(seed).random(sum(sizes))
        places = np.sort(
            np.argpartition(draws, count)[:count] if count < len(draws) else np.argsort(draws)
        )
        for part, even, size in zip(parts, evens, sizes, strict=True):
            here, places = places[places < size], places[places >= size] - size
            if not len(here):
                yield even[:0]
                continue
            embed = partial(runner.embed_at, part.sample, even, here / size)
            key = (runner.model.fingerprint, part.key, here.tobytes())
            yield _placed(self._remembered(key, embed), part)

    def _parts(self, sample: Sample) -> tuple[list[_Part], str]:
        """One examination asks for the same sample's several times."""
        if self._last is None or self._last[0] is not sample:
            self._last = sample, *self._cut(sample)
        return self._last[1:]

    def _cut(self, sample: Sample) -> tuple[list[_Part], str]:
        if not isinstance(sample, Ink):
            return [_Part(sample, 0, digest_of(sample))], ""
        parts = [self._part(sample, rows) for rows in passages(sample)]
        faults = [
            self._remembered(part.key, partial(why_not_handwriting, part.sample))  # type: ignore[arg-type]
            for part in parts
        ]
        writing = [part for part, fault in zip(parts, faults, strict=True) if not fault]
        return (writing, "") if writing else (parts, faults[0])

    def _part(self, ink: Ink, rows: slice) -> _Part:
        time_ms = None if ink.time_ms is None else ink.time_ms[rows]
        arrays = (ink.xy[rows], ink.down[rows], ink.start[rows], time_ms)
        key = hash(tuple(array.tobytes() for array in arrays if array is not None))
        return _Part(Ink(*arrays), rows.start, key)

    def _even(self, runner: "Runner", part: _Part) -> Windows:
        key = (runner.model.fingerprint, part.key)
        return self._remembered(key, partial(runner.embed, part.sample))

    def _remembered(self, key: Hashable, work: Callable[[], Result]) -> Result:
        result: Result = self._recent.pop(key) if key in self._recent else work()
        self._recent[key] = result
        if len(self._recent) > REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return result


def _placed(windows: Windows, part: _Part) -> Windows:
    return replace(windows, spans=windows.spans + part.first_point) if part.first_point else windows
