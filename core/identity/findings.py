"""Answers to the questions that the window asks about a gallery."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.identity.verdict import Candidate, Verdict
from core.sample import Sample
from core.windows import Windows

ENOUGH_WORDS = 20.0  # what an enrolment asks for


@dataclass(frozen=True)
class EnrolmentCheck:
    """How an enrolment would turn out. Nothing is stored until `Engine.enrol`."""

    words: float  # in the new samples and in what the writer has already
    losses: tuple[float, ...]  # of the head, through its fine-tuning
    held_out: tuple[Verdict, ...]  # for each sample, from a head fitted without it
    resembles: Candidate | None  # somebody else whom this writing is identified as
    faults: tuple[str, ...]  # for each sample, why it is not handwriting; "" if it is
    warnings: tuple[str, ...]  # all of the above that needs saying, as sentences


@dataclass(frozen=True, eq=False)
class Match:
    """A stretch of enrolled writing that resembles a window of the query."""

    sample_id: str
    sample: Sample
    window: Windows  # one row
    similarity: float  # cosine


@dataclass(frozen=True, eq=False)
class GalleryMap:
    """Writers on a plane on which near means alike."""

    writers: tuple[str, ...]
    places: NDArray[np.float64]  # (writers, 2)
    query: NDArray[np.float64] | None  # (2,)
