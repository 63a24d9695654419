"""What the verdict pane announces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.gallery.entries import WriterEntry
from core.identity.verdict import Verdict
from core.sample import Sample, medium_of

SEE_PARTS = "See Tools ▸ Who wrote which part."
Tone = Literal["accent", "stranger", "muted"]  # a colour of the theme
TONES: dict[str, Tone] = {"identified": "accent", "unknown": "stranger", "undecided": "muted"}


@dataclass(frozen=True)
class Announcement:
    headline: str
    detail: str
    tone: Tone = "muted"


def announce(verdict: Verdict, *, growing: bool) -> Announcement:
    """`growing` says whether more can be written, as on the canvas and not in a file."""
    if verdict.several_hands:
        return Announcement(verdict.headline, f"{verdict.detail} {SEE_PARTS}", "stranger")
    if growing and verdict.more_will_help:
        return Announcement("Keep writing", verdict.detail)
    tone = TONES[verdict.decision] if verdict.candidates else "muted"
    return Announcement(verdict.headline, verdict.detail, tone)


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
