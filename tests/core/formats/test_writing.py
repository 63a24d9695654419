import csv
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import WriterIdError
from core.formats import read_sample, write_ink
from core.formats.names import safe_file_name
from core.formats.spreadsheet import write_table
from core.ink.ink import Ink

VALUES = st.floats(-1e15, 1e15) | st.integers(-2000, 2000).map(float) | st.just(1.234)
POINT = st.tuples(
    VALUES, VALUES, VALUES, st.floats(0, 1), st.sampled_from(["hover", "start", "on"])
)


@pytest.mark.parametrize("suffix", [".inkml", ".csv"])
@given(points=st.lists(POINT, max_size=12), timed=st.booleans())
def test_nothing_is_lost(tmp_path_factory, suffix, points, timed):
    *numbers, state = map(np.array, zip((1.0, 2.0, 3.0, 0.5, "start"), *points, strict=True))
    x, y, time, pressure = numbers
    down = state != "hover"
    start = down & ((state == "start") | ~np.r_[False, down[:-1]])
    channels = {"pressure": pressure, "altitude": pressure, "tilt_x": x, '=<z> "1"': y}
    ink = Ink(np.column_stack([x, y]), down, start, time if timed else None, channels)
    path = tmp_path_factory.getbasetemp() / f"ink{suffix}"
    write_ink(ink, path)
    np.testing.assert_equal(vars(read_sample(path)), vars(ink))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_saved_ink_is_private_even_over_a_public_file(tmp_path, written):
    path = tmp_path / "a.csv"
    path.touch(0o644)
    write_ink(written, path)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [("a.doc", "inkml or"), ("no/a.csv", "cannot be written")]
)
def test_a_bad_destination_is_named(tmp_path, written, name, cause):
    with pytest.raises(WriterIdError, match=cause):
        write_ink(written, tmp_path / name)


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    write_table(tmp_path / "a.csv", ["@name", "n"], [["=1+1", -1], ["\t-é,\n", 0.5]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'@name", "n"], ["'=1+1", "-1"], ["'\t-é,\n", "0.5"]]


@pytest.mark.parametrize("separator", ";\t")
def test_text_stays_text_where_another_separator_is_assumed(tmp_path, separator):
    write_table(tmp_path / "a.csv", ["n", "name"], [[1, f"a{separator}=1+1{separator}b; -c"]])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file, delimiter=separator))[1][1] == "'=1+1"
    assert "b; -c" in (tmp_path / "a.csv").read_text()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../a/b", "_a_b"),
        ("..", "_"),
        ("nul.txt", "_nul.txt"),
        ("写字 A. ", "写字 A"),
        ("é" * 99, "é" * 60),
    ],
)
def test_safe_file_names(text, name):
    assert safe_file_name(text) == name
