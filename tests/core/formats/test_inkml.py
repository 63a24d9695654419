import numpy as np
import pytest

from core.errors import SampleError


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def layout(*channels, more=""):
    return f"<traceFormat>{''.join(f'<channel name={c}/>' for c in channels)}{more}</traceFormat>"


@pytest.mark.parametrize(
    ("trace", "points"),
    [
        ("1 2, 3.5 -4e1,\n", [[1, 2], [3.5, -40]]),
        ("10 20,'1'2,\"1\"-1,0 0", [[10, 20], [11, 22], [13, 23], [15, 24]]),
        ("10-20,'1-5,2-6,!0!0", [[10, -20], [11, -5], [13, -6], [0, 0]]),
        ("10 20, * 21, '2 *, * *", [[10, 20], [10, 21], [12, 21], [14, 21]]),
        ("#A -#10, 1.5.5", [[10, -16], [1.5, 0.5]]),
        ("1 2 700, 3 4 800", [[1, 2], [3, 4]]),
    ],
)
def test_the_trace_grammar(read, trace, points):
    assert read("a.inkml", ink(f"<trace>{trace}</trace>")).xy.tolist() == points


def test_differences_end_with_their_trace(read):
    found = read("a.xml", ink("<trace>1 1,'1'1</trace><trace>5 5,6 6</trace>"))
    assert [stroke.tolist() for stroke in found.strokes()] == [[[1, 1], [2, 2]], [[5, 5], [6, 6]]]


def test_each_trace_follows_its_own_context(read):
    swapped = layout('"Y" units="cm"', '"X" units="cm" orientation="-ve"')
    body = f"""<definitions>
        <context xml:id="a">{layout('"X" units="mm"', '"Y" units="mm"')}</context>
        <context xml:id="b">{swapped}</context><context xml:id="c" contextRef="#b"/></definitions>
        <trace contextRef="#a">1 2</trace>
        <traceGroup contextRef="#c"><trace>1 2</trace></traceGroup>
        <context contextRef="#b"/><trace>3 4</trace>"""
    assert read("a.inkml", ink(body)).xy.tolist() == [[1, 2], [-20, 10], [-40, 30]]


def test_resolutions_and_ranges_are_honoured(read):
    properties = "".join(
        f'<channelProperty channel="{name}" name="resolution" value="{value}" units="1/{unit}"/>'
        for name, value, unit in [("X", 100, "in"), ("Y", 400, "in"), ("OTx", 100, "deg")]
    )
    channels = layout('"X"', '"Y"', '"F" max="200"', '"OTx"', '"T" units="s"')
    body = f"""<definitions><context xml:id="c"><inkSource>{channels}
        <channelProperties>{properties}</channelProperties></inkSource></context></definitions>
        <trace contextRef="#c">100 400 50 3000 2</trace>"""
    found = read("a.inkml", ink(body))
    np.testing.assert_allclose(found.xy, [[100, 100]])
    assert (found.channels["pressure"], found.channels["tilt_x"], found.time_ms) == (0.25, 30, 2000)


def test_a_canvas_transform_is_applied(read):
    mapping = '<mapping type="affine"><affine>1 0 5, 0 -1 10,</affine></mapping>'
    body = f"<context><canvasTransform>{mapping}</canvasTransform></context><trace>1 2</trace>"
    assert read("a.inkml", ink(body)).xy.tolist() == [[6, 8]]


def test_hover_continuations_and_views(read):
    body = """<definitions><trace xml:id="unused">9 9</trace><trace xml:id="shown">8 8</trace>
        </definitions><trace id="0" continuation="begin">0 0</trace>
        <trace continuation="end">1 1</trace><trace type="penUp">2 2</trace><trace/>
        <traceGroup><traceView traceDataRef="0"/><traceView traceDataRef="#shown"/></traceGroup>"""
    found = read("a.inkml", ink(body))
    assert found.xy[:, 0].tolist() == [0, 1, 2, 8]
    assert (found.stroke_count, found.point_count) == (2, 3)


def test_intermittent_and_missing_channels(read):
    buttons = '<intermittentChannels><channel name="B1"/></intermittentChannels>'
    body = layout('"X"', '"Y"', more=buttons) + "<trace>1 2 T, 3 4, 5 6 ?</trace>"
    assert read("a.inkml", ink(body)).point_count == 3
    assert not read("a.inkml", ink(layout('"X"', '"Y"', '"F"') + "<trace>1 2</trace>")).channels


