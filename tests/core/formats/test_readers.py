import csv
import gzip
import json
import struct
import sys
import uuid

import numpy as np
import pytest

from core.errors import SampleError
from core.formats import read_sample
from core.formats.direction import SURE, WEIGHTS, measures
from tests.core.formats.examples import FILES, PAGE, SCENE, STROKES, pot, zipped
from tests.core.formats.remarkable import FINELINER, old_page

SENSOR_COUNTS = {"uim/ink.uim": (4, 868), "uim/different_input_providers.uim": (16, 1056)}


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


@pytest.mark.parametrize(
    "name", ["a.pot", "a.wptt", "gzip.xopp", "zip.xopp", "iam.xml", "5.rm", "6.rm"]
)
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


def test_a_uim_stroke_that_was_erased_is_not_read(read):
    pytest.importorskip("uim")
    from uim.codec.writer.encoder.encoder_3_1_0 import UIMEncoder310
    from uim.model.ink import InkModel, InkTree
    from uim.model.inkdata.strokes import LayoutMask, Spline, Stroke, Style
    from uim.model.inkinput import inputdata as inputs
    from uim.model.inkinput.sensordata import InkState, SensorData
    from uim.model.semantics.node import StrokeGroupNode, StrokeNode

    model, device = InkModel(), inputs.InputDevice()
    channels = [
        inputs.SensorChannel(channel_type=axis, metric=inputs.InkSensorMetricType.LENGTH)
        for axis in (inputs.InkSensorType.X, inputs.InkSensorType.Y)
    ]
    sensors = inputs.SensorContext(
        sensor_channels_contexts=[
            inputs.SensorChannelsContext(channels=channels, input_device_id=device.id)
        ]
    )
    environment = inputs.Environment()
    context = inputs.InputContext(environment_id=environment.id, sensor_context_id=sensors.id)
    setup = model.input_configuration
    setup.add_environment(environment)
    setup.add_ink_device(device)
    setup.add_sensor_context(sensors)
    setup.add_input_context(context)
    model.ink_tree = InkTree()
    model.ink_tree.root = StrokeGroupNode(uuid.uuid4())
    for points, kept in zip(STROKES, (True, False), strict=True):
        sensed = SensorData(uuid.uuid4(), context.id, InkState.PLANE, timestamp=0)
        for channel, values in zip(channels, zip(*points, strict=True), strict=True):
            sensed.add_data(channel, list(values))
        model.sensor_data.add(sensed)
        if kept:
            spline = Spline(LayoutMask.X.value | LayoutMask.Y.value, [1.0] * 8)
            stroke = Stroke(uuid.uuid4(), sensor_data_id=sensed.id, spline=spline, style=Style())
            model.ink_tree.root.add(StrokeNode(stroke))
    ink = read("a.uim", UIMEncoder310().encode(model))
    assert (ink.stroke_count, ink.point_count) == (1, 3)


def test_a_remarkable_notebook_keeps_its_order_and_drops_deleted_pages(read):
    pages = [{"id": "b"}, {"id": "gone", "deleted": {"value": 1}}, {"id": "blank"}, {"id": "a"}]
    members = {
        f"{uuid.UUID(int=0)}.content": json.dumps({"cPages": {"pages": pages}}),
        "n/a.rm": SCENE,
        "n/gone.rm": SCENE,
        "n/b.rm": old_page([(FINELINER, [(0, 0), (5, 90)])], 5),
    }
    ink = read("notebook", zipped(members))
    assert [len(stroke) for stroke in ink.strokes()] == [2, 3, 2]
    assert ink.xy[2:, 1].min() > 90
    np.testing.assert_allclose(ink.channels["pressure"], 0.2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a", gzip.compress(b'{"version":"0.9","data":{"engine_snapshot":{}}}'), "Rnote.*xopp"),
        ("a.rnote", gzip.compress(b"{}"), "Rnote.*xopp"),
        ("a.zip", zipped({"index.notes.pb": ""}), "GoodNotes.*PDF"),
        ("a.goodnotes", zipped({"a": ""}), "GoodNotes.*PDF"),
        ("a.xml", '<?xml version="1.0"?>\n<!-- a -->\n<svg><path d="M0 0z"/></svg>', "SVG.*InkML"),
        ("a.hdf5", b"\x89HDF\r\n\x1a\n\0data_collection", "OpenHandWrite.*MarkWrite"),
        ("a.json", '{"type": "excalidraw", "elements": []}', "Excalidraw.*PNG"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "spreadsheet.*CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_format_that_is_not_read_is_named_with_what_to_export(read, name, content, message):
    with pytest.raises(SampleError, match=message):
        read(name, content)
