"""What the verdict pane announces."""

from dataclasses import dataclass
from typing import Literal

from core.gallery.entries import Snapshot
from core.identity.verdict import Verdict
from core.sample import Medium

SEE_PARTS = "See Tools ▸ Who wrote which part."
Tone = Literal["accent", "stranger", "muted"]  # a colour of the theme
TONES: dict[str, Tone] = {"identified": "accent", "unknown": "stranger", "undecided": "muted"}


@dataclass(frozen=True)
class Announcement:
    headline: str
    detail: str
    tone: Tone = "muted"


NEWCOMER = Announcement(
    "Someone new?", "The writing after the pause is unlike what came before it.", "stranger"
)


def announce(verdict: Verdict, *, growing: bool) -> Announcement:
    """`growing` says whether more can be written, as on the canvas and not in a file."""
    if verdict.several_hands:
        return Announcement(verdict.headline, f"{verdict.detail} {SEE_PARTS}", "stranger")
    if growing and verdict.more_will_help:
        return Announcement("Keep writing", verdict.detail)
    tone = TONES[verdict.decision] if verdict.candidates else "muted"
    return Announcement(verdict.headline, verdict.detail, tone)


def announce_claim(verdict: Verdict, claimed: str, *, growing: bool) -> Announcement:
    """The same verdict as the answer to one claim, which stands only if it is the name given."""
    if verdict.writer == claimed:
        return Announcement(f"Accepted as {claimed}", verdict.detail, "accent")
    if verdict.writer is not None:
        detail = f"This looks like the writing of {verdict.writer}."
        return Announcement(f"Not {claimed}", detail, "stranger")
    if verdict.decision == "unknown" and verdict.candidates:
        return Announcement(f"Not {claimed}", verdict.detail, "stranger")
    return announce(verdict, growing=growing)


def announce_nothing(*, enrolled: int, problem: str, waiting: bool, claimed: str) -> Announcement:
    if problem:
        return Announcement("Cannot read this", problem, "stranger")
    if not enrolled:
        return Announcement("Nobody enrolled yet", "Enrol a writer or two, then write here.")
    if waiting:
        return Announcement("Reading…", "")
    if claimed:
        return Announcement(f"Are you {claimed}?", "Write a few words to prove it.")
    return Announcement("Who is writing?", "Write a few words, or drop in a file.")


def stranger_among(gallery: Snapshot, medium: Medium, input_kind: str) -> str:
    """Who wrote something if no candidate did. They may have enrolled in another way."""
    others = gallery.with_other_input(input_kind)
    if not others and all(any(e.medium == medium for e in w.samples) for w in gallery.writers):
        return "Somebody not enrolled"
    return f"Somebody not enrolled by {input_kind or ('pen' if medium == 'ink' else 'scan')}"