@pytest.mark.parametrize(
    "marked",
    [
        '<trace brushRef="#mask">0 5, 9 5</trace>',
        '<trace brushRef="#wider">0 5, 9 5</trace>',
        '<trace brushRef="#chisel">0 5, 9 5</trace>',
        '<traceGroup brushRef="#mask"><trace>0 5, 9 5</trace></traceGroup>',
        '<trace contextRef="#marking">0 5, 9 5</trace>',
        '<context brushRef="#mask"/><trace>0 5, 9 5</trace>',
    ],
)
def test_a_highlighter_is_not_writing(read, marked):
    body = f"""<definitions><context xml:id="marking" brushRef="#mask"/>
        <brush xml:id="pen"><brushProperty name="transparency" value="40"/></brush>
        <brush xml:id="mask"><brushProperty name="rasterOp" value="maskPen"/></brush>
        <brush xml:id="wider" brushRef="#mask"><brushProperty name="width" value="9"/></brush>
        <brush xml:id="chisel" brushRef="#pen"><brushProperty name="tip" value="rectangle"/></brush>
        </definitions><trace>1 1</trace>{marked}<trace brushRef="#pen">2 2</trace>"""
    assert read("a.inkml", ink(body)).xy.tolist() == [[1, 1], [2, 2]]


@pytest.mark.parametrize(
    ("default", "trace", "down"),
    [
        ("", "0 0 T, 1 5, 2 0 F, 9 0 ?, 10 0 T, 11 5 *", [1, 1, 0, 0, 1, 1]),
        ("", "0 0, 1 5 T", [0, 1]),
        ('default="T"', "0 0, 1 5 F", [1, 0]),
    ],
)
def test_an_intermittent_tip_switch_holds_until_it_changes(read, default, trace, down):
    tip = f'<intermittentChannels><channel name="S" {default}/></intermittentChannels>'
    body = layout('"X"', '"Y"', more=tip) + f'<trace type="indeterminate">{trace}</trace>'
    assert read("a.inkml", ink(body)).down.tolist() == down


@pytest.mark.parametrize(
    ("traces", "down"),
    [
        (["0 0 T, 1 5 T, 2 0 F, 9 0 T"], [1, 1, 0, 1]),
        (["0 0 T, 1 5 T", "2 0 F, 9 0 F"], [1, 1, 0, 0]),
        (["0 0 F, 1 5 F"], [1, 1]),
    ],
)
def test_a_tip_switch_that_is_used_overrides_the_type(read, traces, down):
    body = layout('"X"', '"Y"', '"S"') + "".join(f"<trace>{trace}</trace>" for trace in traces)
    assert read("a.inkml", ink(body)).down.tolist() == down


@pytest.mark.parametrize(
    ("views", "strokes"),
    [
        (['"#a" from="1" to="2"'], [[1, 2]]),
        (['"#a" from="3"'], [[3, 4]]),
        (['"#a" to="1"', '"#a" from="3"'], [[1], [3, 4]]),
        (['"#a" to="3"', '"#a" from="2"'], [[1, 2, 3, 4]]),
        (['"#group" from="2"'], [[5, 6, 7]]),
        (['"#group" from="1:4" to="2:2"'], [[4], [5, 6]]),
        (['"#group" from="1:2" to="1:3"'], [[2, 3]]),
        (['"#tail" to="2"'], [[2, 3]]),
    ],
)
def test_a_view_shows_its_range(read, views, strokes):
    body = """<definitions><traceGroup xml:id="group"><trace xml:id="a">1 0,'1'0,1 0,1 0</trace>
        <trace>5 0,6 0,7 0</trace></traceGroup>
        <traceView xml:id="tail" traceDataRef="#a" from="2"/></definitions>"""
    body += "".join(f"<traceView traceDataRef={view}/>" for view in views)
    assert [stroke[:, 0].tolist() for stroke in read("a.inkml", ink(body)).strokes()] == strokes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ink("<trace>1 2, NaN 3</trace>"), "x of point 2 is NaN"),
        (ink("<trace>1 2, '1'1e999</trace>"), "y of point 2 is infinite"),
        (ink("<trace>1 2, 3</trace>"), "trace 1, point 2 has 1 values"),
        (ink("<trace>1 2,, 3 4</trace>"), "a point is empty"),
        (ink("<trace>1 two</trace>"), "not numbers"),
        (ink('<trace contextRef="other.xml#c">1 2</trace>'), "not defined"),
        (ink('<context xml:id="a" contextRef="#a"/>'), "nesting"),
        (ink("<traceGroup>" * 200 + "</traceGroup>" * 200), "nesting"),
        (ink(""), "no pen strokes"),
        (ink("<trace>1 2</trace>")[:-4], "damaged"),
        ('<!DOCTYPE ink [<!ENTITY a "1 2">]>' + ink("<trace>&a;</trace>"), "entities"),
        ('<!DOCTYPE ink [<!ENTITY a SYSTEM "b.txt">]>' + ink("<trace>&a;</trace>"), "entities"),
        ('<!DOCTYPE ink [<!ATTLIST trace a CDATA "b">]>' + ink(""), "default attributes"),
        (ink('<trace><include href="b.txt"/></trace>'), "includes"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(SampleError, match=cause):
        read("a.inkml", text)
