"""What the enrolment dialog asks of the engine's process."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from core.engine import Engine
from core.errors import SampleError, WriterIdError
from core.identity.findings import EnrolmentCheck
from core.progress import Listener, Progress
from core.sample import Medium, Sample


def enrolled_words(engine: Engine, name: str) -> dict[Medium, float]:
    """About how much of `name`'s writing the gallery holds. A damaged sample counts for none."""
    writer, words = engine.gallery.find(name), defaultdict[Medium, float](float)
    for entry in writer.samples if writer else ():
        with suppress(WriterIdError):
            words[entry.medium] += engine.measure([engine.sample(entry.id)])
    return words


def appraise(engine: Engine, sample: Sample) -> tuple[float, str]:
    """About how many words the sample holds, or else why it cannot be enrolled."""
    try:
        reading = engine.read(sample)
    except SampleError as error:
        return 0.0, str(error)
    return (0.0, reading.fault) if reading.fault else (reading.words, "")


def check_usable(
    engine: Engine, name: str, samples: Sequence[Sample], *, listener: Listener
) -> tuple[list[str], EnrolmentCheck | None]:
    """Each sample's problem, and the check on those that have none."""
    problems: list[str] = []
    for sample in samples:
        listener(Progress("Reading the writing", len(problems), len(samples)))
        problems.append(appraise(engine, sample)[1])
    usable = [sample for sample, problem in zip(samples, problems, strict=True) if not problem]
    return problems, engine.check_enrolment(name, usable, listener) if usable else None
