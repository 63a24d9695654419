"""Small files of each format, built from two strokes."""

import gzip
import io
import json
import struct
import zipfile

from tests.core.formats.remarkable import ERASER, FINELINER, HIGHLIGHTER, header, layer, old_page

STROKES = [[(10, 10), (10, 50), (14, 60)], [(0, 30), (30, 28)]]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def each_stroke(stroke, point):
    return "".join(stroke.format("".join(point.format(*p) for p in s)) for s in STROKES)


def pot():
    pairs = [pair for stroke in STROKES for pair in (*stroke, (-1, 0))] + [(-1, -1)]
    body = b"".join(struct.pack("<2h", *pair) for pair in pairs)
    return struct.pack("<H4sH", 8 + len(body), b"\xa1\xb0", len(STROKES)) + body


def wptt():
    rest = b"WPTT\0\0\0\0#note\0" + struct.pack("<20sH20s", b"GB", 2, b"short")
    body = b"".join(
        struct.pack(f"<H{2 * len(s)}H", len(s), *(10 * v for point in s for v in point))
        for s in STROKES
    )
    header = struct.pack("<I", 4 + len(rest)) + rest
    return header + struct.pack("<3I", len(body) + 14, 1, len(STROKES)) + body + b"\0\0"


PAGE = (
    "<page><layer>"
    + each_stroke('<stroke tool="pen" width="2 1 0.5">{}</stroke>', "{} {} ")
    + '<stroke tool="highlighter">1 1 2 2</stroke><stroke tool="eraser">1 1 2 2</stroke>'
    + "</layer></page>"
)
XOURNAL = f"<xournal>{PAGE}</xournal>"
IAM = each_stroke("<Stroke>{}</Stroke>", '<Point x="{}" y="{}" time="12925513.51"/>')
TEXTS = {
    "a.inkml": "<ink>" + each_stroke("<trace>{}</trace>", "{} {},") + "</ink>",
    "iam.xml": f"<WhiteboardCaptureSession><StrokeSet>{IAM}</StrokeSet></WhiteboardCaptureSession>",
    "a.dat": ".VERSION 1.0\n.COORD X Y\n" + each_stroke(".PEN_DOWN\n{}.PEN_UP\n", " {} {}\n"),
    "a.csv": "x,y,pen\n" + each_stroke("{}0,0,0\n", "{},{},1\n"),
    "plain.xopp": XOURNAL,
    "rows.json": json.dumps(STROKES),
    "records.json": json.dumps([[{"x": x, "y": y} for x, y in stroke] for stroke in STROKES]),
    "points.xml": "<all>" + each_stroke("<s>{}</s>", '<p x="{}" y="{}"/>') + "</all>",
}
TOOLS = [*((FINELINER, s) for s in STROKES), (HIGHLIGHTER, STROKES[0]), (ERASER, STROKES[0])]
SCENE = header(6) + layer(11, [*TOOLS, (FINELINER, [])]) + layer(31, TOOLS, visible=False)
FILES = {
    **{name: text.encode() for name, text in TEXTS.items()},
    "gzip.xopp": gzip.compress(XOURNAL.encode(), mtime=0),
    "zip.xopp": zipped({zipfile.ZipInfo("content.xml"): XOURNAL}),
    "a.wptt": wptt(),
    "a.pot": pot(),
    "3.rm": old_page(TOOLS, 3),
    "5.rm": old_page(TOOLS, 5),
    "6.rm": SCENE,
}
