import numpy as np
import pytest

from core.formats import Hints, read_sample
from core.ink.ink import Ink
from core.ink.synthetic import synthetic_writer


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name and reads it back, with any hints."""

    def save_and_read(name, content, **hints):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sample(path, Hints(**hints))

    return save_and_read


@pytest.fixture(scope="session")
def written():
    """Three words in quarter units, 8 ms a point, with two hover points between strokes."""
    strokes = synthetic_writer(1).write("bring warm bread").strokes()
    xy = np.concatenate([np.vstack([s, s[-1] + 1, s[-1] + 2]) for s in strokes])
    down = np.concatenate([np.arange(len(s) + 2) < len(s) for s in strokes])
    xy = np.round((xy - xy.min(axis=0)) / np.ptp(xy[:, 0]) * 20000) / 4
    start = down & ~np.r_[False, down[:-1]]
    return Ink(xy, down, start, 8.0 * np.arange(len(xy)), {"pressure": 0.5 * down})


@pytest.fixture(scope="session")
def assert_same():
    def check(ink, expected, *, timed=True):
        np.testing.assert_allclose(ink.xy, expected.xy)
        np.testing.assert_array_equal(ink.down, expected.down)
        np.testing.assert_array_equal(ink.start, expected.start)
        if timed:
            np.testing.assert_allclose(ink.time_ms, expected.time_ms)

    return check
