"""Which reader a file needs. Content decides, because .xml, .txt and .dat say nothing."""

import json
import re

PICTURES = ("image", "pdf")
HEAD_BYTES = 65536

# A file with one of these suffixes claims to be a sample, so in a folder its damage is reported.
READERS = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff"), "image"),
    **dict.fromkeys((".webp", ".bmp", ".gif"), "image"),
    **dict.fromkeys((".heic", ".heif"), "heic"),
    ".pdf": "pdf",
    **dict.fromkeys((".inkml", ".ink"), "inkml"),
    **dict.fromkeys((".unp", ".unipen"), "unipen"),
    **dict.fromkeys((".svc", ".bit"), "table"),
    **dict.fromkeys((".xopp", ".xoj"), "xournal"),
    ".pot": "pot",
    ".wptt": "wptt",
    **dict.fromkeys((".uim", ".will"), "wacom"),
}
SHARED_SUFFIXES = frozenset((".xml", ".txt", ".dat", ".csv", ".tsv"))  # ink or anything else
SUFFIXES = frozenset(READERS) - {".heic", ".heif"} | SHARED_SUFFIXES

_SIGNATURES = {
    "image": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0",
    "pdf": rb"%PDF-",
    "heic": rb"....ftyp(hei[cx]|mif1)",
    "wacom": rb"RIFF....(UINK|WILL)",
}
_MARKUP = {
    "inkml": r"<(\w+:)?ink[\s>/]",
    "iam": r"<(WhiteboardCaptureSession|StrokeSet)[\s>]",
    "xournal": r"<xournal[\s>]",
}
_UNIPEN = r"(?m)^[ \t]*\.(VERSION|COORD|PEN_DOWN|INCLUDE|SEGMENT|HIERARCHY|DATA_SOURCE)\b"


def as_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def reader_for(head: bytes, suffix: str) -> str | None:
    """The format of a file that starts with `head`; "table" for any other plain text."""
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    claimed = READERS.get(suffix.lower())
    text = as_text(head)
    if text.lstrip().startswith("<"):
        return next((name for name, tag in _MARKUP.items() if re.search(tag, text)), claimed)
    if re.search(_UNIPEN, text):
        return "unipen"
    return claimed or (None if "\0" in text else "table")
