"""Whether the answer for a scan survives another scanner, paper or pen.

python -m tests.benchmarks.scan_robustness DATA/scans/dev/csafe --enrol 1
python -m tests.benchmarks.scan_robustness DATA/scans/dev/iam --only pens
"""

import tempfile
import time
from pathlib import Path

import click
import numpy as np

from core.engine import Engine
from core.errors import SampleError
from core.evaluation.split import splits_of
from core.gallery.entries import Provenance
from core.options import Options
from core.scan.scan import Scan
from core.training.corpus import read_corpus
from tests.scanned import PAPERS, PENS


def best_candidate(engine, page):
    try:
        candidates = engine.identify(Scan((page,))).candidates
    except SampleError:
        return ""
    return candidates[0].writer if candidates else ""


@click.command(help=__doc__)
@click.argument("corpus", type=Path)
@click.option("--enrol", default=4, help="Samples enrolled for each writer.")
@click.option("--queries", default=24, help="Most queries for each writer.")
@click.option("--only", type=click.Choice(["papers", "pens"]))
@click.option("--model", "models", type=Path, multiple=True)
def main(corpus, enrol, queries, only, models):
    items = {item: str(number) for number, item in enumerate(read_corpus(corpus))}
    splits = splits_of(items, enrol=enrol, queries=queries)
    truth = np.array([split.writer for split in splits for _ in split.queries])
    pages = [item.load().pages[0] for split in splits for item in split.queries]
    changes = {"unchanged": np.copy} | {"papers": PAPERS, "pens": PENS}.get(only, PAPERS | PENS)
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder), Options(models=models))
        for split in splits:
            engine.enrol(split.writer, [(item.load(), Provenance()) for item in split.enrolled])
        print(f"{len(pages)} queries\n| Change | Same best candidate | Wrong | CPU ms |")
        unchanged = None
        for name, change in changes.items():
            changed, began = list(map(change, pages)), time.process_time()
            found = np.array([best_candidate(engine, page) for page in changed])
            each = 1000 * (time.process_time() - began) / len(pages)
            unchanged = found if unchanged is None else unchanged
            same, wrong = (found == unchanged).mean(), (found != truth).mean()
            print(f"| {name} | {same:.1%} | {wrong:.1%} | {each:.0f} |", flush=True)


if __name__ == "__main__":
    main()
