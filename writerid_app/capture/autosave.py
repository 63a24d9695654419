"""Writing that has no home yet, kept on disk so that a crash does not cost it."""

import json
import logging
from collections.abc import Mapping
from dataclasses import astuple
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from core.errors import WriterIdError
from core.formats.saving import save_private
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Box, Scan

UNSTATED = -1  # a page's turn


def save_draft(path: Path, sample: Sample, notes: Mapping[str, Any]) -> None:
    """Replace `path` in one step. A full disk must not stop the writing, so it is only logged."""
    arrays: dict[str, Any]
    if isinstance(sample, Ink):
        arrays = {"xy": sample.xy, "down": sample.down, "start": sample.start}
        arrays |= {} if sample.time_ms is None else {"time_ms": sample.time_ms}
        arrays |= {f"channel.{name}": values for name, values in sample.channels.items()}
    else:
        arrays = {f"page.{number}": page for number, page in enumerate(sample.pages)}
        arrays["regions"] = [astuple(box) for box in sample.regions]
        arrays["masks"] = [astuple(box) for box in sample.masks]
        arrays["turns"] = [UNSTATED if turn is None else turn for turn in sample.turns]
    content = BytesIO()
    np.savez(content, allow_pickle=False, notes=json.dumps(notes), **arrays)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        save_private(path, content.getvalue())
    except (OSError, WriterIdError) as error:
        logging.warning("The draft could not be saved: %s", error)


def load_draft(path: Path) -> tuple[Sample, dict[str, Any]] | None:
    """The sample and its notes, or None if there is no whole draft."""
    try:
        with path.open("rb") as stream, np.load(stream) as file:
            arrays = dict(file)
        notes = json.loads(str(arrays["notes"]))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return None

    def under(prefix: str) -> dict[str, Any]:
        return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

    def boxes(name: str) -> tuple[Box, ...]:
        return tuple(Box(*row) for row in arrays[name].tolist())

    if "xy" in arrays:
        points = arrays["xy"], arrays["down"], arrays["start"], arrays.get("time_ms")
        return Ink(*points, under("channel.")), notes
    turns = tuple(None if turn == UNSTATED else int(turn) for turn in arrays.get("turns", ()))
    return Scan(tuple(under("page.").values()), boxes("regions"), boxes("masks"), turns), notes
