"""`writerid inspect`: what each file holds."""

from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from core.collector import importing
from core.formats import Hints, read_sample
from core.formats.hints import AmbiguityError
from core.formats.saving import save_private
from core.ink.ink import Ink
from core.ink.jumps import POSITION_JUMPS, position_jumps
from core.ink.layout import InkLayout
from core.ink.reader import layout_of
from core.scan.overlay import TITLES, Overlay
from core.scan.scan import Scan
from core.wording import counted
from writerid_app.cli import output
from writerid_app.cli.batch import Batch, files_argument
from writerid_app.cli.hints import hint_options
from writerid_app.cli.parameters import json_option
from writerid_app.cli.targets import target_option
from writerid_app.places import default_gallery

if TYPE_CHECKING:
    from core.engine import Engine


@click.command("inspect")
@json_option
@target_option(
    "--picture",
    ".png",
    "Save a scan upright, with what is read and what is left out. Further pages and files go "
    "to FILE-2.png and so on.",
)
@hint_options
@files_argument
def inspect(files: tuple[Path, ...], picture: Path | None, hints: Hints, as_json: bool) -> None:
    """Say what each file holds: strokes and points of ink, or a scan's lines of handwriting."""
    batch, scans = Batch(as_json=as_json), _Scans(picture)
    for path in batch.paths(files):
        with batch.file(path):
            facts, summary = _describe(path, hints, scans)
            output.result({"file": str(path), **facts}, f"{path}: {summary}", as_json=as_json)
    if picture and not picture.exists():
        output.message("No picture was saved, since no scan was opened.")
    batch.finish()


class _Scans:
    """Describes scans and saves their pictures. Ink never waits for the engine that this takes."""

    def __init__(self, picture: Path | None) -> None:
        self._picture, self._numbers = picture, count(2)

    @cached_property
    def _engine(self) -> "Engine":
        with importing():
            from core.engine import Engine

        return Engine(default_gallery())

    def describe(self, scan: Scan, path: Path) -> tuple[dict[str, Any], str]:
        """A scan without handwriting is refused, but its picture still shows why."""
        with importing():
            from core.models.page_reader import count_lines

        overlays = self._engine.overlays(scan)
        saved = [self._save(scan, each, path, self._picture) for each in overlays if self._picture]
        lines = sum(len(each.lines) for each in overlays) or count_lines(scan)  # which refuses it
        (height, width), pages = scan.pages[0].shape[:2], len(scan.pages)
        read = [_of_page(overlay) for overlay in overlays]
        for page, file in zip(read, saved, strict=False):
            page["picture"] = str(file)
        facts = {"kind": "scan", "lines": lines, "pages": pages, "width": width, "height": height}
        parts = ["scan", counted(lines, "line"), counted(pages, "page"), f"{width} × {height}"]
        parts += [f"page {o.page + 1} " * (pages > 1) + o.turning for o in overlays if o.turning]
        parts += [TITLES[k].lower() for k in TITLES if any(k in o.left_out for o in overlays)]
        return facts | {"read": read}, ", ".join(parts)

    def _save(self, scan: Scan, overlay: Overlay, source: Path, picture: Path) -> Path:
        from core.report.pictures import inspected

        target = picture
        while target.exists():
            target = picture.with_stem(f"{picture.stem}-{next(self._numbers)}")
        save_private(target, inspected(scan, overlay).content)
        output.message(f"Saved page {overlay.page + 1} of {source} as {target}.")
        return target


def _describe(path: Path, hints: Hints, scans: _Scans) -> tuple[dict[str, Any], str]:
    try:
        sample = read_sample(path, hints)
    except AmbiguityError as error:
        if error.hint != "y_axis":
            raise
        # Counts are the same either way up. Every command that reads the writing still asks.
        facts, summary = _describe(path, replace(hints, y_axis="down"), scans)
        return {**facts, "warning": str(error)}, f"{summary}. {error}"
    return _of_ink(sample) if isinstance(sample, Ink) else scans.describe(sample, path)


def _of_ink(ink: Ink) -> tuple[dict[str, Any], str]:
    hover = len(ink) - ink.point_count
    seconds = None if ink.time_ms is None else round(float(np.ptp(ink.time_ms)) / 1000, 3)
    layout = InkLayout(fault=POSITION_JUMPS) if position_jumps(ink) else layout_of(ink)
    facts = {
        "kind": "ink",
        "strokes": ink.stroke_count,
        "points": ink.point_count,
        "hover_points": hover,
        "seconds": seconds,
        "channels": sorted(ink.channels),
        "turn": layout.orientation.degrees,
        "mirrored": layout.orientation.mirrored,
        "left_out": [drawing.strokes for drawing in layout.left_out],
        "fault": layout.fault,
    }
    parts = ["ink", counted(ink.stroke_count, "stroke"), counted(ink.point_count, "point")]
    parts += [counted(hover, "hover point")] if hover else []
    parts += [] if seconds is None else [f"{seconds:.1f} s"]
    notes = layout.fault or " ".join(layout.notes)
    return facts, ", ".join([*parts, *sorted(ink.channels)]) + f". {notes}" * bool(notes)


def _of_page(overlay: Overlay) -> dict[str, Any]:
    return {
        "page": overlay.page + 1,
        "lines": len(overlay.lines),
        "turn": overlay.orientation.degrees,
        "mirrored": overlay.orientation.mirrored,
        "left_out": list(overlay.left_out),
    }
