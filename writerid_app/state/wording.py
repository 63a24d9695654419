"""A verdict in the words of the window."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.gallery.entries import WriterEntry
from core.identity.verdict import Verdict
from core.sample import Sample, medium_of
from core.wording import counted

SEE_PARTS = "See Tools ▸ Who wrote which part."


@dataclass(frozen=True)
class Announcement:
    headline: str
    detail: str
    tone: Literal["accent", "stranger", "muted"] = "muted"  # a colour of the theme


def announce(verdict: Verdict, *, growing: bool) -> Announcement:
    """`growing` says whether more can be written, as on the canvas and not in a file."""
    if verdict.several_hands:
        detail = verdict.reason or "More than one person wrote this, so nobody is named."
        return Announcement("Several writers", f"{detail} {SEE_PARTS}", "stranger")
    if verdict.writer is not None:
        detail = f"Identified from about {counted(max(round(verdict.words), 1), 'word')}."
        return Announcement(verdict.writer, detail, "accent")
    if verdict.words and not verdict.candidates:  # nobody to compare with: more will not help
        return Announcement("Cannot tell", verdict.reason)
    if verdict.decision == "unknown":
        detail = verdict.reason or "This hand matches nobody in the gallery."
        return Announcement("Not enrolled", detail, "stranger")
    return Announcement("Keep writing" if growing else "Cannot tell", verdict.reason)


def announce_nothing(*, enrolled: int, problem: str, waiting: bool) -> Announcement:
    if problem:
        return Announcement("Cannot read this", problem, "stranger")
    if not enrolled:
        return Announcement("Nobody enrolled yet", "Enrol a writer or two, then write here.")
    if waiting:
        return Announcement("Reading…", "")
    return Announcement("Who is writing?", "Write a few words, or drop in a file.")


def stranger_among(writers: Sequence[WriterEntry], sample: Sample | None) -> str:
    """Who wrote `sample` if no candidate did. They may have enrolled in the other medium."""
    medium = "ink" if sample is None else medium_of(sample)
    if all(any(entry.medium == medium for entry in writer.samples) for writer in writers):
        return "Somebody not enrolled"
    return f"Somebody not enrolled by {'pen' if medium == 'ink' else 'scan'}"
