from core.analysis import group
from core.analysis.group import groups_of
from core.identity.scoring import Backend
from tests.corpora import writerid
from tests.pages import lines, saved
from tests.writerid_app.engine_jobs import scanned


def test_groups_follow_the_hand_and_keep_the_media_apart(stocked_engine):
    samples = [lines(1), lines(0), lines(0, 0, 4), scanned(lines(0)), lines(1, 0, 4), lines(0, 8)]
    engine, readings = stocked_engine, [stocked_engine.read(sample) for sample in samples]
    assert groups_of(engine, readings) == [[1, 2, 5], [0, 4], [3]]
    assert groups_of(engine, readings[1:3]) == [[0, 1]]
    assert groups_of(engine, readings[:2]) == [[0], [1]]
    assert groups_of(engine, []) == []


def test_a_hand_that_fills_many_neighbourhoods_is_one_group(stocked_engine, monkeypatch):
    pages = [stocked_engine.read(lines(writer, first, 3)) for first in (4, 7) for writer in (0, 1)]
    monkeypatch.setattr(group, "NEIGHBOURHOOD", 5)
    monkeypatch.setattr(group, "LARGE", 2)
    sizes, weigh = [], Backend.mutual_ratios
    monkeypatch.setattr(
        Backend,
        "mutual_ratios",
        lambda self, r, *rest: sizes.append(len(r)) or weigh(self, r, *rest),
    )
    found = groups_of(stocked_engine, pages * 8)
    assert found == [list(range(0, 32, 2)), list(range(1, 32, 2))]
    assert max(sizes) <= 5


def test_a_group_that_joins_somebody_elses_name_is_warned_of(stocked_engine, tmp_path):
    stocked_engine.on(tmp_path / "gallery").enrol("A", lines(0, 0, 4))
    files = [saved(lines(1, first, 3), tmp_path / f"{first}") for first in (4, 7)]
    result = writerid("group", "--gallery", tmp_path / "gallery", "--enroll", 1, "A", *files)
    assert "is unlike what A wrote before" in result.stderr
