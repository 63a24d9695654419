from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from core.errors import SampleError
from core.formats.hints import AmbiguityError


def table(header, *columns, separator=","):
    rows = [header.split(",")] if header else []
    rows += zip(*(np.asarray(column).tolist() for column in columns), strict=True)
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def plain(ink, header="x,y,time,pen", **options):
    return table(header, *ink.xy.T, ink.time_ms, ink.down.astype(int), **options)


def with_row(text, row, at=50):
    lines = text.splitlines()
    return "\n".join([*lines[:at], row, *lines[at:]])


def with_column(text, heading, cell, separator=",", *, first=False):
    lines = text.replace(",", separator).splitlines()
    cells = [heading, *[cell] * (len(lines) - 1)]
    pairs = zip(cells, lines, strict=True) if first else zip(lines, cells, strict=True)
    return "".join(separator.join(pair) + "\n" for pair in pairs)


def rows_of(text):
    return np.loadtxt(text.splitlines()[1:], delimiter=",")


def summed(text, label, statistic):
    row = ",".join(f"{value:.2f}" for value in statistic(rows_of(text), axis=0))
    return with_column(text, "who", "Anna", first=True) + f"{label},{row}\n"


SAVED_AS = {
    "plain": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "aligned": lambda text: text.replace(",", "   "),
    "bars": lambda text: text.replace(",", " | "),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": lambda text: text.replace(",", " ").replace(".", ","),
    "quoted decimal commas": lambda text: "\n".join(
        '"' + line.replace(",", '"|"').replace(".", ",").replace("|", ",") + '"'
        for line in text.splitlines()
    ),
    "titles": lambda text: "sep=,\nSession 2, day 3\nRate,200,Levels,1024\n\n" + text,
    "empty rows": lambda text: text.replace(",0\n", ",0\n\n,,,\n"),
    "footer": lambda text: text + "\nExported on 3 May\n",
    "totals": lambda text: "n," + text.replace("\n", "\n7,")[:-2] + "Total,9000,8000,7000,1\n",
    "a total in an ignored column": lambda text: summed(text, "Total", np.sum),
    "a total in any language": lambda text: summed(text, "Yhteensä", np.sum),
    "a total with no label": lambda text: summed(text, "", np.sum),
    "a mean in any language": lambda text: summed(text, "Keskiarvo", np.mean),
    "statistics": lambda text: summed(text, "Max", np.max) + "Min:,0,0,0,0\n\nSD,4,4,4,1\n",
    "a total labelled last": lambda text: with_column(text, "note", "") + "9,9,9,1,Grand total",
    "a subtotal": lambda text: with_row(with_column(text, "n", "a"), "9,9,9,1,Anna Total"),
    "a total on top": lambda text: with_row(with_column(text, "n", "a"), "9,9,9,1,Sum", 1),
    "a writer called Max": lambda text: with_column(text, "who", "Max", first=True),
    "a count": lambda text: with_row(text, str(len(rows_of(text))), 1),
    "a labelled count": lambda text: with_row(text, f"DataSize: {len(rows_of(text))}", 1),
    "a marker": lambda text: with_row(text, "!END_OF_TRIAL 1 harbour"),
    "a marker in cells": lambda text: with_row(text, "MSG,1200,3,start"),
    "a marker with spaces": lambda text: with_row(text, "TRIAL 2 3").replace(",", " "),
    "a remark": lambda text: with_row(text, "second try"),
    "a timed event": lambda text: with_row(with_column(text, "note", ""), ",,392,,beep"),
    "a header with other separators": lambda text: (
        "x, y, Time (ms), pen" + text[12:].replace(",", "\t")
    ),
    "numbered rows": lambda text: "".join(
        f"{n}," * bool(n) + line for n, line in enumerate(text.splitlines(True))
    ),
    "notes with numbers": lambda text: with_column(text, "note", "44 ℃, 51 µm, 7 8, № 15", "\t"),
    "notes with spaces": lambda text: with_column(text, "note", "2 more tries", " "),
    "notes left out": lambda text: with_column(text, "note", "", " "),
    "notes with commas": lambda text: with_column(text, "note", "slow, 2, tired"),
    "notes with line breaks": lambda text: with_column(text, "note", '"one\r\n\r\n""2"", 3"'),
    "notes with line breaks first": lambda text: with_column(text, "n", '"a\nb"', first=True),
    "a NUL in a note": lambda text: with_column(text, "note", "").replace(",\n", ",a\0\n", 1),
    "ditto marks": lambda text: with_column(text, "note", '"', "\t"),
    "settings in JSON above": lambda text: '{"rate": 125}\n' + text,
    "colours": lambda text: "colour," + text.replace("\n", "\n#00ff00,")[:-8],
    "a column of words": lambda text: "word," + text.replace("\n", "\nmean,")[:-5],
    "units row": lambda text: text.replace("\n", "\nmm,mm,ms,\n", 1),
    "numpy header": lambda text: "# " + text,
    "old line ends": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252 title": lambda text: ("Café\n" + text).encode("cp1252"),
    "words": lambda text: text.replace(",0\n", ",PEN_UP\n").replace(",1\n", ",Down\n"),
    "booleans": lambda text: text.replace(",0\n", ",FALSE\n").replace(",1\n", ",TRUE\n"),
}


