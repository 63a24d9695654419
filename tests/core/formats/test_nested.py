import json

import numpy as np
import pytest

from core.errors import SampleError
from core.formats.hints import AmbiguityError


def strokes_of(ink):
    """Each stroke's rows of x, y and time."""
    rows = np.column_stack([ink.xy, ink.time_ms])
    return [part.tolist() for part in np.split(rows, np.flatnonzero(ink.start))[1:]]


def records(stroke, /, **more):
    return [{"x": x, "y": y, "t": t, **more} for x, y, t in stroke]


def columns(stroke):
    return dict(zip("xyt", map(list, zip(*stroke, strict=True)), strict=True))


def numbered(strokes, key="stroke"):
    return [point for n, s in enumerate(strokes) for point in records(s, **{key: n})]


def xml(strokes, point):
    body = ("<s>" + "".join(point.format(*p) for p in s) + "</s>" for s in strokes)
    return f'<session><origin x="0" y="0"/>{"".join(body)}</session>'


ERASER = {"tool": "eraser", "points": records([[0, 0, 0]] * 9)}
LAYOUTS = {
    "strokes of records": lambda ss: [records(s) for s in ss],
    "signature_pad": lambda ss: [{"penColor": "black", "points": records(s)} for s in ss],
    "nested, with a stray position": lambda ss: {
        "origin": [{"x": 1, "y": 2}],
        "size": [[800, 600]],
        "page": {"strokes": [{"id": 1, "points": records(s)} for s in ss]},
    },
    "an eraser": lambda ss: [ERASER, *({"tool": "pen", "points": records(s)} for s in ss)],
    "a key for each stroke": lambda ss: {f"stroke_{n}": records(s) for n, s in enumerate(ss)},
    "records with a stroke number": numbered,
    "records with a number of any name": lambda ss: numbered(ss, "trazo"),
    "nested positions": lambda ss: [
        [{"position": {"x": x, "y": y}, "time": t} for x, y, t in s] for s in ss
    ],
    "numbers as text": lambda ss: [records([map(str, p) for p in s]) for s in ss],
    "rows of numbers": lambda ss: ss,
    "a list for each axis": lambda ss: {"ink": [list(columns(s).values()) for s in ss]},
    "columns for each stroke": lambda ss: {"strokes": [columns(s) for s in ss]},
    "strokes in each column": lambda ss: {key: [columns(s)[key] for s in ss] for key in "xyt"},
    "pandas columns": lambda ss: {
        key: {str(n): point[key] for n, point in enumerate(numbered(ss))}
        for key in ("x", "y", "t", "stroke")
    },
    "pandas split": lambda ss: {
        "columns": ["x", "y", "t", "stroke"],
        "data": [list(point.values()) for point in numbered(ss)],
    },
    "a header row": lambda ss: [["x", "y", "t", "stroke"], *([*p.values()] for p in numbered(ss))],
    "JSON Lines": lambda ss: "\n".join(map(json.dumps, numbered(ss))),
    "XML attributes": lambda ss: xml(ss, '<p X="{}" Y="{}" Time="{}"/>'),
    "XML elements": lambda ss: xml(ss, "<p><x>{}</x><y>{}</y><t>{}</t></p>"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_ink(read, written, assert_same, layout):
    ink = written[written.down]
    content = LAYOUTS[layout](strokes_of(ink))
    assert_same(read("a", content if isinstance(content, str) else json.dumps(content)), ink)


def test_a_pen_column_gives_hover(read, written, assert_same):
    x, y = written.xy.T.tolist()
    data = {"x": x, "y": y, "time": written.time_ms.tolist(), "pen": written.down.tolist()}
    assert_same(read("a.json", json.dumps({"data": data}, indent=1)), written)


def test_bare_numbers_in_another_order_are_asked_about(read, written, assert_same):
    ink = written[written.down]
    text = json.dumps([[[t, x, y] for x, y, t in stroke] for stroke in strokes_of(ink)])
    with pytest.raises(AmbiguityError, match="--columns"):
        read("a.json", text)
    assert_same(read("a.json", text, columns=("time", "x", "y")), ink)


def test_offsets_are_not_taken_for_positions(read, written):
    rows = np.column_stack([np.diff(written.xy, axis=0), written.start[1:]])
    with pytest.raises(AmbiguityError, match="not offsets"):
        read("a.json", json.dumps(rows.tolist()))


NINE = [[n, n * n, n] for n in range(9)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"name": "A" * 20_000}, "JSON holds no pen points"),
        ({"shapes": [{"points": [row[:2] for row in NINE]}]}, "no pen points"),
        ([{"x": n, "y": n, "width": 9, "height": 9} for n in range(9)], "no pen points"),
        ({"raw": records(NINE), "smooth": records(NINE)}, "two sets of points"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "'y' has 2 values"),
        ([{"x": 1, "y": 2}, {"x": None, "y": 2}], "point 2, x is empty"),
        ([{"x": 1, "y": 2}, {"x": 1, "y": float("nan")}], "point 2, y is NaN"),
        ([[1, 2], [1, 2, 3]], "2 and 3 values"),
        ('[{"x": 1, "y": 2}, {"x"', "JSON is damaged"),
        ("[" * 5000 + "]" * 5000, "nesting"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(read, content, cause):
    with pytest.raises(SampleError, match=cause):
        read("a.json", content if isinstance(content, str) else json.dumps(content))
