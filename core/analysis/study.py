"""A study is a gallery of its own, filled without running any model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import GalleryError, WriterIdError
from core.formats.registry import as_text
from core.gallery.change import Added
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name, normal_form
from core.sample import Sample

MOST_PROMPT_BYTES = 1_000_000
LONGEST_PROMPT = 300  # characters; more leaves no room to write beneath it


def read_prompts(path: Path) -> tuple[str, ...]:
    """One prompt a line. Blank lines are skipped."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_PROMPT_BYTES:
            raise WriterIdError(f"{path} is not a text file of at most 1 MB.")
        text = as_text(path.read_bytes())
    except OSError as error:
        raise WriterIdError(f"{path} cannot be read: {error.strerror}.") from None
    if "\0" in text or "\ufffd" in text or text.startswith("{\\rtf"):
        raise WriterIdError(f"{path.name} is not plain text in UTF-8. Save it as that.")
    prompts = tuple(filter(None, map(str.strip, text.splitlines())))
    if not prompts:
        raise WriterIdError(f"{path.name} holds no prompts. Put one on each line.")
    if max(map(len, prompts)) > LONGEST_PROMPT:
        raise WriterIdError(f"A prompt can be at most {LONGEST_PROMPT} characters long.")
    return prompts


@dataclass(frozen=True)
class Sitting:
    """One participant in one session."""

    study: Gallery
    participant: str
    session: str

    @classmethod
    def begin(cls, folder: Path, participant: str, session: str) -> "Sitting":
        """A code or label that differs from an earlier one only in case is that one."""
        if not normal_form(participant) or not normal_form(session):
            raise GalleryError("A participant code and a session are both needed.")
        study = Gallery(folder)
        writers = study.snapshot().writers
        participant = _as_before(clean_name(participant), [writer.name for writer in writers])
        return cls(study, participant, _as_before(clean_name(session), sessions_of(study)))

    def prompts_done(self) -> list[str]:
        """Of each sample that this sitting holds so far."""
        writer = self.study.find(self.participant)
        sources = [sample.provenance for sample in writer.samples] if writer else []
        return [source.prompt for source in sources if source.session == self.session]

    def save(self, samples: Sequence[tuple[Sample, Provenance]]) -> Added:
        labelled = [(sample, replace(source, session=self.session)) for sample, source in samples]
        return self.study.add(self.participant, labelled)


def sessions_of(gallery: Gallery) -> list[str]:
    """The earliest first."""
    sources = [s.provenance for writer in gallery.snapshot().writers for s in writer.samples]
    sessions = (source.session for source in sorted(sources, key=lambda source: source.date))
    return list(filter(None, dict.fromkeys(sessions)))


def _as_before(text: str, earlier: Sequence[str]) -> str:
    alike = [each for each in earlier if each.casefold() == text.casefold()]
    return text if text in alike or not alike else alike[0]
