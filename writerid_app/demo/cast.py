"""Who is in the demonstration and what they write. Runs in either process."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from core.engine import Engine
from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.progress import Listener, Progress, ignore

ENROLLED = {"Synthetic 1": 0, "Synthetic 2": 1, "Synthetic 3": 2, "Synthetic 4": 3}
STRANGER = 9
ENROLMENT_LINES = 5
LINES_A_TURN = 2


@dataclass(frozen=True)
class Turn:
    writer: str | None  # None for the stranger
    ink: Ink


def enrol_cast(engine: Engine, *, listener: Listener = ignore) -> None:
    for done, (name, number) in enumerate(ENROLLED.items()):
        listener(Progress("Enrolling the synthetic writers", done, len(ENROLLED)))
        hand = synthetic_writer(number)
        lines = [
            (hand.write(text), Provenance(prompt=text, device="synthetic"))
            for text in SENTENCES[:ENROLMENT_LINES]
        ]
        engine.enrol(name, lines)


def turns() -> Iterator[Turn]:
    """Endless, in words that nobody was enrolled with. The stranger comes third in each round."""
    order: list[tuple[str | None, int]] = list(ENROLLED.items())
    order.insert(2, (None, STRANGER))
    texts = SENTENCES[ENROLMENT_LINES:]
    for turn in count():
        name, number = order[turn % len(order)]
        lines = [texts[(LINES_A_TURN * turn + line) % len(texts)] for line in range(LINES_A_TURN)]
        yield Turn(name, synthetic_writer(number).write("\n".join(lines), seed=turn))
