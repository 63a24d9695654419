"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str  # in words for the user, such as "Reading the gallery's writing"
    done: int
    total: int
    loss: float | None = None  # while something is being fitted


# A listener stops the work by raising CancelledError.
Listener = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The listener for callers that show nothing."""