@pytest.mark.parametrize("change", SAVED_AS)
def test_a_table_gives_the_same_ink_however_it_is_saved(read, written, assert_same, change):
    assert_same(read("a.csv", SAVED_AS[change](plain(written))), written)


@pytest.mark.parametrize(
    "header",
    ["X,Y,T,Button", "Pos X (mm),Pos Y (mm),Time [ms],Pen Down", "xCoord,yCoord,timeMs,pen_status"],
)
def test_usual_names(read, written, assert_same, header):
    assert_same(read("a.csv", plain(written, header)), written)


@pytest.mark.parametrize("per_ms", [1e-3, 1, 1e3, 1e6])
def test_time_in_any_unit(read, written, assert_same, per_ms):
    text = table("x,y,t,pen", *written.xy.T, written.time_ms * per_ms, 1 * written.down)
    assert_same(read("a.csv", text), written)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%dT%H:%M:%S.%f", "%d.%m.%Y %H:%M:%S.%f", "%m/%d/%y %I:%M:%S.%f %p"]
)
def test_time_of_day_across_midnight(read, written, form):
    start = datetime(2020, 1, 1, 23, 59, 59)
    clock = [f"{start + timedelta(milliseconds=time):{form}}" for time in written.time_ms]
    found = read("a.csv", table("x,y,t,pen", *written.xy.T, clock, 1 * written.down))
    np.testing.assert_allclose(found.time_ms - found.time_ms[0], written.time_ms, atol=0.01)


def test_hover_from_pressure_or_an_inverted_flag(read, written, assert_same):
    stroke = np.cumsum(written.start)
    for name, values in {
        "pressure": 700 * written.down,
        "in_air": 1 * ~written.down,
        "stroke": np.where(written.down, stroke, -1),
        "stroke_id": stroke * written.down,
    }.items():
        assert_same(
            read("a.csv", table(f"x,y,{name}", *written.xy.T, values)), written, timed=False
        )


def test_strokes_without_hover(read, written, assert_same):
    ink = written[written.down]
    last = np.r_[ink.start[1:], True]
    for name, values in [
        ("stroke", np.cumsum(ink.start) - 1),
        ("stroke", [f"s{number}" for number in np.cumsum(ink.start)]),
        ("eos", 1 * last),
        ("pen_up", 1 * last),
        ("status", 1 * ink.start),
        ("status", 1 * ~ink.start),
    ]:
        assert_same(read("a.csv", table(f"x,y,{name}", *ink.xy.T, values)), ink, timed=False)
    blocks = "x y\n" + "\n".join(table("", *s.T, separator=" ") for s in ink.strokes())
    assert_same(read("a.txt", blocks), ink, timed=False)


