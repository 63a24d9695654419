from dataclasses import replace

import numpy as np
import pytest

from core.formats import read_sample, write_ink
from core.gallery.gallery import Gallery
from core.identity.embedding import Embedder
from core.ink.ink import Ink
from core.ink.jumps import POSITION_JUMPS, position_jumps
from core.ink.passages import passages
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.training.corpus import read_corpus
from tests.corpora import writerid
from tests.junk import junk

LINE = synthetic_writer(0).write(SENTENCES[0])
POINT = np.arange(len(LINE))
ON_OTHER_TRACK = {
    "every other point": POINT % 2 == 0,
    "two points in turn": POINT % 4 < 2,
    "at random": np.random.default_rng(0).random(len(LINE)) < 0.3,
    "past a screen's edge": (POINT % 2 == 0) & (LINE.xy[:, 0] > np.quantile(LINE.xy[:, 0], 0.9)),
}


@pytest.mark.parametrize("offset", [(80, 0), (-1920, 0), (0, 40)])
@pytest.mark.parametrize("moved", ON_OTHER_TRACK.values(), ids=ON_OTHER_TRACK)
def test_two_tracks_are_the_pens_fault(moved, offset):
    ink = replace(LINE, xy=LINE.xy + np.outer(moved, offset))
    assert Embedder().read(ink, []).fault == POSITION_JUMPS


def test_coarse_ink_lone_spikes_and_scribbles_do_not_jump():
    inks = [
        LINE[(POINT % 12 == 0) | LINE.start],
        replace(LINE, xy=(LINE.xy / 4).round()),
        replace(LINE, xy=LINE.xy + np.outer(POINT % 400 == 9, (300, 0))),
        *junk(0).values(),
        *(LINE[:count] for count in range(5)),
        Ink.from_strokes([np.zeros((50, 2))]),
    ]
    assert not any(map(position_jumps, inks))


def test_a_page_is_not_enrolled_if_one_line_of_it_jumps(tmp_path):
    page = synthetic_writer(0).write("\n".join(SENTENCES[:4]))
    moved = np.arange(len(page))[::-1] < 200
    page = replace(page, xy=page.xy + np.outer(moved & (np.arange(len(page)) % 2 == 0), (80, 0)))
    assert not position_jumps(page[passages(page)[0]])
    write_ink(page, file := tmp_path / "page.inkml")
    result = writerid("enroll", "--gallery", tmp_path, "--name", "A", file, status=1)
    assert POSITION_JUMPS in result.stderr
    assert not Gallery(tmp_path).snapshot().writers


def test_real_handwriting_does_not_jump(real_data):
    for corpus in sorted((real_data / "ink" / "dev").glob("*.h5")):
        assert not any(position_jumps(item.load()) for item in read_corpus(corpus)[::10])


def test_a_recording_on_two_tracks_jumps_in_every_line(real_data):
    ink = read_sample(real_data / "cases" / "ink" / "x_on_two_tracks.csv")
    assert all(position_jumps(ink[rows]) for rows in passages(ink))
    assert Embedder().read(ink, []).fault == POSITION_JUMPS
