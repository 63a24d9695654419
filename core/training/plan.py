"""What a training run will use, settled and checked before any time is spent on it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from core.errors import ModelError, SampleError
from core.ink.ink import Ink
from core.ink.passages import passages
from core.models.architectures import runner_type
from core.models.files import Model
from core.progress import Listener, ignore
from core.sample import Medium, Sample
from core.scan.lines import count_lines
from core.training.calibration.caution import ENOUGH_ASIDE, lacking
from core.training.calibration.fit import FEWEST_ASIDE
from core.training.corpus import Item, by_writer, digests_of
from core.training.holdout import hold_out, set_aside, shuffled
from core.training.recipes import FINE_TUNING, RECIPES, Recipe
from core.training.settings import changed
from core.wording import counted

SHAPE = ("width", "dimensions")  # the settings on which a network's weights depend
NEEDS = (
    f"Training needs 2, and calibration {FEWEST_ASIDE} more from one source, "
    "each with two samples or several lines."
)


@dataclass(frozen=True, eq=False)
class Plan:
    recipe: Recipe
    parent: Model | None  # the model to start from
    trained: list[Item]
    held_out: list[Item]  # further writing by the trained writers
    aside: list[Item]  # of other writers, for calibration
    digests: Mapping[Item, str]
    faults: list[str]  # files that cannot be read
    notes: list[str]


def recipe_for(name: str, changes: Mapping[str, str], parent: Model | None = None) -> Recipe:
    recipe = RECIPES[name]
    if parent is None:
        return changed(recipe, changes)
    if parent.architecture != recipe.architecture:
        raise ModelError(f"The recipe {name} cannot start from a model of {parent.architecture}.")
    if fixed := set(SHAPE) & set(changes):
        raise ModelError(f"The {min(fixed)} is set by the model that training starts from.")
    shape = {key: value for key, value in parent.settings.items() if key in SHAPE}
    return changed(replace(recipe, **shape, **FINE_TUNING.get(name, {})), changes)


def plan_for(
    recipe: Recipe, items: Sequence[Item], parent: Model | None = None, listener: Listener = ignore
) -> Plan:
    media = runner_type(recipe.architecture).media
    digests, faults = digests_of([item for item in items if item.medium in media], listener)
    usable, notes = list(digests), []
    if not usable:
        cause = faults[0] if faults else f"This recipe reads only {media[0]} samples."
        raise ModelError(f"The corpus holds nothing to train on. {cause}")
    if others := len(items) - len(usable) - len(faults):
        notes.append(
            f"Left out, as this recipe reads only {media[0]}s: {counted(others, 'sample')}."
        )
    people = by_writer(usable)
    if shared := sum(len({item.corpus for item in theirs}) > 1 for theirs in people.values()):
        notes.append(
            f"Found in several corpora, and taken as one person: {counted(shared, 'name')}."
        )
    rest, aside = usable, []
    if recipe.aside:
        chosen = set_aside(usable, share=recipe.aside, sources=recipe.aside_sources)[1]
        names = {item.writer for item in chosen}
        found = {m: _calibrators(usable, m, names) for m in {item.medium for item in usable}}
        if not any(found.values()):
            raise ModelError(f"The corpus has {counted(len(people), 'writer')}. {NEEDS}")
        notes += [f"Too few writers to calibrate for {m} samples." for m in found if not found[m]]
        names = names.union(*found.values())
        rest, aside = ([i for i in usable if (i.writer in names) == k] for k in (False, True))
        notes += [
            f"With fewer than {ENOUGH_ASIDE} writers set aside, the model will rank writers but "
            f"be slow to name one from {medium} samples. A larger corpus or aside helps."
            for medium in sorted(found)
            if found[medium] and lacking(aside, medium)
        ]
    elif recipe.optimiser == "muon":
        raise ModelError("This recipe's model is of no use uncalibrated, so aside must be above 0.")
    else:
        notes.append("With nobody set aside, the model will serve only the closed protocol.")
    if len(by_writer(rest)) < 2:
        left = counted(len(by_writer(rest)), "writer")
        raise ModelError(f"The corpus leaves {left} of {len(people)} to train on. {NEEDS}")
    trained, held_out = hold_out(rest, share=recipe.held_out)
    return Plan(recipe, parent, trained, held_out, aside, digests, faults, notes)


def _calibrators(items: Sequence[Item], medium: Medium, aside: set[str]) -> list[str]:
    """The fewest writers that calibration needs, from `aside` if they are there; else nobody."""
    people = by_writer(item for item in items if item.medium == medium)
    sources: dict[str, list[str]] = {}
    for name in sorted(people, key=lambda name: (name not in aside, shuffled(name))):
        first, *others = people[name]
        if others or _lines(first.load()) > 1:
            sources.setdefault(first.source, []).append(name)
            if len(sources[first.source]) == FEWEST_ASIDE:
                return sources[first.source]
    return []


def _lines(sample: Sample) -> int:
    with suppress(SampleError):
        return len(passages(sample)) if isinstance(sample, Ink) else count_lines(sample)
    return 0