@pytest.mark.parametrize("order", ["svc", "bit"])
def test_recordings_with_hover(read, written, assert_same, order):
    x, y, time, button = written.xy[:, 0], -written.xy[:, 1], written.time_ms, 1 * written.down
    azimuth, altitude, pressure = 1200 + 0 * button, 450 + 0 * button, 1023 * button
    columns = [x, y, time, button, azimuth, altitude]
    columns = columns if order == "svc" else [time, button, azimuth, altitude, x, y]
    found = read("a.txt", f"{len(x)}\n" + table("", *columns, pressure, separator=" "))
    assert_same(found, written)
    assert [found.channels[name][0] for name in ("azimuth", "altitude", "pressure")] == [120, 45, 1]


def test_in_svc2004_a_zero_opens_a_stroke(read, written, assert_same):
    ink = written[written.down]
    rows = table("", ink.xy[:, 0], -ink.xy[:, 1], ink.time_ms, 1 * ~ink.start, separator=" ")
    assert_same(read("U1S1.TXT", f"{len(ink)}\n{rows}"), ink)
    with pytest.raises(SampleError, match="cut short"):
        read("U1S1.TXT", f"{len(ink) + 50}\n{rows}")


@pytest.mark.parametrize(
    ("text", "hint", "value", "strokes"),
    [
        ("1,2,1\n2,3,0\n3,5,1\n", "columns", ("x", "y", "pen"), 2),
        ("a,b,c\n1,2,1\n2,3,0\n3,5,1\n", "columns", ("x", "y", "-"), 1),
        ("x;y\n1,234;2,345\n1,235;2,346\n", "decimal", "comma", 1),
        ("x;y\n998;5\n1.002;6\n", "decimal", "comma", 1),
        ("x,y,t\n1,2,0\n2,3,0.25\n", "time_unit", "s", 1),
        ("x,y,status\n1,2,3\n2,3,0\n3,4,3\n", "pen_flag", "touching", 2),
        ("x,y,t\n0,0,0\n1,1,10\n2,2,20\n9,0,300\n9,1,310\n", "lifts", "pauses", 2),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(read, text, hint, value, strokes):
    with pytest.raises(AmbiguityError, match="--" + hint.replace("_", "-")) as raised:
        read("a.csv", text, y_axis="down")
    assert raised.value.hint == hint
    assert read("a.csv", text, y_axis="down", **{hint: value}).stroke_count == strokes


def test_the_other_mark_is_a_thousands_separator_only_before_three_digits(read):
    ink = read("a.csv", "x;y_down\n0,5;4.996003e-16\n0,75;4.996e-16\n")
    assert ink.xy[:, 1].tolist() == [4.996003e-16, 4.996e-16]


def test_thousands_separators(read):
    for text in ('x,y_down\n"1,234.5",7\n', "x;y_down\n1.234,5;7\n", "x;y_down\n1 234,5;7\n"):
        assert read("a.csv", text + text.splitlines()[1]).xy[0].tolist() == [1234.5, 7]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("NaN,2,1", "line 3, x is NaN"),
        ("1,-inf,1", "line 3, y is infinite"),
        ("1,,1", "line 3, y is empty"),
        ("1,#DIV/0!,1", "line 3, y is '#DIV/0!'"),
        ("#REF!,2,1", "line 3, x is '#REF!'"),
        ("#N/A,2,1", "line 3, x is '#N/A'"),
        ("1,5,2,5,1", "Line 3 has 5 values"),
        ("1,2,maybe", "line 3, the pen's state is 'maybe'"),
        ("abc,2,1", "line 3, x is 'abc'"),
        ("NA,NA,0", "line 3, x is 'NA'"),
        (",,up", "line 3, x is empty"),
        ("17", "Line 3 has 1 value"),
        ("y,x,pen", "Line 3 stands among the points"),
        ("word,length,score", "Line 3 stands among the points"),
    ],
)
def test_a_bad_row_is_named(read, row, cause):
    with pytest.raises(SampleError, match=cause):
        read("a.csv", f"x,y,pen\n1,2,1\n{row}\n3,4,1\n", y_axis="down")


