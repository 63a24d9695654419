"""The report of an identification, and of a comparison."""

from collections.abc import Sequence

from core.analysis.compare import Comparison
from core.analysis.inputs import Input
from core.analysis.parts import who_wrote_what
from core.engine import NO_WRITING, Engine
from core.errors import SampleError
from core.identity.evidence import Examination
from core.progress import Listener, ignore
from core.report import pictures
from core.report.page import render
from core.report.pictures import Mark, Picture, colour_of
from core.sample import Sample, medium_of
from core.windows import Windows

WIDTH = 640  # of the page's text, in CSS pixels
TILE = (92, 56)
TELLING = 6


def identification_report(engine: Engine, questioned: Input, listener: Listener = ignore) -> str:
    sample = questioned.sample
    examination = engine.examine(sample, listener=listener)
    verdict = examination.verdict
    if not verdict.words:
        raise SampleError(NO_WRITING)
    hands = who_wrote_what(engine, sample) if verdict.several_hands else []
    telling = [] if hands else _telling(engine, sample, examination)
    marks = [(hand.stretches, colour_of(rank)) for rank, hand in enumerate(hands)]
    marks += [(window, colour_of(rank)) for rank, (window, *_) in enumerate(telling)]
    return render(
        "identification.html",
        engine,
        [("Questioned", questioned)],
        verdict=verdict,
        hands=[(hand, colour_of(rank)) for rank, hand in enumerate(hands)],
        pages=pictures.whole(sample, marks[::-1], (WIDTH, 520)),
        pairs=[(colour_of(rank), *shown) for rank, (_, *shown) in enumerate(telling)],
        gallery=engine.gallery.folder.name,
        enrolled=len(engine.identifier(medium_of(sample)).writers),
        false_naming=100 * engine.options.false_naming_rate,
    )


def comparison_report(
    engine: Engine, questioned: Input, known: Sequence[Input], comparison: Comparison
) -> str:
    ours: list[Mark] = []
    theirs: list[list[Mark]] = [[] for _ in known]
    pairs = []
    for rank, alike in enumerate(comparison.likenesses):
        colour = colour_of(rank)
        ours.append((alike.questioned, colour))
        theirs[alike.source].append((alike.known, colour))
        sides = (questioned, alike.questioned), (known[alike.source], alike.known)
        tiles = [pictures.stretch(each.sample, window, colour, TILE) for each, window in sides]
        pairs.append((colour, *tiles, f"{alike.similarity:.2f}"))
    half = WIDTH // 2 - 14, 380
    return render(
        "comparison.html",
        engine,
        [("Questioned", questioned), *(("Known", each) for each in known)],
        comparison=comparison,
        histogram=pictures.histogram(comparison, (WIDTH, 180)),
        sides=[
            [(each.name, pictures.whole(each.sample, marks, half)) for each, marks in side]
            for side in ([(questioned, ours)], zip(known, theirs, strict=True))
        ],
        pairs=pairs,
    )


def _telling(
    engine: Engine, sample: Sample, examination: Examination
) -> list[tuple[Windows, Picture, Picture | None, float]]:
    """The stretches that speak most for the named writer, each with its nearest enrolled one."""
    writer = examination.verdict.writer
    if writer is None:
        return []
    runner, evidence = next(iter(examination.evidence.items()))
    found = []
    for rank, row in enumerate(evidence.most_confident(writer, count=TELLING)):
        window, colour = evidence.windows[row : row + 1], colour_of(rank)
        matches = engine.similar(writer, runner, medium_of(sample), window.embeddings[0], count=1)
        nearest = next((pictures.stretch(m.sample, m.window, colour, TILE) for m in matches), None)
        confidence = float(evidence.posteriors[row, evidence.writers.index(writer)])
        found.append((window, pictures.stretch(sample, window, colour, TILE), nearest, confidence))
    return found
