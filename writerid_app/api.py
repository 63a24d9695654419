"""What `import writerid` offers: the engine, with the analyses that stand on it as methods."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from core import engine
from core.analysis.compare import Comparison, compare
from core.analysis.inputs import Input
from core.analysis.pile import PileReader
from core.analysis.search import DEFAULT_TOP, Ranking, Searcher
from core.errors import SampleError
from core.formats import Hints
from core.formats.arrays import Writing, as_sample, each_of
from core.formats.hints import DecimalMark, Lifts, PenFlag, TimeUnit, YAxis
from core.formats.selection import Selection
from core.identity.verdict import Verdict
from core.options import Options
from core.progress import Listener, ignore
from core.sample import Sample
from writerid_app.places import data_folder, default_gallery


def read(
    writing: Writing,
    *,
    y_axis: YAxis | None = None,
    time_unit: TimeUnit | None = None,
    columns: Sequence[str] | None = None,
    pen_flag: PenFlag | None = None,
    decimal: DecimalMark | None = None,
    lifts: Lifts | None = None,
    regions: Iterable[Sequence[float]] = (),
    masks: Iterable[Sequence[float]] = (),
    turn: int | Mapping[int, int] | None = None,
) -> Sample:
    """The ink or scan in a file, an array of points or pixels, or a list of strokes.

    The keywords do what the commands' options of the same names do. A region or mask is (left,
    top, right, bottom) and perhaps a page, counted from 1. `turn` is the degrees clockwise that
    bring every page upright, or those degrees by page.
    """
    names = tuple(columns.split(",") if isinstance(columns, str) else columns or ()) or None
    turns = turn.items() if isinstance(turn, Mapping) else [(None, turn)]
    selections = (
        *map(Selection.region, regions),
        *map(Selection.mask, masks),
        *(Selection.turn(degrees, page) for page, degrees in turns if degrees is not None),
    )
    return as_sample(writing, Hints(y_axis, time_unit, names, pen_flag, decimal, lifts, selections))


class Engine(engine.Engine):
    """Embeds, enrols, identifies, compares and searches. Each model is loaded at its first use.

    `gallery` is the folder of enrolled writers, by default that of the window and the commands.
    """

    def __init__(
        self, gallery: str | PathLike[str] | None = None, options: Options | None = None
    ) -> None:
        super().__init__(default_gallery() if gallery is None else gallery, options)

    def identify_each(
        self, samples: Writing | Iterable[Writing], listener: Listener = ignore
    ) -> list[tuple[Writing, Verdict | SampleError]]:
        """Each sample, or each file in a folder, with its verdict or why it cannot be read."""
        listed = each_of(samples)
        found = self.crew.each(engine.Engine.identify, listed, listener, "Identifying")
        return list(zip(listed, found, strict=True))

    def compare(
        self, questioned: Writing, known: Writing | Iterable[Writing], listener: Listener = ignore
    ) -> Comparison:
        """Weighs one writer against two. Several `known` samples are taken as one person's."""
        theirs = [_input(each, f"Known sample {n}") for n, each in enumerate(each_of(known), 1)]
        if not theirs:
            raise SampleError("There is no known sample to compare with.")
        return compare(self, _input(questioned, "The questioned sample"), theirs, listener)

    def search(
        self,
        query: Writing,
        folder: str | PathLike[str],
        *,
        top: int = DEFAULT_TOP,
        hints: Hints = Hints(),  # noqa: B008, it is frozen
        listener: Listener = ignore,
    ) -> Ranking:
        """The `top` files under `folder` whose hand is most like the query's.

        The folder is embedded once, and later searches read only what has changed.
        """
        if top < 1:
            raise ValueError("top must be at least 1.")
        if not Path(folder).is_dir():
            raise SampleError(f"{folder} is not a folder.")
        sample = as_sample(query, hints)
        self.read(sample)  # refuses a blank page before the long part
        pile = PileReader(self, data_folder(), hints).read([Path(folder)], listener)
        file = Path(query) if isinstance(query, str | PathLike) else None
        return Searcher(self, pile).search(sample, top, file=file)


def _input(writing: Writing, role: str) -> Input:
    return Input(str(writing) if isinstance(writing, str | PathLike) else role, as_sample(writing))
