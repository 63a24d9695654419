"""`writerid inspect`: what each file holds."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from core.formats import Hints, read_sample
from core.formats.hints import AmbiguityError
from core.ink.ink import Ink
from core.scan.scan import Scan
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import json_option


@click.command("inspect")
@json_option
@hint_options
@files_argument
def inspect(files: tuple[Path, ...], hints: Hints, as_json: bool) -> None:
    """Say what each file holds: strokes and points of ink, or lines of a scan."""
    batch = Batch(as_json=as_json)
    for path in batch.paths(files):
        with batch.file(path):
            facts, summary = _describe(path, hints)
            output.result({"file": str(path), **facts}, f"{path}: {summary}", as_json=as_json)
    batch.finish()


def _describe(path: Path, hints: Hints) -> tuple[dict[str, Any], str]:
    try:
        sample = read_sample(path, hints)
    except AmbiguityError as error:
        if error.hint != "y_axis":
            raise
        # Counts are the same either way up. Every command that reads the writing still asks.
        facts, summary = _describe(path, replace(hints, y_axis="down"))
        return {**facts, "warning": str(error)}, f"{summary}. {error}"
    return _of_ink(sample) if isinstance(sample, Ink) else _of_scan(sample)


def _of_ink(ink: Ink) -> tuple[dict[str, Any], str]:
    hover = len(ink) - ink.point_count
    seconds = None if ink.time_ms is None else round(float(np.ptp(ink.time_ms)) / 1000, 3)
    facts = {
        "kind": "ink",
        "strokes": ink.stroke_count,
        "points": ink.point_count,
        "hover_points": hover,
        "seconds": seconds,
        "channels": sorted(ink.channels),
    }
    parts = ["ink", counted(ink.stroke_count, "stroke"), counted(ink.point_count, "point")]
    parts += [counted(hover, "hover point")] if hover else []
    parts += [] if seconds is None else [f"{seconds:.1f} s"]
    return facts, ", ".join([*parts, *sorted(ink.channels)])


def _of_scan(scan: Scan) -> tuple[dict[str, Any], str]:
    from core.scan.lines import count_lines

    lines, pages = count_lines(scan), len(scan.pages)
    height, width = scan.pages[0].shape[:2]
    facts = {"kind": "scan", "lines": lines, "pages": pages, "width": width, "height": height}
    return facts, f"scan, {counted(lines, 'line')}, {counted(pages, 'page')}, {width} × {height}"
