"""What a training run will use, settled and checked before any time is spent on it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from core.errors import ModelError, SampleError
from core.identity.calibration import is_calibrated
from core.ink.ink import Ink
from core.ink.passages import passages
from core.models.architectures import runner_type
from core.models.files import Model
from core.models.page_reader import count_lines
from core.progress import Listener, ignore
from core.sample import Medium, Sample
from core.training.calibration.adaptation import FEWEST_WRITERS
from core.training.calibration.fit import ENOUGH_ASIDE, FEWEST_ASIDE, lacking
from core.training.corpus import Item, by_writer, commoner_medium, digests_of
from core.training.holdout import hold_out, set_aside, shuffled, some_writers
from core.training.recipes import FINE_TUNING, READERS, RECIPES, Recipe
from core.training.settings import changed
from core.wording import counted

SHAPE = ("width", "dimensions")  # the settings on which a network's weights depend
AFRESH_WRITERS = 60  # set aside; a calibration on fewer is worse than the parent's, adapted
STEPS_PER_WRITER = 15  # when adapting; more would learn the few writers by heart
ADAPTING = f"Training needs 2, and checking the result {FEWEST_WRITERS} more."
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
    adapting: bool = False  # too few writers for a new calibration, so the parent's is adapted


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
    recipe: Recipe,
    items: Sequence[Item],
    parent: Model | None = None,
    listener: Listener = ignore,
    *,
    fixed: Collection[str] = (),
) -> Plan:
    """`fixed` names the settings that the user chose."""
    media = (READERS.get(recipe.architecture) or runner_type(recipe.architecture)).media
    digests, faults = digests_of([item for item in items if item.medium in media], listener)
    usable, notes = list(digests), []
    if not usable:
        cause = faults[0] if faults else f"This recipe reads only {media[0]} samples."
        raise ModelError(f"The corpus holds nothing to train on. {cause}")
    if others := len(items) - len(usable) - len(faults):
        notes.append(
            f"Left out, as this recipe reads only {media[0]}s: {counted(others, 'sample')}."
        )
    if recipe.architecture in READERS:
        return Plan(recipe, parent, usable, [], [], digests, faults, notes)
    people = by_writer(usable)
    if shared := sum(len({item.corpus for item in theirs}) > 1 for theirs in people.values()):
        notes.append(
            f"Found in several corpora, and taken as one person: {counted(shared, 'name')}."
        )
    rest, aside = usable, []
    medium = commoner_medium(usable)
    adapting = parent is not None and is_calibrated(parent, medium)
    adapting &= recipe.optimiser == "muon" and 0 < recipe.aside * len(people) < AFRESH_WRITERS
    if adapting:
        share = recipe.aside if "aside" in fixed else 0.5
        unseen = some_writers(usable, max(round(share * len(people)), FEWEST_WRITERS))
        names = {theirs[0].writer for theirs in unseen}
        rest = [item for item in usable if item.writer not in names]
        aside = [item for item in usable if item.writer in names and item.medium == medium]
        steps = min(recipe.steps, STEPS_PER_WRITER * len(by_writer(rest)))
        recipe = replace(recipe, aside=share, steps=recipe.steps if "steps" in fixed else steps)
    elif recipe.aside:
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
            f"be slow to name one from {each} samples. A larger corpus or aside helps."
            for each in sorted(found)
            if found[each] and lacking(aside, each)
        ]
    elif recipe.optimiser == "muon":
        raise ModelError("This recipe's model is of no use uncalibrated, so aside must be above 0.")
    else:
        notes.append("With nobody set aside, the model will serve only the closed protocol.")
    if len(by_writer(rest)) < 2:
        needs = ADAPTING if adapting else NEEDS
        left = counted(len(by_writer(rest)), "writer")
        raise ModelError(f"The corpus leaves {left} of {len(people)} to train on. {needs}")
    trained, held_out = hold_out(rest, share=recipe.held_out)
    return Plan(recipe, parent, trained, held_out, aside, digests, faults, notes, adapting)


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
