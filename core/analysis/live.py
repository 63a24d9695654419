"""Verdicts on ink that is still being written, at a cost that does not grow with the line.

A full reading measures the last passage anew and moves all its windows, so none can be used again.
Between two of them, the last one is extended by a single RHS that ends at the pen. That only ever
moves the figures: an answer other than the last full reading's is not given, but read in full.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from core.engine import Engine
from core.identity.embedding import Reading
from core.identity.identifier import Identifier
from core.identity.scoring import Backend
from core.identity.verdict import Verdict
from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_WORD, normalise
from core.ink.passages import passages
from core.progress import Listener, ignore
from core.sample import Sample
from core.windows import Windows

# Less is too little for an answer and for a whole RHS, and each shorter length is compiled anew.
FIRST_WORDS = 0.75


@dataclass(frozen=True, eq=False)
class _FullReading:
    ink: Ink
    reading: Reading  # by the runners that had a say
    verdict: Verdict
    backend: Backend  # stands for the models

    @cached_property
    def last_passage(self) -> int:
        return int(passages(self.ink)[-1].start)

    def begins(self, ink: Ink) -> bool:
        return np.array_equal(ink.xy[: len(self.ink)], self.ink.xy)

    def can_extend_to(self, ink: Ink) -> bool:
        """Whether this was upright writing and nothing else, and one RHS holds what is new."""
        if "bilstm" not in self.reading.windows or self.reading.layout.notes:
            return False
        first, last = self.reading.windows["bilstm"].spans[-1]
        return bool(0 < len(ink) - len(self.ink) <= last - first)


_LAST: WeakKeyDictionary[Engine, _FullReading] = WeakKeyDictionary()


def live_verdict(
    engine: Engine,
    sample: Sample,
    listener: Listener = ignore,
    *,
    input_kind: str = "",
    in_full: bool = False,
) -> Verdict:
    """As `Engine.identify`, but unless `in_full`, a little new ink gets estimated figures."""
    if isinstance(sample, Ink) and not in_full:
        identifier = engine.identifier("ink", listener, input_kind=input_kind)
        if verdict := _estimate(engine, identifier, sample):
            return verdict
    verdict = engine.identify(sample, listener, input_kind=input_kind)
    go_on_from(engine, sample, verdict)
    return verdict


def go_on_from(engine: Engine, sample: Sample, verdict: Verdict) -> None:
    """Has `live_verdict` build on the verdict that the engine has just given."""
    if isinstance(sample, Ink):
        reading = engine.reading_of(sample, verdict.opinions)
        _LAST[engine] = _FullReading(sample, reading, verdict, engine.backend("ink"))


def _estimate(engine: Engine, identifier: Identifier, ink: Ink) -> Verdict | None:
    last = _LAST.get(engine)
    if not (last and last.begins(ink) and last.backend is identifier.scorer.backend):
        if (words := len(normalise(ink)) / STEPS_PER_WORD) < FIRST_WORDS:
            return replace(identifier.verdict(Reading("ink", {})), words=words)
    elif last.can_extend_to(ink):
        reading = _extended(engine, last, ink)
        verdict = identifier.verdict(reading, one_hand=not last.verdict.several_hands)
        if _answer(verdict) == _answer(last.verdict):
            return verdict
    return None


def _extended(engine: Engine, last: _FullReading, ink: Ink) -> Reading:
    """The new RHS counts for the new points' share of the passage."""
    passage, earlier = ink[last.last_passage :], last.reading.windows["bilstm"]
    end = engine.runner("bilstm").embed_at(passage, earlier, np.ones(1))
    share = np.float32(ink.down[len(last.ink) :].sum() / passage.point_count)
    end = replace(end, words=share * end.words, spans=end.spans + last.last_passage)
    windows = {**last.reading.windows, "bilstm": Windows.join([earlier, end])}
    return replace(last.reading, windows=windows)


def _answer(verdict: Verdict) -> Hashable:
    return verdict.decision, verdict.writer, verdict.reason
