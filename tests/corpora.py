"""Tiny corpora of synthetic writers, and tiny training runs."""

import json
from dataclasses import replace
from functools import cache, partial

import cv2
import h5py
import numpy as np
from click.testing import CliRunner

from core.formats import write_ink
from core.ink.render import Pen, draw, lay_out
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.scan.scan import Scan
from core.strips import UNIT
from core.training.corpus import Item
from core.training.recipes import RECIPES
from writerid_app.cli.main import main

TINY_RHS = {"width": 8, "length": 20, "batch": 8, "steps": 6, "per_page": 20, "precision": "full"}
SMALL = {"width": 8, "dimensions": 16, "batch": 4, "steps": 4}
TINY = {
    "pen": replace(RECIPES["pen"], **SMALL),
    "image": replace(RECIPES["image"], start="random", **SMALL),
    "rhs": replace(RECIPES["rhs"], **TINY_RHS),
    "deepwriter": replace(RECIPES["deepwriter"], **SMALL),
}


@cache
def ink_of(writer, line):
    return synthetic_writer(writer).write(SENTENCES[line], seed=line)


@cache
def scan_of(writer, line):
    trail = lay_out(ink_of(writer, line))
    strip = draw(trail.xy, trail.start, (5 * UNIT, int(trail.length * UNIT)), Pen(3))
    return Scan((255 - strip,))


def items_of(writers, lines=3, *, medium="ink", corpus="made up", first_line=0):
    """Each line is a page."""
    make = ink_of if medium == "ink" else scan_of
    return [
        Item(corpus, f"Writer {w}", f"page{n}", corpus, partial(make, w, n), medium)
        for w in writers
        for n in range(first_line, first_line + lines)
    ]


def save_folder(items, folder):
    for number, item in enumerate(items):
        place = folder / item.writer / item.session
        place.mkdir(parents=True, exist_ok=True)
        if item.medium == "ink":
            write_ink(item.load(), place / f"{item.page}.{number}.inkml")
        else:
            cv2.imwrite(str(place / f"{item.page}.{number}.png"), item.load().pages[0])
    return folder


def save_packed(items, path):
    inks = [item.load() for item in items]
    with h5py.File(path, "w") as file:
        file["x"], file["y"] = np.concatenate([ink.xy for ink in inks]).T.round().astype(np.int32)
        for name in ("down", "start"):
            file[name] = np.concatenate([getattr(ink, name) for ink in inks]).astype(np.uint8)
        file["offsets"] = np.cumsum([0, *map(len, inks)])
        for name, field in (("writer", "writer"), ("doc", "page"), ("source", "source")):
            file[name] = [getattr(item, field).encode() for item in items]
    return path


def settings(values):
    return [f"--set={name}={value}" for name, value in values.items()]


def writerid(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
