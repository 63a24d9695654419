"""Top-1 and mAP of search's method and of its variants, on a folder with a subfolder a writer.

The vectors are kept in --cache, so only the first run embeds.
"""

from pathlib import Path

import click
from platformdirs import user_cache_path

from core.analysis.neighbours import Method, Neighbours
from core.analysis.pile import PileReader
from core.engine import Engine
from core.evaluation.retrieval import ranked
from writerid_app.cli.parameters import engine_options

OFF = 1e9  # as a ridge or a prior, it leaves the vectors as they are
VARIANTS = {
    "As shipped": Method(),
    "Plain cosine": Method(total_ridge=OFF, within_ridge=OFF, prior=int(OFF), steps=0),
    "No re-ranking": Method(steps=0),
    "No whitening": Method(within_ridge=OFF),
    **{f"total_ridge {ridge}": Method(total_ridge=ridge) for ridge in (0.7, 5)},
    **{f"within_ridge {ridge}": Method(within_ridge=ridge) for ridge in (0.3, 3)},
    **{f"steps {steps}": Method(steps=steps) for steps in (1, 4)},
}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cache", type=Path, default=user_cache_path("WriterID", appauthor=False))
@engine_options
def main(corpus, cache, options):
    pile = PileReader(Engine(cache / "no gallery", options), cache).read([corpus])
    embedded = max(pile.media.values(), key=lambda each: len(each.files))
    files = [*embedded.files, *pile.problems]
    writers = [Path(file).relative_to(corpus).parts[0] for file in files]
    for name, method in VARIANTS.items():
        figures = ranked(Neighbours(embedded.vectors, method), embedded.vectors, writers).figures
        print(f"{name:<18} top-1 {figures['top_1']}  mAP {figures['map']}", flush=True)


if __name__ == "__main__":
    main()
