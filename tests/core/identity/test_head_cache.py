import shutil

import numpy as np
import pytest

from core.engine import Engine
from core.gallery import cache
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.identity import head
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from tests.galleries import contents

WRITERS, FOUNDERS = 14, 3


def line(writer, number=0):
    return synthetic_writer(writer).write(SENTENCES[number]), Provenance()


def opened(folder):
    return Engine(folder, Options(runners="bilstm"))


def fitted(folder):
    return opened(folder).identifier("ink").scorer.heads["bilstm"]


def stored(gallery):
    return [cache.read(path) for path in contents(gallery.layout.caches(None))]


def from_nothing(gallery, tmp_path):
    copy = Gallery(shutil.copytree(gallery.folder, tmp_path / "copy"))
    shutil.rmtree(copy.layout.caches(None), ignore_errors=True)
    fitted(copy.folder)
    return copy


@pytest.fixture(scope="module", autouse=True)
def few_founders():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(head, "FOUNDERS", FOUNDERS)
        patch.setattr(head, "NEIGHBOURS", 2)
        yield


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    engine = opened(tmp_path_factory.mktemp("gallery"))
    for writer in range(WRITERS):
        engine.enrol(str(writer), [line(writer), *[line(writer, 1)] * (writer == 4)])
    return engine.gallery.folder


@pytest.fixture
def gallery(stocked, tmp_path):
    return Gallery(shutil.copytree(stocked, tmp_path / "gallery"))


def remove_after_a_merge(gallery):
    gallery.merge("5", "9")
    gallery.remove("9")


REMOVALS = {
    **{f"writer {n}": lambda g, n=n: g.remove(str(n)) for n in range(FOUNDERS, WRITERS)},
    "sample": lambda gallery: gallery.remove_sample(gallery.writer("4").samples[0].id),
    "two writers": lambda gallery: [gallery.remove(name) for name in "64"],
    "merged writer": remove_after_a_merge,
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_what_outlives_a_removal_is_what_the_others_give_by_themselves(gallery, removal, tmp_path):
    REMOVALS[removal](gallery)
    fresh = from_nothing(gallery, tmp_path)
    (kept,), (expected,) = stored(gallery), stored(fresh)
    rows = np.isin(expected["row/row_keys"], kept["row/row_keys"])
    assert rows.sum() > FOUNDERS
    for name, array in expected.items():
        np.testing.assert_array_equal(kept[name], array[rows] if "row" in name else array)
    np.testing.assert_equal(fitted(gallery.folder).to_arrays(), fitted(fresh.folder).to_arrays())
    np.testing.assert_equal(stored(gallery), [expected])


def test_nothing_of_the_head_outlives_a_founder(gallery):
    gallery.remove("1")
    assert stored(gallery) == []


def test_a_removal_refits_only_those_who_were_fitted_against_the_removed(gallery, monkeypatch):
    gallery.remove(str(WRITERS - 3))
    fits, fine_tune = [], head._fine_tune
    monkeypatch.setattr(head, "_fine_tune", lambda *given: fits.append(1) or fine_tune(*given))
    assert len(fitted(gallery.folder).keys) == WRITERS - 1
    assert len(fits) <= 2


def test_a_damaged_sample_counts_again_once_it_is_enrolled_again(gallery):
    expected = fitted(gallery.folder).to_arrays()
    gallery.layout.sample(gallery.writer("4").samples[0].id).write_bytes(b"damaged")
    shutil.rmtree(gallery.layout.cache)
    engine = opened(gallery.folder)
    engine.warm_up()
    engine.enrol("4", [line(4)])
    np.testing.assert_equal(engine.identifier("ink").scorer.heads["bilstm"].to_arrays(), expected)
    assert stored(gallery)


def test_a_founder_s_writing_under_a_second_name_does_not_upset_a_removal(gallery, tmp_path):
    gallery.add("twin", [line(1)])
    fitted(gallery.folder)
    (kept,) = stored(gallery)
    neighbours = kept["lineage/rows"][-1].tolist()
    later = gallery.snapshot().writers[FOUNDERS:-1]
    gallery.remove(next((w for w in later if w.writing_key("ink") in neighbours), later[0]).name)
    expected = fitted(from_nothing(gallery, tmp_path).folder).to_arrays()
    np.testing.assert_equal(fitted(gallery.folder).to_arrays(), expected)
