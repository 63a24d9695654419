"""Adapts a calibrated model to someone's own writers, and keeps the result only if it is better.

A few dozen writers cannot fit a calibration, but they can say how far its ratios and thresholds
are off for their script and device. That is four numbers.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.errors import ModelError, SampleError
from core.identity.calibration import answer_odds
from core.identity.embedding import Embedder, Reading, merged
from core.identity.identifier import Identifier
from core.identity.projection import Floats
from core.identity.scoring import Backend, Scorer, adaptation_group
from core.models.architectures import runner_type
from core.models.files import Model
from core.options import DEFAULT_FALSE_NAMING_RATE, Options
from core.progress import Listener, Progress
from core.training.corpus import Item, spread
from core.training.holdout import for_enrolment, some_writers
from core.windows import RunnerName

FEWEST_WRITERS = 6  # each half then has a writer to enrol, a rival and a stranger
MOST_WRITERS, ENROLLED, QUERIES = 60, 4, 6  # the last two for each writer
GALLERIES = 12  # for each half of the writers
PRIOR_WRITERS = 8  # with this many, the writers at hand count as much as the model's calibration
TURNED_AWAY = 0.019  # share of enrolled writers that adapting aims at
# What each outcome is worth. A wrong name is the worst result, and a wrong refusal the next.
WORTH = {
    "named": 1,
    "strangers_told": 1,
    "turned_away": -5,
    "misnamed": -10,
    "strangers_named": -10,
}
UNCHANGED = np.array([1, 0, 0, 0], np.float32)

Person = tuple[Reading, list[Reading]]  # the enrolment, and queries
Rates = dict[str, float]  # in percent, keyed as WORTH


@dataclass(frozen=True, eq=False)
class Adaptation:
    model: Model  # the adapted one if it is better, else the one from before
    writers: int
    before: Rates  # on writers who were left out of the fit
    after: Rates

    @property
    def better(self) -> bool:
        return sum(WORTH[name] * (self.after[name] - self.before[name]) for name in WORTH) > 0

    @property
    def conclusion(self) -> str:
        found = f"On {self.writers} writers, each left out of the fit in turn, adapting"
        if self.better:
            return f"{found} is better, so it is kept."
        return f"{found} is no better, so the model stays as it was."


def adapted(
    model: Model,
    items: Sequence[Item],
    *,
    before: Model | None = None,
    device: str = "auto",
    listener: Listener,
) -> Adaptation:
    """`items` are of one medium, and new to the encoder. `before` is the parent, if any."""
    medium, before = items[0].medium, before or model
    models, old_people = _read(before, items, device, listener)
    old, name = Backend.of(models, medium), runner_type(model.architecture).name
    people = old_people if before is model else _read(model, items, device, listener)[1]
    kept = {key: array for key, array in model.calibration.items() if "/adapted " not in key}
    new = Backend.of(models | {name: (model := replace(model, calibration=kept))}, medium)
    outcomes: list[list[tuple[str, bool]]] = [[], []]
    for half in (0, 1):
        listener(Progress("Checking on writers left out", half, 2))
        fusion = new.fusion.adapted(_terms(new, people[1 - half :: 2]))
        outcomes[0] += _outcomes(old, old_people[half::2])
        outcomes[1] += _outcomes(replace(new, fusion=fusion), people[half::2])
    group = adaptation_group(medium, new.calibrations)
    model = model.with_part(group, {"terms": _terms(new, people)})
    found = Adaptation(model, len(people), *map(_rates, outcomes))
    return found if found.better else replace(found, model=before)


def _read(
    model: Model, items: Sequence[Item], device: str, listener: Listener
) -> tuple[dict[RunnerName, Model], list[Person]]:
    """Each writer is enrolled from their first sessions or pages, and queried from the rest."""
    medium, people, found = items[0].medium, some_writers(items, MOST_WRITERS), []
    embedder = Embedder([model], device)
    models = embedder.models(medium, Options.runners)

    def readings(chosen: Sequence[Item]) -> Iterator[Reading]:
        for item in chosen:
            with suppress(SampleError):
                reading = embedder.read(item.load(), list(models))
                if reading.windows and not reading.fault:
                    yield reading

    for done, theirs in enumerate(people):
        listener(Progress("Reading the writers", done, len(people)))
        _, early, later = for_enrolment(theirs, ENROLLED)
        if (enrolment := list(readings(early))) and (
            asked := list(readings(spread(later, QUERIES)))
        ):
            found.append((merged(enrolment), asked))
    if len(found) < FEWEST_WRITERS:
        raise ModelError(
            f"Adapting needs {FEWEST_WRITERS} writers or more with two {medium} samples each, "
            f"whom the model was not trained on. There are {len(found)}."
        )
    return models, found


def _queries(backend: Backend, people: Sequence[Person]) -> Iterator[tuple[Scorer, str, Reading]]:
    """Every query with its writer, against galleries of from one of the people to most of them."""
    random = np.random.default_rng(0)
    for share in np.linspace(0.2, 0.8, GALLERIES):
        chosen = random.permutation(len(people))[: max(round(share * len(people)), 1)]
        scorer = backend.fit({str(number): people[number][0] for number in chosen})
        yield from (
            (scorer, str(n), query) for n, (_, asked) in enumerate(people) for query in asked
        )


def _outcomes(backend: Backend, people: Sequence[Person]) -> Iterator[tuple[str, bool]]:
    for scorer, writer, query in _queries(backend, people):
        verdict = Identifier(scorer, DEFAULT_FALSE_NAMING_RATE).verdict(query, one_hand=True)
        yield from verdict.outcomes(writer, enrolled=writer in scorer.writers).items()


def _rates(outcomes: Sequence[tuple[str, bool]]) -> Rates:
    return {n: 100 * float(np.mean([so for name, so in outcomes if name == n])) for n in WORTH}


def _terms(backend: Backend, people: Sequence[Person]) -> Floats:
    """For `Fusion.adapted`: logistic regression, then the quantiles that wrong answers reach."""
    ratios, needed, columns = [], [], []
    for scorer, writer, query in _queries(backend, people):
        found = scorer.assess(query.windows)
        ratios.append(found.ratios)
        needed.append(backend.needed(found, DEFAULT_FALSE_NAMING_RATE)[0])
        columns.append(scorer.writers.index(writer) + 1 if writer in scorer.writers else 0)
    truth, trust = np.array(columns), len(people) / (len(people) + PRIOR_WRITERS)
    sizes = np.array([each.shape[1] for each in ratios])
    table = np.concatenate(
        [np.pad(r, ((0, 0), (0, sizes.max() - r.size)), constant_values=-1e3) for r in ratios]
    )

    def loss(terms: NDArray[np.float64]) -> float:
        logits = np.pad(terms[0] * table + terms[1] - np.log(sizes)[:, None], ((0, 0), (1, 0)))
        losses = -log_softmax(logits, axis=1)[np.arange(len(truth)), truth]
        return float(losses[truth > 0].mean() + losses[truth == 0].mean())

    # Writers who are told apart without one error would drive the factor up without end.
    best = minimize(loss, UNCHANGED[:2], bounds=((0.3, 2), (-6, 6))).x
    factor, offset = UNCHANGED[:2] + trust * (best - UNCHANGED[:2])
    excess = np.concatenate([answer_odds(factor * each + offset) for each in ratios]) - needed
    # So few writers show a thin tail, so the thresholds aim at a fraction of the usual rates.
    naming = np.quantile(excess[truth == 0, 0], 1 - DEFAULT_FALSE_NAMING_RATE / 4)
    refusing = np.quantile(excess[truth > 0, 1], 1 - TURNED_AWAY)
    # A few writers may hold no two who write alike, so naming is eased only in part.
    names = np.mean([answer_odds(r)[0, 0] > n[0] for r, n in zip(ratios, needed, strict=True)])
    as_many = np.quantile(excess[:, 0], 1 - names)
    naming = max(naming, as_many + trust**2 * (naming - as_many))
    return np.array([factor, offset, naming, trust * refusing], np.float32)
