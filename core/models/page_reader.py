"""The handwriting in a scan, as the shipped readers find it. torch loads on first use."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from functools import cache, partial
from pkgutil import resolve_name
from threading import Lock

import numpy as np

from core.collector import importing
from core.errors import SampleError
from core.models.files import read_model, shipped_model
from core.scan.glance import CELL
from core.scan.layout import Layout
from core.scan.lines import Line
from core.scan.page import read_page
from core.scan.scan import Scan
from core.scan.survey import Cells
from core.strips import STRIP_HEIGHT

PADDED = (16, 128)  # pixels; the convolution library compiles its kernels anew for each shape
KEPT_PAGES = 12  # a window asks for a page's overlay, its verdict and its explanation in turn
WORTH_KEEPING = 500_000  # pixels; a line is read in little more than it takes to recognise it
_kept: OrderedDict[object, Layout] = OrderedDict()
_lock = Lock()


def layouts_of(scan: Scan, *, rows: int = STRIP_HEIGHT) -> list[Layout]:
    """One for each chosen page, whether or not it holds handwriting."""
    return [_layout_of(scan, number, rows) for number in scan.chosen_pages]


def find_lines(scan: Scan, *, rows: int = STRIP_HEIGHT) -> list[Line]:
    """The lines in reading order. Raises SampleError, with the reason, if no page has any."""
    layouts = layouts_of(scan, rows=rows)
    if lines := [line for layout in layouts for line in layout.lines]:
        return lines
    if not layouts:
        raise SampleError("The scan has no pages.")
    raise SampleError(max(layouts, key=lambda layout: layout.left_out.any()).refusal)


def count_lines(scan: Scan) -> int:
    return len(find_lines(scan))


def _layout_of(scan: Scan, number: int, rows: int) -> Layout:
    page = scan.pages[number]
    read = partial(read_page, scan, number, _page_maps, _strip_logits, rows)
    if page.size < WORTH_KEEPING:
        return read()
    digest = hashlib.sha256(np.ascontiguousarray(page).data).digest()
    boxes = (tuple(b for b in boxes if b.page == number) for boxes in (scan.regions, scan.masks))
    key = digest, page.shape, number, *boxes, scan.turn_of(number), rows
    with _lock:
        _kept[key] = layout = _kept.pop(key, None) or read()
        if len(_kept) > KEPT_PAGES:
            _kept.popitem(last=False)
    return layout


def _page_maps(glance: Cells) -> Cells:
    _, height, width = glance.shape
    padded = np.zeros((1, 2, height + -height % PADDED[0], width + -width % PADDED[1]), "f4")
    padded[0, :, :height, :width] = glance
    maps = _reader("page_reader", "core.models.page_network:PageNetwork")(padded)
    return np.ascontiguousarray(maps[0, :, : height // CELL, : width // CELL])


def _strip_logits(windows: Cells) -> Cells:
    return _reader("strip_reader", "core.models.strip_network:StripNetwork")(windows)


@cache
def _reader(name: str, network_name: str) -> Callable[[Cells], Cells]:
    """On the CPU whatever the device: it is small, and so a page is cut alike everywhere."""
    with importing():
        import torch

        from core.models.devices import Compute

        network_type = resolve_name(network_name)

    model, compute = read_model(shipped_model(name)), Compute("cpu")
    with torch.random.fork_rng([]):
        network = network_type(**model.settings)
    network.load_state_dict({key: torch.from_numpy(w) for key, w in model.weights.items()})
    return partial(compute.run, compute.prepare(network))
