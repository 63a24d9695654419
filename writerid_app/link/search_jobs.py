"""The jobs of the search dialog. Vectors stay in the engine's process and in the cache."""

from collections.abc import Mapping
from pathlib import Path

from core.analysis.pile import PileReader
from core.analysis.pile_cache import clear_cache
from core.analysis.search import Ranking, Searcher
from core.engine import Engine
from core.errors import SampleError
from core.formats import Hints, Skipped, read_sample
from core.progress import Listener
from core.sample import Sample
from core.scan.scan import Scan
from writerid_app.places import data_folder

THUMBNAIL = (345, 120)
WIDEST = 4  # times its height; a longer line is cut, so that its letters can be made out


def waiting(engine: Engine, folder: Path) -> list[Path]:
    return PileReader(engine, data_folder()).waiting(folder)


def embed_file(engine: Engine, path: Path, hints: Hints) -> Hints:
    """Puts a file in the cache. Returns the hints that it took."""
    for problem in PileReader(engine, data_folder(), hints).read([path]).problems.values():
        raise problem
    return hints


def search(
    engine: Engine,
    query: tuple[Sample, Path | None],
    folder: Path,
    settled: Mapping[str, Hints],
    top: int,
    *,
    listener: Listener,
) -> tuple[Ranking, list[Skipped]]:
    """`query` comes with its file, if it has one."""
    pile = PileReader(engine, data_folder(), settled=settled).read([folder], listener)
    return Searcher(engine, pile).search(query[0], top, file=query[1]), pile.skipped


def thumbnail(engine: Engine, path: Path, hints: Hints) -> bytes:
    """As an image file's bytes. Of a scan, it shows the start of the writing."""
    from core.report import pictures

    try:
        sample = read_sample(path, hints)
    except SampleError:  # it has gone since the search
        return b""
    if isinstance(sample, Scan):
        (overlay,) = engine.overlays(Scan(sample.pages[:1]))
        return pictures.thumbnail(sample, overlay, THUMBNAIL, widest=WIDEST).content
    return pictures.whole(sample, (), THUMBNAIL)[0].content


def clear(engine: Engine) -> None:
    clear_cache(data_folder())
