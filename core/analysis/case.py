"""A case: questioned items, suspects with their known writing, and each item against each suspect.

A suspect who is enrolled is only referred to. Their name and writing stay in the gallery, so that
removing them there takes them out of every case, wherever it was saved.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from core.analysis.compare import TWO_MEDIA, Comparer, Comparison, listed
from core.analysis.inputs import Input
from core.engine import Engine
from core.errors import GalleryError, SampleError
from core.gallery.digest import digest_of
from core.gallery.entries import SampleEntry, WriterEntry
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name, unused_name
from core.progress import Listener, Progress, ignore
from core.sample import medium_of
from core.scan.scan import Choices, Scan

NOT_ENROLLED = "Not in this gallery"
SUSPECT_GONE = "This suspect was removed from the gallery, or is enrolled in another."


@dataclass(eq=False)
class Item:
    """A questioned or known sample, under its id in the case."""

    label: str  # such as Q1 or K3, unless the examiner has given it another
    input: Input
    note: str = ""
    enrolled: str = ""  # its digest in the gallery, if it is kept there and not in the case

    @property
    def missing(self) -> bool:
        """Whether it is enrolled writing that the gallery no longer has."""
        return isinstance(self.input.sample, Scan) and not self.input.sample.pages

    @property
    def choices(self) -> Choices:
        """Its regions, masks and turns."""
        return self.input.sample.choices if isinstance(self.input.sample, Scan) else Choices()


@dataclass(eq=False)
class Suspect:
    """Somebody who may have written the questioned items."""

    name: str  # empty if they were enrolled, and are not now
    known: list[Item] = field(default_factory=list)
    note: str = ""
    writer_id: str = ""  # in the gallery, if they came from there

    @property
    def title(self) -> str:
        return self.name or NOT_ENROLLED


@dataclass(eq=False)
class Case:
    reference: str = ""  # the case's id
    examiner: str = ""
    notes: str = ""
    questioned: list[Item] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)

    @classmethod
    def between(cls, questioned: Input, known: Sequence[Input], *, suspect: str = "") -> "Case":
        """The case of a single comparison."""
        case = cls()
        case.add_questioned([questioned])
        case.add_known(case.add_suspect(suspect), known)
        return case

    @property
    def items(self) -> list[Item]:
        return [*self.questioned, *(item for suspect in self.suspects for item in suspect.known)]

    def add_questioned(self, inputs: Sequence[Input]) -> None:
        self.questioned += map(Item, self._free_labels("Q"), inputs)

    def add_known(self, suspect: Suspect, inputs: Sequence[Input]) -> None:
        suspect.known += map(Item, self._free_labels("K"), inputs)

    def add_suspect(self, name: str = "") -> Suspect:
        """Without a name that can be used, they get a number."""
        taken = {suspect.name for suspect in self.suspects}
        try:
            name = unused_name(clean_name(name), taken=taken)
        except GalleryError:
            numbered = (f"Suspect {number}" for number in count(len(self.suspects) + 1))
            name = next(free for free in numbered if free not in taken)
        self.suspects.append(Suspect(name))
        return self.suspects[-1]

    def add_enrolled(self, gallery: Gallery, name: str) -> Suspect:
        """With the samples that they have now. What they enrol later does not change the case."""
        writer = gallery.writer(name)
        inputs = [_enrolled_input(gallery, entry) for entry in writer.samples]
        self.suspects.append(suspect := Suspect(writer.name, writer_id=writer.id))
        self.add_known(suspect, inputs)
        for item, entry in zip(suspect.known, writer.samples, strict=True):
            item.enrolled = entry.digest
        return suspect

    def link(self, gallery: Gallery) -> None:
        """Gives the enrolled suspects the names and the writing that the gallery has for them."""
        for suspect in (suspect for suspect in self.suspects if suspect.writer_id):
            writer = _writer_of(suspect, gallery.snapshot().writers)
            suspect.name = writer.name if writer else ""
            entries = {entry.digest: entry for entry in writer.samples} if writer else {}
            for item in (item for item in suspect.known if item.enrolled):
                if item.enrolled not in entries:
                    item.input = missing_input(item.choices)
                elif item.missing:
                    with suppress(GalleryError):  # a damaged sample stays missing
                        found = _enrolled_input(gallery, entries[item.enrolled])
                        item.input = with_choices(found, item.choices)

    def _free_labels(self, letter: str) -> Iterator[str]:
        """They count on from the highest, so that the gap that an item leaves stays a gap."""
        numbers = [
            item.label.removeprefix(letter) for item in self.items if item.label[0] == letter
        ]
        highest = max((int(number) for number in numbers if number.isdecimal()), default=0)
        return (f"{letter}{number}" for number in count(highest + 1))


def missing_input(choices: Choices) -> Input:
    """Stands in for enrolled writing that is not at hand, and keeps what was chosen on it."""
    return Input(NOT_ENROLLED, Scan((), *choices))


def with_choices(each: Input, choices: Choices) -> Input:
    if not isinstance(each.sample, Scan):
        return each
    if not choices.fit(len(each.sample.pages)):
        raise GalleryError("A region, mask or turn is for a page that its scan does not have.")
    return replace(each, sample=Scan(each.sample.pages, *choices))


def _enrolled_input(gallery: Gallery, entry: SampleEntry) -> Input:
    source = entry.provenance
    return Input(source.file or f"Enrolled {source.date[:10]}", gallery.read(entry.id))


def _writer_of(suspect: Suspect, writers: Sequence[WriterEntry]) -> WriterEntry | None:
    """After a merge or an import the id is another, but one writer still has all their samples."""
    digests = {item.enrolled for item in suspect.known if item.enrolled}
    heirs = (w for w in writers if digests and digests <= {entry.digest for entry in w.samples})
    return next((w for w in writers if w.id == suspect.writer_id), None) or next(heirs, None)


@dataclass(frozen=True, eq=False)
class Finding:
    """One questioned item against one suspect."""

    comparison: Comparison | None
    known: tuple[int, ...] = ()  # the positions of the suspect's samples that went into it
    problem: str = ""  # why there is no comparison


def weigh(engine: Engine, case: Case, listener: Listener = ignore) -> list[list[Finding]]:
    """A row for each questioned item, with a finding for each suspect.

    An item is compared with the known samples of its own medium. One that cannot be used is left
    out with a caution, and the rest go on.
    """
    comparer = Comparer(engine)
    inputs = {item: replace(item.input, name=item.label) for item in case.items}
    enrolled = any(item.enrolled for item in inputs)
    writers = engine.snapshot().writers if enrolled else ()
    entries = {entry.digest: entry for writer in writers for entry in writer.samples}
    problems: dict[Item, str] = {}
    for done, (item, each) in enumerate(inputs.items()):
        listener(Progress("Reading the writing", done, len(inputs)))
        if item.missing:
            continue
        entry = entries.get(digest_of(each.sample)) if item.enrolled else None
        if entry and (stored := engine.stored(entry)).windows:
            comparer.readings[each] = stored
        try:
            comparer.read(each)
        except SampleError as error:
            problems[item] = str(error)

    def finding(item: Item, suspect: Suspect) -> Finding:
        medium = medium_of(item.input.sample)
        present = [each for each in suspect.known if not each.missing]
        alike = [each for each in present if medium_of(each.input.sample) == medium]
        usable = [each for each in alike if each not in problems]
        remarks = [f"Left out: {problems[each]}" for each in alike if each in problems]
        if gone := [each.label for each in suspect.known if each.missing]:
            remarks.append(f"Left out, since the gallery no longer has them: {listed(gone)}.")
        if item in problems or not usable:
            why = TWO_MEDIA if present and not alike else " ".join(remarks)
            why = why if suspect.name else SUSPECT_GONE
            return Finding(None, problem=problems.get(item) or why or "There is no known writing.")
        try:
            found = comparer.compare(inputs[item], [inputs[each] for each in usable])
        except SampleError as error:
            return Finding(None, problem=str(error))
        found = replace(found, cautions=(*found.cautions, *remarks))
        return Finding(found, tuple(map(suspect.known.index, usable)))

    table = []
    for item in case.questioned:
        table.append(row := list[Finding]())
        for suspect in case.suspects:
            done = (len(table) - 1) * len(case.suspects) + len(row)
            listener(Progress("Comparing", done, len(case.questioned) * len(case.suspects)))
            row.append(finding(item, suspect))
    return table
