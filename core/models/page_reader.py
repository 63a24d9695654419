"""The handwriting in a scan, as the shipped page reader finds it. torch loads on first use."""

import hashlib
from collections import OrderedDict
from functools import cache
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
from core.scan.survey import Cells, Network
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
    if page.size < WORTH_KEEPING:
        return read_page(scan, number, _network(), rows)
    digest = hashlib.sha256(np.ascontiguousarray(page).data).digest()
    boxes = (tuple(b for b in boxes if b.page == number) for boxes in (scan.regions, scan.masks))
    key = digest, page.shape, number, *boxes, scan.turn_of(number), rows
    with _lock:
        _kept[key] = layout = _kept.pop(key, None) or read_page(scan, number, _network(), rows)
        if len(_kept) > KEPT_PAGES:
            _kept.popitem(last=False)
    return layout


@cache
def _network() -> Network:
    """On the CPU whatever the device: it is small, and so a page is cut alike everywhere."""
    with importing():
        import torch

        from core.models.devices import Compute
        from core.models.page_network import PageNetwork

    model, compute = read_model(shipped_model("page_reader")), Compute("cpu")
    with torch.random.fork_rng([]):
        network = PageNetwork(**model.settings)
    network.load_state_dict({name: torch.from_numpy(w) for name, w in model.weights.items()})
    prepared = compute.prepare(network)

    def maps_of(glance: Cells) -> Cells:
        _, height, width = glance.shape
        padded = np.zeros((1, 2, height + -height % PADDED[0], width + -width % PADDED[1]), "f4")
        padded[0, :, :height, :width] = glance
        maps = compute.run(prepared, padded)[0, :, : height // CELL, : width // CELL]
        return np.ascontiguousarray(maps)

    return maps_of
