"""The one entry point for the window, the command line and evaluation.

Importing it loads no torch, so the window's process can name its methods as jobs. Wherever a
method takes writing, that is a sample, a path or an array.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from core.blas import on_one_blas_thread
from core.crew import Crew
from core.errors import SampleError
from core.formats.arrays import Writing, as_sample, each_of
from core.gallery.change import Added
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance, SampleEntry, Snapshot
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name
from core.identity import enrolment
from core.identity.embedding import Embedder, Reading
from core.identity.enrolment import EnrolmentCheck
from core.identity.evidence import (
    Atlas,
    Examination,
    GalleryMap,
    examination_of,
)
from core.identity.head_cache import HeadCache
from core.identity.identifier import Identifier
from core.identity.projection import Floats, unit
from core.identity.scoring import Backend
from core.identity.verdict import Verdict
from core.models.files import Model
from core.options import Options
from core.progress import Listener, ignore
from core.sample import Medium, Sample, medium_of
from core.scan.overlay import Overlay
from core.scan.scan import Scan
from core.windows import RunnerName

if TYPE_CHECKING:
    from core.models.runner import Runner

NO_WRITING = "There is too little writing to read."


@on_one_blas_thread
class Engine:
    def __init__(self, gallery: str | PathLike[str], options: Options | None = None) -> None:
        self.options = options or Options()
        self._embedder = Embedder(self.options.models, self.options.device)
        self._backends: dict[Medium, Backend] = {}
        self._atlas: Atlas | None = None
        self.open(gallery)

    def open(self, gallery: str | PathLike[str]) -> None:
        self.gallery = Gallery(Path(gallery))
        self._cache = HeadCache(self.gallery, self._embedder)
        self.crew = Crew(self, self._recipe)

    def on(self, gallery: Path) -> "Engine":
        """An engine for another gallery, which shares the loaded models with this one."""
        other = copy(self)
        other.open(gallery)
        return other

    def configure(self, options: Options) -> None:
        if (options.models, options.device) != (self.options.models, self.options.device):
            self._embedder = Embedder(options.models, options.device)
        self.options, self._backends = options, {}
        self._cache = HeadCache(self.gallery, self._embedder)
        self.crew = Crew(self, self._recipe)

    def take_notices(self) -> list[str]:
        """What the user should be told that no result carries, each thing once."""
        notices, self._cache.notices = self._cache.notices, []
        notices = self.gallery.take_notices() + self._embedder.take_notices() + notices
        return list(dict.fromkeys(notices + self.crew.take_notices()))

    def device(self) -> str:
        return self._embedder.compute.describe()

    def runner(self, name: RunnerName) -> "Runner":
        return self._embedder.runner(name)

    def models(self, medium: Medium) -> dict[RunnerName, Model]:
        """The models that read `medium`."""
        return self._embedder.models(medium, self.options.runners)

    def backend(self, medium: Medium) -> Backend:
        """For scoring writing that is in no gallery."""
        if medium not in self._backends:
            self._backends[medium] = Backend.of(self.models(medium), medium)
        return self._backends[medium]

    def identifier(
        self, medium: Medium, listener: Listener = ignore, *, input_kind: str = ""
    ) -> Identifier:
        """For the gallery as it is now. `input_kind` is pen, finger or mouse, if it is known."""
        scorer = self._cache.scorer(self.backend(medium), listener)
        snapshot = self.snapshot()
        others = len(snapshot.writers) > len(scorer.writers)
        identifier = Identifier(scorer, self.options.false_naming_rate, others)
        return identifier.for_input(input_kind, snapshot.with_other_input(input_kind))

    def identifier_of(self, medium: Medium, writers: Mapping[str, Reading]) -> Identifier:
        """As for a gallery of just these writers, with nothing stored."""
        return Identifier(self.backend(medium).fit(writers), self.options.false_naming_rate)

    def snapshot(self) -> Snapshot:
        return self.gallery.snapshot()

    def sample(self, sample_id: str) -> Sample:
        return self.gallery.read(sample_id)

    def warm_up(self, listener: Listener = ignore) -> None:
        """Load the models and bring the heads up to date, re-embedding the gallery if need be."""
        for medium in self._media():
            self.identifier(medium, listener)

    def identify(
        self, sample: Writing, listener: Listener = ignore, *, input_kind: str = ""
    ) -> Verdict:
        """Who of the enrolled writers wrote this, if any of them did."""
        sample = as_sample(sample)
        identifier = self.identifier(medium_of(sample), listener, input_kind=input_kind)
        return identifier.verdict(
            self._first_reading(sample), in_full=lambda: self.reading_of(sample)
        )

    def examine(
        self,
        sample: Writing,
        *,
        count: int = 30,
        seed: int = 0,
        focus: str | None = None,
        runner: RunnerName | None = None,
        input_kind: str = "",
        listener: Listener = ignore,
    ) -> Examination:
        """The verdict and its evidence. `count` and `seed` choose windows to show, nothing more.

        `runner` saves the work on the other one's evidence, and a `count` of 0 that of sampling.
        """
        sample = as_sample(sample)
        verdict = self.identify(sample, listener, input_kind=input_kind)
        scorer = self.identifier(medium_of(sample), input_kind=input_kind).scorer
        reading = self.reading_of(sample, runner and {runner, *verdict.opinions})
        shown = [runner] if runner and runner in reading.windows else list(reading.windows)
        even = {name: reading.windows[name] for name in shown if verdict.candidates}
        sampled = {
            name: self._embedder.random_windows(sample, name, count, seed) for name in even if count
        }
        return examination_of(scorer, reading, verdict, even, sampled, focus)

    def map(self, sample: Writing | None = None) -> GalleryMap:
        sample = None if sample is None else as_sample(sample)
        medium = self._media()[0] if sample is None else medium_of(sample)
        scorer = self.identifier(medium).scorer
        if not scorer.writers:
            return GalleryMap((), np.empty((0, 2)), None)
        if self._atlas is None or self._atlas.scorer is not scorer:
            self._atlas = Atlas(scorer)
        return self._atlas.map(None if sample is None else self._first_reading(sample))

    def measure(self, samples: Writing | Iterable[Writing]) -> float:
        """About how many words of handwriting the samples hold."""
        return sum((r.words for r in map(self.reading_of, each_of(samples)) if not r.fault), 0.0)

    def reading_of(self, sample: Writing, runners: Collection[RunnerName] | None = None) -> Reading:
        """The sample's embedded windows, even if there are none or they are a scribble's.

        `runners` keeps it to some of those that are in use.
        """
        names = self.models(medium_of(sample := as_sample(sample)))
        return self._embedder.read(sample, [n for n in names if runners is None or n in runners])

    def read(self, sample: Writing) -> Reading:
        """The sample's embedded windows, or a SampleError if it is blank or a scribble."""
        reading = self.reading_of(sample)
        if reading.fault or not reading.windows:
            raise SampleError(reading.fault or NO_WRITING)
        return reading

    def overlays(self, scan: Scan) -> list[Overlay]:
        """For each chosen page: which way up it is, the lines read, and what is left out."""
        from core.models.page_reader import layouts_of

        return [Overlay.of(scan, layout) for layout in layouts_of(scan)]

    def embed(self, sample: Writing) -> Floats:
        """One unit vector for the hand. Within a medium, similar hands have a high cosine."""
        return self.vector(self.read(sample))

    def vector(self, reading: Reading) -> Floats:
        """Each runner's mean in its projection, side by side; zeros for one that read nothing."""
        backend = self.backend(reading.medium)
        means = [
            unit(calibration.projection.summarise(backend.windows(reading, name)).means[0])
            for name, calibration in backend.calibrations.items()
        ]
        return unit(np.concatenate(means)).astype(np.float32)

    def stored(self, entry: SampleEntry) -> Reading:
        """An enrolled sample's embedded windows, from the gallery's cache."""
        return self._cache.reading([entry], self.backend(entry.medium))

    def enrolled(self, name: str, medium: Medium) -> Reading:
        """All of a writer's enrolled writing in `medium`; nothing if nobody has that name."""
        writer = self.gallery.find(name)
        return self._cache.reading(
            writer.samples_in(medium) if writer else [], self.backend(medium)
        )

    def check_enrolment(
        self, name: str, samples: Writing | Iterable[Writing], listener: Listener = ignore
    ) -> EnrolmentCheck:
        """How enrolling would turn out. Stores nothing."""
        return enrolment.check(
            clean_name(name),
            self._read(each_of(samples), listener),
            self.identifier,
            self.enrolled,
            listener,
        )

    def enrol(
        self,
        name: str,
        samples: Writing | Iterable[Writing | tuple[Writing, Provenance]],
        listener: Listener = ignore,
        *,
        fit: bool = True,
    ) -> Added:
        """Store the samples and fine-tune the head. Without `fit`, that waits until needed."""
        sourced = [_sourced(each) for each in each_of(samples)]
        added = self.store(name, sourced, self._read([sample for sample, _ in sourced], listener))
        if fit:
            self.warm_up()  # with no listener: the change is made, and can no longer be cancelled
        return added

    def store(
        self, name: str, samples: Sequence[tuple[Sample, Provenance]], readings: Sequence[Reading]
    ) -> Added:
        """`enrol` without the fit, for samples that `read` has made these `readings` of."""
        before = self.gallery.find(name)
        added = self.gallery.add(name, samples)
        digests = [digest_of(sample) for sample, _ in samples]
        for entry in added.writer.samples:
            if entry.digest in digests and not (before and entry in before.samples):
                self._cache.keep(entry, readings[digests.index(entry.digest)])
        return added

    def advice(self, name: str) -> tuple[str, ...]:
        """Warnings about an enrolled writer."""
        writer = self.gallery.writer(name)
        media = dict.fromkeys(entry.medium for entry in writer.samples)
        return enrolment.advice(writer.name, list(map(self.identifier, media)), self.enrolled)

    def remove(self, name: str) -> None:
        self.gallery.remove(name)

    def remove_sample(self, sample_id: str) -> None:
        self.gallery.remove_sample(sample_id)

    def move_sample(self, sample_id: str, name: str) -> None:
        self.gallery.move_sample(sample_id, name)

    def rename(self, old: str, new: str) -> None:
        self.gallery.rename(old, new)

    def merge(self, source: str, target: str) -> None:
        self.gallery.merge(source, target)

    def _first_reading(self, sample: Sample) -> Reading:
        """By the first runner alone, which for ink is the cheaper."""
        return self._embedder.read(sample, list(self.models(medium_of(sample)))[:1])

    def _media(self) -> list[Medium]:
        """Those in which somebody has enrolled, or else ink."""
        media: set[Medium] = {s.medium for w in self.snapshot().writers for s in w.samples}
        return sorted(media or {"ink"})

    def _read(self, samples: Sequence[Writing], listener: Listener) -> list[Reading]:
        if not samples:
            raise SampleError(NO_WRITING)
        return self.crew.all(Engine.read, samples, listener, "Reading the writing")

    def _recipe(self) -> Callable[[], "Engine"]:
        """Makes an engine like this in another process, even if a model's file has changed."""
        models: Any = tuple(self._embedder.chosen.values())
        return partial(Engine, self.gallery.folder, replace(self.options, models=models))


def _sourced(given: Any) -> tuple[Sample, Provenance]:
    """Writing with the provenance that comes with it, or else with the name of its file."""
    if isinstance(given, tuple) and given and isinstance(given[-1], Provenance):
        return as_sample(given[0]), given[-1]
    named = isinstance(given, str | PathLike)
    return as_sample(given), Provenance(file=Path(given).name if named else "")
