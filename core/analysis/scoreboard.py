"""Scores the user's own attempts, and gives the error rates that any threshold would have had."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from math import log

import numpy as np
from numpy.typing import NDArray

from core.engine import Engine
from core.errors import GalleryError
from core.gallery.attempts import Attempt, store_attempt
from core.gallery.digest import digest_of
from core.identity.calibration import log_odds, probabilities
from core.identity.verdict import Verdict
from core.sample import Sample, medium_of

SUREST = 6.0  # log10 odds beyond which scores count alike: calibration has no trials out there
ENROLLED = "This writing is enrolled, so it is no test and does not count on the scoreboard."


def record_attempt(
    engine: Engine, sample: Sample, writer: str, *, claimed: str = "", input_kind: str = ""
) -> Attempt:
    """Stores how the verdict on `sample` fared, given who wrote it. A visitor's name is empty.

    An enrolled writer gives an impostor score too: the best that they reach with their own
    enrolment left out, which is what they would have got as a stranger.
    """
    digest, medium = digest_of(sample), medium_of(sample)
    if any(entry.digest == digest for each in engine.snapshot().writers for entry in each.samples):
        raise GalleryError(ENROLLED)
    identifier, reading = engine.identifier(medium, input_kind=input_kind), engine.read(sample)
    verdict = identifier.verdict(reading)
    scores = _scores(identifier.writers, verdict)
    if claimed:
        genuine, impostor = (
            (scores.get(writer), None) if claimed == writer else (None, scores.get(claimed))
        )
    else:
        genuine = scores.get(writer)
        others = identifier.without(writer)
        impostor = max(_scores(others.writers, others.verdict(reading)).values(), default=None)
    attempt = Attempt(
        date=datetime.now().astimezone().isoformat(timespec="milliseconds"),
        writer=writer,
        candidate=verdict.candidates[0].writer if verdict.candidates else "",
        claimed=claimed,
        decision=verdict.decision,
        genuine=genuine,
        impostor=impostor,
        words=round(verdict.words, 1),
        written_with=input_kind or medium,
        false_naming_rate=identifier.false_naming_rate,
    )
    store_attempt(engine.gallery, digest, attempt)
    return attempt


def _scores(writers: Sequence[str], verdict: Verdict) -> dict[str, float]:
    """Each writer's log10 odds, which are those of their probability in the verdict."""
    if verdict.ratios is None:
        return {}
    odds = log_odds(probabilities(verdict.ratios)[:-1]) / log(10)
    return dict(zip(writers, odds.round(3).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Scores:
    """Genuine and impostor scores, held within SUREST. One at a threshold is accepted."""

    genuine: NDArray[np.float64]
    impostor: NDArray[np.float64]

    @classmethod
    def of(cls, attempts: Sequence[Attempt]) -> "Scores":
        def known(scores: list[float | None]) -> NDArray[np.float64]:
            return np.clip([score for score in scores if score is not None], -SUREST, SUREST)

        return cls(known([a.genuine for a in attempts]), known([a.impostor for a in attempts]))

    def errors(self, threshold: float) -> tuple[int, int]:
        """How many false rejections and how many false acceptances it gives."""
        return int((self.genuine < threshold).sum()), int((self.impostor >= threshold).sum())

    def balance(self, thresholds: NDArray[np.float64]) -> float:
        """The threshold at which the worse of the two rates is least; of several, the middle."""
        counts = np.maximum([len(self.genuine), len(self.impostor)], 1)
        worse = (np.array([self.errors(each) for each in thresholds]) / counts).max(axis=1)
        best = thresholds[worse == worse.min()]
        return float(best[len(best) // 2])


def attempt_table(attempts: Sequence[Attempt]) -> tuple[list[str], list[list[object]]]:
    """The header and the rows."""
    header = [*(field.name for field in fields(Attempt)), "outcome"]
    return header, [[getattr(attempt, name) for name in header] for attempt in attempts]
