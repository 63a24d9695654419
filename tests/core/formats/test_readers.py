import csv
import struct
import sys

import numpy as np
import pytest

from core.errors import SampleError
from core.formats import read_sample
from core.formats.direction import SURE, WEIGHTS, measures
from tests.core.formats.examples import FILES, PAGE, STROKES, pot, zipped

SENSOR_COUNTS = {"uim/ink.uim": (4, 868), "uim/different_input_providers.uim": (24, 1466)}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_strokes(read, name):
    strokes = read(name, FILES[name], y_axis="down").strokes()
    shift = strokes[0][0] - STROKES[0][0] if name == "a.pot" else 0
    for found, expected in zip(strokes, STROKES, strict=True):
        np.testing.assert_array_equal(found - shift, expected)


def test_real_files_give_their_counts(real_data):
    pytest.importorskip("uim")
    with (real_data / "formats/EXPECTED.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        ink = read_sample(real_data / "formats" / row["file"])
        expected = SENSOR_COUNTS.get(row["file"], (int(row["strokes"]), int(row["points"])))
        assert (ink.stroke_count, ink.point_count) == expected, row["file"]


def test_real_handwriting_is_upright(real_data):
    for name in (
        "csv/*",
        "iam_ondb/*",
        "inkml/crohme*",
        "inkml/office*",
        "svc2004/*",
        "unipen/qt*",
    ):
        for path in (real_data / "formats").glob(name):
            assert measures(read_sample(path)) @ WEIGHTS > SURE, path.name


def test_wacoms_table_mixes_milliseconds_and_seconds(real_data):
    ink = read_sample(real_data / "formats/csv/wacom_ink.csv")
    assert 6000 < np.ptp(ink.time_ms) < 7000
    assert 3 < np.median(np.diff(ink.time_ms)) < 5


def test_unipen_columns_resolutions_and_hover(read):
    text = """.COMMENT two 2\n numbers 3\n.COORD T Y X\n.X_POINTS_PER_MM 10
        .Y_POINTS_PER_INCH 508\n.PEN_DOWN 0 20 1\n10 40 2\n.PEN_UP\n20 60 3\n.PEN_DOWN\n.PEN_UP"""
    ink = read("a", text, y_axis="up")
    assert ink.xy.tolist() == [[1, -10], [2, -20], [3, -30]]
    assert (ink.down.tolist(), ink.time_ms.tolist()) == ([True, True, False], [0, 10, 20])


def test_unipen_outlines_are_taken_as_y_up(read):
    assert read("a.unp", ".PEN_DOWN\n0 5\n1 5\n1 6\n0 6\n" * 3).xy[0].tolist() == [0, -5]


def test_unipen_includes_are_not_followed(read, tmp_path):
    (tmp_path / "b.dat").write_bytes(FILES["a.dat"])
    with pytest.raises(SampleError, match="never followed"):
        read("a.dat", ".VERSION 1.0\n.INCLUDE b.dat\n")


def test_iam_time_keeps_its_hundredths(read):
    assert read("a.xml", FILES["iam.xml"]).time_ms[0] == pytest.approx(12925513510, abs=0.01)


def test_pages_and_characters_do_not_overlap(read):
    pages = read("a.xopp", f"<xournal>{PAGE}<page/>{PAGE}</xournal>")
    assert pages.xy[5:, 1].min() > pages.xy[:5, 1].max()
    assert pages.channels["pressure"][:3].tolist() == [0.5, 0.25, 0.25]
    characters = read("a.pot", pot() * 21)
    assert characters.xy[5:10, 0].min() > characters.xy[:5, 0].max()
    assert characters.xy[-5:, 1].min() > characters.xy[:5, 1].max()


@pytest.mark.parametrize("name", ["a.pot", "a.wptt", "gzip.xopp", "zip.xopp", "iam.xml"])
def test_a_file_cut_short_is_refused(read, name):
    with pytest.raises(SampleError, match=r"cut short|damaged"):
        read(name, FILES[name][:-12])


def test_a_zipped_will_page_is_turned_upright(read):
    paths = pytest.importorskip("uim.codec.format.WILL_2_0_0_pb2")
    path = paths.Path(data=[100, 200, 100, 0], strokeWidth=[1], strokeColor=[0], decimalPrecision=2)
    message = path.SerializeToString()
    members = {
        "sections/media/paths.protobuf": struct.pack("B", len(message)) + message,
        "sections/section0.svg": '<svg><g transform="matrix(0 1 -1 0 592 0)"/></svg>',
    }
    np.testing.assert_allclose(read("a.will", zipped(members)).xy, [[-2, 1], [-2, 2]])


def test_without_wacoms_library_the_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "uim.codec.parser.uim", None)
    with pytest.raises(SampleError, match=r"writerid\[wacom\]"):
        read("a.uim", b"RIFF\4\0\0\0UINK")
