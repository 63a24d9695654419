"""The report of an identification, and of a case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.analysis.case import Case, Finding, Item, Suspect, weigh
from core.analysis.explanation import enrolled_shapes, trait_ranges, weights_of
from core.analysis.inputs import Input
from core.analysis.likeness import CHOSEN_ALIKE, likeness_of
from core.analysis.parts import who_wrote_what
from core.analysis.shapes import SameShapes
from core.analysis.strength import Trials, verbal_scale
from core.analysis.traits import CAVEAT, Range, Ranges, Trait
from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.identity.verdict import Verdict
from core.progress import Listener, Progress, ignore
from core.report import pictures
from core.report.page import WIDTH, render
from core.report.pictures import GREY, INK, SERIES, Mark, Picture, colour_of
from core.sample import Sample, medium_of
from core.scan.scan import Scan

TILE = (196, 68)  # three to a row, with letters about the size at which they were written
WHOLE = (WIDTH, 520)
BARS = (130, 10)  # for each range


@dataclass(frozen=True)
class Shapes:
    """The same letters on both sides."""

    colour: str
    questioned: Picture
    known: Picture | None
    caption: str

    @classmethod
    def of(cls, same: SameShapes, rank: int, caption: str) -> "Shapes":
        colour, theirs = colour_of(rank), same.known[0]
        known = pictures.shape(theirs, colour, TILE) if theirs else None
        return cls(colour, pictures.shape(same.questioned, colour, TILE), known, caption)


TraitRow = tuple[Trait, list[Range | None], Picture]


def identification_report(engine: Engine, questioned: Input, listener: Listener = ignore) -> str:
    """Who of the enrolled writers wrote `questioned`, and why, as HTML."""
    sample, medium = questioned.sample, medium_of(questioned.sample)
    verdict = engine.identify(sample, listener)
    if not verdict.words:
        raise SampleError(NO_WRITING)
    hands = who_wrote_what(engine, sample) if verdict.several_hands else []
    marks = [(hand.stretches, colour_of(rank)) for rank, hand in enumerate(hands)]
    shapes: list[Shapes] = []
    traits: list[TraitRow] = []
    if (writer := verdict.writer) is not None:
        shapes, marks = _telling(engine, sample, verdict, listener)
        found = trait_ranges(engine, sample, [writer], listener)
        traits = _trait_rows(found.writing, found.writers[writer], found.everyone)
    return render(
        "identification.html",
        engine,
        [medium],
        questioned=questioned,
        verdict=verdict,
        hands=[(hand, colour_of(rank)) for rank, hand in enumerate(hands)],
        pages=_pages(engine, sample, marks[::-1]),
        shapes=shapes,
        traits=traits,
        caveat=CAVEAT,
        trials=Trials.of(engine.backend(medium).fusion, verdict.words),
        gallery=engine.gallery.folder.name,
        enrolled=len(engine.identifier(medium).writers),
        false_naming=100 * engine.options.false_naming_rate,
    )


def case_report(engine: Engine, case: Case, listener: Listener = ignore) -> str:
    """Each questioned item against each suspect, as HTML in the ENFSI guideline's terms."""
    table = weigh(engine, case, listener)
    made = [
        (item, suspect, finding)
        for item, row in zip(case.questioned, table, strict=True)
        for suspect, finding in zip(case.suspects, row, strict=True)
        if finding.comparison
    ]
    if not made:
        problems = (finding.problem for row in table for finding in row)
        raise SampleError(next(problems, "A report needs a questioned item and a suspect."))
    sections, marks = [], dict[Item, list[Mark]]()
    for done, each in enumerate(made):
        listener(Progress("Writing the report", done, len(made)))
        # Several comparisons' marks on one page could not be told apart.
        sections.append(_section(engine, *each, marks if len(made) == 1 else {}))
    shown = [item for item in case.items if not item.missing]
    return render(
        "case.html",
        engine,
        {medium_of(item.input.sample): None for item, _, _ in made},
        case=case,
        table=table,
        sections=sections,
        pages={i: _pages(engine, i.input.sample, marks.get(i, ())) for i in shown},
        scale=verbal_scale(),
        caveat=CAVEAT,
        chosen_alike=CHOSEN_ALIKE,
    )


def _pages(engine: Engine, sample: Sample, marks: Sequence[Mark]) -> list[Picture]:
    overlays = engine.overlays(sample) if isinstance(sample, Scan) else ()
    return pictures.whole(sample, marks, WHOLE, overlays)


def _section(
    engine: Engine, item: Item, suspect: Suspect, finding: Finding, marks: dict[Item, list[Mark]]
) -> Mapping[str, Any]:
    """All that is shown of one comparison. Its shapes' places are added to `marks`."""
    assert finding.comparison
    known = [suspect.known[position] for position in finding.known]
    likeness = likeness_of(engine, item.input.sample, [each.input.sample for each in known])
    shapes = []
    for rank, same in enumerate(likeness.shapes):
        assert same.known[0]
        source = known[same.known[0].source]
        shapes.append(Shapes.of(same, rank, f"{item.label} above, {source.label} below"))
        for each, excerpt in ((item, same.questioned), (source, same.known[0])):
            marks.setdefault(each, []).append((excerpt.window, colour_of(rank)))
    return {
        "item": item,
        "suspect": suspect,
        "known": known,
        "comparison": finding.comparison,
        "histogram": pictures.histogram(finding.comparison, (WIDTH, 170)),
        "shapes": shapes,
        "traits": _trait_rows(likeness.questioned, likeness.known),
    }


def _telling(
    engine: Engine, sample: Sample, verdict: Verdict, listener: Listener
) -> tuple[list[Shapes], list[Mark]]:
    """Letters from the stretches that weigh most, beside the same as the writer enrolled them."""
    writer = verdict.candidates[0].writer
    weights = next(iter(weights_of(engine, sample, verdict, writer).values()))
    rows = weights.telling()
    found = enrolled_shapes(engine, sample, weights.windows[rows], [writer], listener)
    shapes = [
        Shapes.of(same, rank, f"Weighs {'for' if odds > 0 else 'against'} this writer")
        for rank, (same, odds) in enumerate(zip(found, weights.log_odds[rows], strict=True))
    ]
    return shapes, [(same.questioned.window, colour_of(rank)) for rank, same in enumerate(found)]


def _trait_rows(*columns: Ranges) -> list[TraitRow]:
    """For the questioned writing's traits: its range, the known one, and perhaps everyone's."""
    rows = []
    for trait in columns[0]:
        found = [column.get(trait) for column in columns]
        coloured = list(zip(found, (INK, SERIES[0], GREY), strict=False))
        size = BARS[0], BARS[1] * len(found)
        rows.append((trait, found, pictures.bars(trait, coloured, size)))
    return rows
