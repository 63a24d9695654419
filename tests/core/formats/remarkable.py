"""reMarkable pages, built from strokes."""

import struct

FINELINER, HIGHLIGHTER, ERASER = 17, 18, 6


def header(version):
    return f"reMarkable .lines file, version={version}".ljust(43).encode()


def old_page(strokes, version):
    """`strokes` are pairs of a tool and its points."""
    body = b"".join(
        struct.pack("<I12xI" if version == 3 else "<I16xI", tool, len(points))
        + b"".join(struct.pack("<2f12xf", x, y, 0.2) for x, y in points)
        for tool, points in strokes
    )
    return header(version) + struct.pack("<2I", 1, len(strokes)) + body


def _id(index, count):
    return bytes([index << 4 | 0xF, 0, count])


def _nested(index, content):
    return bytes([index << 4 | 0xC]) + struct.pack("<I", len(content)) + content


def _block(kind, content):
    return struct.pack("<I4B", len(content), 0, 2, 2, kind) + content


def _item(kind, parent, number, value):
    links = _id(1, parent) + _id(2, number) + _id(3, 0) + _id(4, 0) + b"\x54\0\0\0\0"
    return _block(kind, links + (_nested(6, value) if value else b""))


def layer(number, strokes, *, visible=True):
    """A stroke with no points is one that was erased."""
    shown = _nested(3, _id(1, 0) + bytes([0x21, visible]))
    blocks = _block(2, _id(1, number) + _nested(2, _id(1, 0)) + shown)
    blocks += _item(4, 1, number + 1, b"\2" + _id(2, number))
    for count, (tool, points) in enumerate(strokes, start=number + 2):
        packed = b"".join(struct.pack("<2f5xB", x, y, 51) for x, y in points)
        value = struct.pack("<BBIBIBdBf", 3, 0x14, tool, 0x24, 0, 0x38, 1, 0x44, 0)
        blocks += _item(5, number, count, packed and value + _nested(5, packed) + _id(6, 1))
    return blocks
