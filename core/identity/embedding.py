"""From a sample to its embedded windows, with no gallery involved."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from core.collector import importing
from core.errors import ModelError
from core.gallery.digest import digest_of
from core.ink.ink import Ink
from core.ink.jumps import POSITION_JUMPS, position_jumps
from core.ink.layout import AS_IT_IS, InkLayout
from core.ink.normalise import STEPS_PER_WORD
from core.ink.passages import passages
from core.ink.reader import InkReader
from core.models.architectures import runner_type
from core.models.files import Model, read_model, shipped_model
from core.options import RunnerChoice
from core.sample import Medium, Sample, medium_of
from core.windows import RunnerName, Windows

if TYPE_CHECKING:
    from core.models.devices import Compute
    from core.models.runner import Runner

REMEMBERED = 512  # results, each for one passage or scan: several pages of live ink
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Reading:
    """A sample as the runners see it."""

    medium: Medium
    windows: Mapping[RunnerName, Windows]  # only runners that found something to read
    layout: InkLayout = AS_IT_IS  # of ink: which way up it lay, and what was left out

    @property
    def fault(self) -> str:
        """Why this is not handwriting, if it is not."""
        return self.layout.fault

    @property
    def words(self) -> float:
        """About how much was written, by the first runner's count."""
        return next((float(windows.words.sum()) for windows in self.windows.values()), 0.0)


def merged(readings: Sequence[Reading]) -> Reading:
    """Readings of one medium taken as one. Their windows' places no longer mean anything."""
    names = dict.fromkeys(name for reading in readings for name in reading.windows)
    windows = {
        name: Windows.join([r.windows[name] for r in readings if name in r.windows])
        for name in names
    }
    refused = all(reading.fault for reading in readings)
    return Reading(readings[0].medium, windows, readings[0].layout if refused else AS_IT_IS)


@dataclass(frozen=True)
class _Passage:
    sample: Sample
    first_point: int
    key: Hashable


class Embedder:
    """Runs samples through the models, and remembers recent passages so that live ink costs little.

    `models` replace the shipped ones of their kind. Each, and torch, is loaded at its first use.
    """

    def __init__(self, models: Sequence[Path | Model] = (), device: str = "auto") -> None:
        self._models, self._device = models, device
        self._runners: dict[RunnerName, Runner] = {}
        self._recent: dict[Hashable, Any] = {}
        self._last: tuple[Sample, list[_Passage], InkLayout] | None = None
        self._ink_reader = InkReader()

    @cached_property
    def compute(self) -> "Compute":
        with importing():
            from core.models.devices import Compute

        return Compute(self._device)

    @cached_property
    def chosen(self) -> dict[RunnerName, Model]:
        models = [m if isinstance(m, Model) else read_model(m) for m in self._models]
        chosen = {runner_type(model.architecture).name: model for model in models}
        if len(chosen) < len(models):
            raise ModelError("Choose at most one pen model and one CNN.")
        return chosen

    def runner(self, name: RunnerName) -> "Runner":
        if name not in self._runners:
            model = self.chosen.get(name) or read_model(shipped_model(name))
            self._runners[name] = runner_type(model.architecture)(model, self.compute)
        return self._runners[name]

    def models(self, medium: Medium, choice: RunnerChoice) -> dict[RunnerName, Model]:
        """The models that read `medium`."""
        choice = "cnn" if medium == "scan" else choice
        names: list[RunnerName] = ["bilstm", "cnn"] if choice == "both" else [choice]
        if choice == "both" and "cnn" in self.chosen and not self.chosen["cnn"].part("ink"):
            names.remove("cnn")  # trained on scans alone, it has nothing to say about ink
        return {name: self.runner(name).model for name in names}

    def take_notices(self) -> list[str]:
        if not self._runners:
            return []
        notices, self.compute.notices = self.compute.notices, []
        return notices

    def read(self, sample: Sample, names: Sequence[RunnerName]) -> Reading:
        """Embeds evenly spaced windows, upright. Drawings are left out, unless there is no more."""
        parts, layout = self._passages(sample)
        found = {
            name: Windows.join([_placed(self._even(self.runner(name), p), p) for p in parts])
            for name in names
        }
        return Reading(medium_of(sample), {name: w for name, w in found.items() if len(w)}, layout)

    def random_windows(self, sample: Sample, name: RunnerName, count: int, seed: int) -> Windows:
        """Embeds up to `count` windows at random places. Most stay chosen as the ink grows."""
        return Windows.join(list(self._random_windows(sample, self.runner(name), count, seed)))

    def forget(self) -> None:
        self._recent.clear()
        self._ink_reader.forget()
        self._last = None

    def _random_windows(
        self, sample: Sample, runner: "Runner", count: int, seed: int
    ) -> Iterator[Windows]:
        parts, _ = self._passages(sample)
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

    def _passages(self, sample: Sample) -> tuple[list[_Passage], InkLayout]:
        """Splits a sample into passages of about a line. The last sample's are cached."""
        if self._last is None or self._last[0] is not sample:
            self._last = sample, *self._cut(sample)
        return self._last[1:]

    def _cut(self, sample: Sample) -> tuple[list[_Passage], InkLayout]:
        if not isinstance(sample, Ink):
            return [_Passage(sample, 0, digest_of(sample))], AS_IT_IS
        layout = self._ink_reader.layout(sample)
        ink = layout.upright(sample)
        parts = [self._passage(ink, rows) for rows in layout.passages(ink)]
        # A jumping pen's ink looks like a drawing, and none of that pen's ink can be trusted.
        every = [self._passage(ink, rows) for rows in passages(ink)] if layout.left_out else parts
        if any(self._remembered(p.key, partial(position_jumps, p.sample)) for p in every):  # type: ignore[arg-type]
            return every, InkLayout(fault=POSITION_JUMPS)
        return parts, layout

    def _passage(self, ink: Ink, rows: slice) -> _Passage:
        time_ms = None if ink.time_ms is None else ink.time_ms[rows]
        arrays = (ink.xy[rows], ink.down[rows], ink.start[rows], time_ms)
        key = hash(tuple(array.tobytes() for array in arrays if array is not None))
        return _Passage(Ink(*arrays), rows.start, key)

    def _even(self, runner: "Runner", part: _Passage) -> Windows:
        key = (runner.model.fingerprint, part.key)
        return self._remembered(key, partial(runner.embed, part.sample))

    def _remembered(self, key: Hashable, work: Callable[[], Result]) -> Result:
        result: Result = self._recent.pop(key) if key in self._recent else work()
        self._recent[key] = result
        if len(self._recent) > REMEMBERED:
            del self._recent[next(iter(self._recent))]
        return result


def _placed(windows: Windows, part: _Passage) -> Windows:
    return replace(windows, spans=windows.spans + part.first_point) if part.first_point else windows
