"""The numbers in an export. Every table lists samples in the manifest's order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from core.analysis.batch import VERDICT_COLUMNS, cells_of
from core.engine import Engine
from core.formats.saving import save_private
from core.formats.spreadsheet import write_table
from core.gallery.entries import Provenance
from core.identity.embedding import Reading, merged
from core.identity.projection import unit
from core.progress import Listener, Progress
from core.sample import Medium


@dataclass(frozen=True, eq=False)
class Exported:
    file: str
    writer: str
    source: Provenance
    reading: Reading


def write_embeddings(folder: Path, engine: Engine, rows: Sequence[Exported]) -> None:
    arrays: dict[str, Any] = {"files": np.array([row.file for row in rows])}
    for name in {name for row in rows for name in row.reading.windows}:
        found = [row.reading.windows.get(name) for row in rows]
        units = {n: unit(windows.embeddings) for n, windows in enumerate(found) if windows}
        arrays[f"{name}_windows"] = windows = np.concatenate(list(units.values()))
        arrays[f"{name}_rows"] = np.repeat(list(units), [len(each) for each in units.values()])
        arrays[f"{name}_means"] = means = np.full((len(rows), windows.shape[1]), np.nan, np.float32)
        means[list(units)] = [each.mean(axis=0) for each in units.values()]
        arrays[f"{name}_model"] = np.array(engine.runner(name).model.fingerprint)
    content = BytesIO()
    np.savez(content, **arrays)
    save_private(folder / "embeddings.npz", content.getvalue())


def write_scores(
    folder: Path, engine: Engine, rows: Sequence[Exported], listener: Listener
) -> None:
    """Without the bounds that `compare` reports within, at which most pairs would tie."""
    for medium, read in _by_medium(rows).items():
        ratios = engine.backend(medium).mutual_ratios([row.reading for row in read], listener)
        scores = (ratios.astype(float) / np.log(10)).round(4)
        table = ([row.file, *line.tolist()] for row, line in zip(read, scores, strict=True))
        write_table(folder / f"scores-{medium}.csv", ["file", *(row.file for row in read)], table)


def write_trials(
    folder: Path, engine: Engine, rows: Sequence[Exported], session: str, listener: Listener
) -> None:
    """Each sample of the other sessions, against a gallery of everyone's writing in `session`."""
    for medium, read in _by_medium(rows).items():
        enrolled = defaultdict(list)
        for row in read:
            if row.source.session == session:
                enrolled[row.writer].append(row.reading)
        if not enrolled:
            continue
        identifier = engine.identifier_of(medium, {name: merged(r) for name, r in enrolled.items()})
        queries, table = [row for row in read if row.source.session != session], []
        for done, row in enumerate(queries):
            listener(Progress("Identifying the other sessions", done, len(queries)))
            ratios = identifier.scorer.ratios(row.reading.windows)[0].astype(float) / np.log(10)
            cells = cells_of(identifier.verdict(row.reading))
            table.append([row.file, row.source.session, row.writer, *cells, *ratios.round(3)])
        against = [f"log10_lr {name}" for name in identifier.writers]
        header = ["file", "session", "true_writer", *VERDICT_COLUMNS, *against]
        write_table(folder / f"trials-{medium}.csv", header, table)


def _by_medium(rows: Sequence[Exported]) -> dict[Medium, list[Exported]]:
    found = defaultdict(list)
    for row in rows:
        if row.reading.windows:
            found[row.reading.medium].append(row)
    return found
