import pytest

from core.gallery.gallery import Gallery
from tests.galleries import scrawls


@pytest.fixture
def gallery(tmp_path):
    gallery = Gallery(tmp_path / "gallery")
    gallery.add("Writer A", scrawls(1, 2))
    gallery.add("Writer B", scrawls(3))
    gallery.add("Writer C", scrawls(4))
    return gallery
