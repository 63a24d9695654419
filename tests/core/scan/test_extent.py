import numpy as np
import pytest

from core.scan.extent import extent_of
from tests.pages import lines
from tests.writerid_app.engine_jobs import scanned


@pytest.mark.parametrize("paper", ["clean", "ruled", "specks and a dark edge", "colour"])
def test_the_extent_holds_all_the_writing_and_little_else(paper):
    writing = scanned(lines(0, 0, 4)).pages[0]
    page = np.random.default_rng(0).integers(242, 251, (3000, 2400)).astype(np.uint8)
    if paper == "ruled":
        page[::90] = 120
    elif paper == "specks and a dark edge":
        page[:, -45:] = page[2500:2503, 100:103] = page[2900:2903, 2000:2003] = 20
    place = page[300 : 300 + len(writing), 200 : 200 + writing.shape[1]]
    np.minimum(place, writing, out=place)
    rows, columns = np.nonzero(writing < 100)
    inked = np.array([columns.min() + 200, rows.min() + 300, columns.max() + 200, rows.max() + 300])
    found = extent_of(np.dstack([page] * 3) if paper == "colour" else page)
    margins = (found - inked) * (-1, -1, 1, 1)
    assert (margins >= 0).all() and (margins < 100).all()


@pytest.mark.parametrize("shape", [(1, 1), (40, 900), (900, 700)])
def test_a_blank_or_tiny_page_is_shown_whole(shape):
    assert extent_of(np.full(shape, 250, np.uint8)) == (0, 0, *shape[::-1])