def test_a_flag_that_never_changes_does_not_join_the_strokes(read, written, assert_same):
    ink = written[written.down]
    ink = replace(ink, time_ms=ink.time_ms + 200 * np.cumsum(ink.start))
    with pytest.raises(AmbiguityError, match="--lifts"):
        read("a.csv", plain(ink))
    assert_same(read("a.csv", plain(ink), lifts="pauses"), ink)
    pressed = table("x,y,pen,pressure", *written.xy.T, [1] * len(written), 700 * written.down)
    assert_same(read("a.csv", pressed), written, timed=False)


def test_one_stroke_with_a_rest_in_it_is_not_asked_about(read):
    rows = "0,0,0,1\n1,1,10,1\n2,2,20,1\n3,3,300,1\n4,4,310,1\n"
    assert read("a.csv", "x,y_down,time_ms,pen\n" + rows).stroke_count == 1


def test_one_heading_over_both_angles(read, written, assert_same):
    button = 1 * written.down
    angles = 1230 + 0 * button, 560 + 0 * button
    columns = written.time_ms, button, *angles, *written.xy.T, 500 * button
    header = "TIME,BUTTONS,ORIENTATION,X,Y,PEN PRESSURE"
    ink = read("a.txt", table(header, *columns, separator="\t"))
    assert_same(ink, written)
    assert (ink.channels["azimuth"][0], ink.channels["altitude"][0]) == (123, 56)


@pytest.fixture
def touching(written):
    """With no hover, and a wait at each lift."""
    ink = written[written.down]
    return replace(ink, time_ms=ink.time_ms + 200 * np.cumsum(ink.start))


@pytest.mark.parametrize("kind", ["number", "first", "last", "counter"])
@pytest.mark.parametrize("lifts", [None, "pauses"])
def test_a_column_of_any_name_separates_strokes(read, touching, assert_same, kind, lifts):
    rows, stroke = np.arange(len(touching)), np.cumsum(touching.start)
    ink = replace(touching, time_ms=touching.time_ms + 500 * (rows > 5))  # a rest in a stroke
    values = {
        "number": stroke,
        "first": 1 * ink.start,
        "last": 1 * np.r_[ink.start[1:], True],
        "counter": rows - np.flatnonzero(ink.start)[stroke - 1],
    }[kind]
    text = table("row,word,line_number,x,y,t", rows, stroke // 4, values, *ink.xy.T, ink.time_ms)
    assert_same(read("a.csv", text, lifts=lifts), ink)


def test_a_column_that_may_be_the_pens_is_asked_about(read, written, touching):
    some = table("zug,x,y,t", np.cumsum(touching.start) * 3 // 4, *touching.xy.T, touching.time_ms)
    for text in (some, table("x,y,zug", *written.xy.T, 1 * written.down)):
        with pytest.raises(AmbiguityError, match=r"'zug'.*--columns"):
            read("a.csv", text)


@pytest.mark.parametrize("end", ["first", "last"])
def test_end_points_at_either_end(read, touching, assert_same, end):
    marks = touching.start if end == "first" else np.r_[touching.start[1:], True]
    rows = table("", *touching.xy.T, touching.time_ms, 1 * marks, separator=" ")
    assert_same(read("a.sig", f"X, Y, TStamp, EndPts\n{rows}"), touching)


@pytest.mark.parametrize("above", ["Stroke 1", "PEN_DOWN", "---", "{count}"])
def test_a_row_above_each_stroke(read, touching, assert_same, above):
    strokes = [
        f"{above.format(count=len(stroke))}\n" + table("", *stroke.T, separator=" ")
        for stroke in touching.strokes()
    ]
    assert_same(read("a.txt", "x y\n" + "".join(strokes)), touching, timed=False)


def test_points_under_pen_up_are_hover(read, written, assert_same):
    lines = table("", *written.xy.T).splitlines(True)
    changes = np.diff(written.down, prepend=False)
    said = np.where(changes, np.where(written.down, "PEN_DOWN\n", "PEN_UP\n"), "")
    text = "x,y\n" + "".join(map(str.__add__, said, lines))
    assert_same(read("a.csv", text), written, timed=False)


def test_a_labelled_count_shows_a_table_cut_short(read, written):
    with pytest.raises(SampleError, match="cut short"):
        read("a.csv", with_row(plain(written), f"Points: {len(written) + 50}", 1))
