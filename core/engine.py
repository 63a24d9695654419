"""The one entry point for the window, the command line and evaluation.

Importing it loads no torch, so the window's process can name its methods as jobs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.errors import SampleError
from core.gallery.change import Added
from core.gallery.entries import Provenance, Snapshot
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name
from core.identity import enrolment
from core.identity.evidence import Examination
from core.identity.examination import examination_of
from core.identity.findings import EnrolmentCheck, GalleryMap, Match
from core.identity.hands import verdict_on
from core.identity.judge import Judge
from core.identity.likeness import Atlas, similar_stretches
from core.identity.panel import Panel
from core.identity.roster import Roster
from core.identity.space import Floats
from core.identity.verdict import Verdict
from core.options import Options
from core.progress import Listener, Progress, ignore
from core.reading.reading import Reading
from core.sample import Medium, Sample, medium_of
from core.windows import RunnerName

NO_WRITING = "There is too little writing to read."
MEDIA = {"ink": ("pen ink", "scans"), "scan": ("scans", "pen ink")}  # each, and the other


class Engine:
    def __init__(self, gallery: Path, options: Options | None = None) -> None:
        self.panel = Panel(options or Options())
        self._atlas: Atlas | None = None
        self.open(gallery)

    def open(self, gallery: Path) -> None:
        self.gallery = Gallery(gallery)
        self.roster = Roster(self.gallery, self.panel)

    def configure(self, options: Options) -> None:
        if (options.models, options.device) == (self.options.models, self.options.device):
            self.panel.options = options
        else:
            self.panel = Panel(options)
        self.roster = Roster(self.gallery, self.panel)

    @property
    def options(self) -> Options:
        return self.panel.options

    def take_notices(self) -> list[str]:
        """What the user should be told that no result carries, each thing once."""
        notices, self.roster.notices = self.roster.notices, []
        return self.gallery.take_notices() + self.panel.take_notices() + notices

    def device(self) -> str:
        return self.panel.compute.describe()

    def snapshot(self) -> Snapshot:
        return self.gallery.snapshot()

    def sample(self, sample_id: str) -> Sample:
        return self.gallery.read(sample_id)

    def warm_up(self, listener: Listener = ignore) -> None:
        """Load the models and bring the heads up to date, re-embedding the gallery if need be."""
        for medium in self._media():
            self.roster.judge(medium, listener)

    def identify(self, sample: Sample, listener: Listener = ignore) -> Verdict:
        return self._verdict(
            self.roster.judge(medium_of(sample), listener), self.panel.read(sample)
        )

    def allowing_for_media(self, verdict: Verdict, judge: Judge, medium: Medium) -> Verdict:
        """Somebody whom `judge` does not know may have enrolled only in the other medium."""
        if verdict.decision != "unknown" or len(self.snapshot().writers) <= len(judge.writers):
            return verdict
        this, other = MEDIA[medium]
        if judge.writers:
            reason = f"This is unlike everyone who enrolled with {this}. Some have only {other}."
        else:
            reason = f"Everyone here enrolled with {other}, which cannot be compared with {this}."
        return replace(verdict, decision="undecided", reason=reason)

    def examine(
        self,
        sample: Sample,
        *,
        count: int = 30,
        seed: int = 0,
        focus: str | None = None,
        listener: Listener = ignore,
    ) -> Examination:
        """The verdict and its evidence. `count` and `seed` choose windows to show, nothing more."""
        judge, reading = self.roster.judge(medium_of(sample), listener), self.panel.read(sample)
        sampled = {
            name: self.panel.reader.random_windows(sample, self.panel.runner(name), count, seed)
            for name in reading.windows
            if judge.writers
        }
        return examination_of(judge, reading, self._verdict(judge, reading), sampled, focus)

    def similar(
        self, writer: str, runner: RunnerName, medium: Medium, embedding: Floats, *, count: int = 3
    ) -> list[Match]:
        """The stretches of `writer`'s enrolled writing that are most like one window."""
        return similar_stretches(self.roster, writer, runner, medium, embedding, count)

    def map(self, sample: Sample | None = None) -> GalleryMap:
        medium = self._media()[0] if sample is None else medium_of(sample)
        judge = self.roster.judge(medium)
        if not judge.writers:
            return GalleryMap((), np.empty((0, 2)), None)
        if self._atlas is None or self._atlas.judge is not judge:
            self._atlas = Atlas(judge)
        return self._atlas.map(None if sample is None else self.panel.read(sample))

    def measure(self, samples: Iterable[Sample]) -> float:
        """About how many words of handwriting the samples hold."""
        return sum((r.words for r in map(self.panel.read, samples) if not r.fault), 0.0)

    def read(self, sample: Sample) -> Reading:
        """The sample's windows, or a SampleError if it has none."""
        reading = self.panel.read(sample)
        if not reading.windows:
            raise SampleError(NO_WRITING)
        return reading

    def check_enrolment(
        self, name: str, samples: Sequence[Sample], listener: Listener = ignore
    ) -> EnrolmentCheck:
        """How enrolling would turn out. Stores nothing."""
        return enrolment.check(
            self.roster, clean_name(name), self._read(samples, listener), listener
        )

    def enrol(
        self,
        name: str,
        samples: Sequence[tuple[Sample, Provenance]],
        listener: Listener = ignore,
        *,
        fit: bool = True,
    ) -> Added:
        """Store the samples and fine-tune the head. Without `fit`, that waits until needed."""
        self._read([sample for sample, _ in samples], listener)
        added = self.gallery.add(name, samples)
        if fit:
            self.warm_up()  # with no listener: the change is made, and can no longer be cancelled
        else:
            self.roster.embed(added.writer)
        return added

    def advice(self, name: str) -> tuple[str, ...]:
        """Warnings about an enrolled writer."""
        return enrolment.advice(self.roster, self.gallery.writer(name))

    def remove(self, name: str) -> None:
        self.gallery.remove(name)

    def remove_sample(self, sample_id: str) -> None:
        self.gallery.remove_sample(sample_id)

    def rename(self, old: str, new: str) -> None:
        self.gallery.rename(old, new)

    def merge(self, source: str, target: str) -> None:
        self.gallery.merge(source, target)

    def _media(self) -> list[Medium]:
        """Those in which somebody has enrolled, or else ink."""
        media: set[Medium] = {s.medium for w in self.snapshot().writers for s in w.samples}
        return sorted(media or {"ink"})

    def _read(self, samples: Sequence[Sample], listener: Listener) -> list[Reading]:
        if not samples:
            raise SampleError(NO_WRITING)
        readings: list[Reading] = []
        for sample in samples:
            listener(Progress("Reading the writing", len(readings), len(samples)))
            readings.append(self.read(sample))
        return readings

    def _verdict(self, judge: Judge, reading: Reading) -> Verdict:
        return self.allowing_for_media(
            verdict_on(self.panel, judge, reading), judge, reading.medium
        )
