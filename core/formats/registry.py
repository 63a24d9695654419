"""Which reader a file needs. Content decides, because .xml, .txt and .dat say nothing."""

import json
import re
import zlib
from dataclasses import dataclass

PICTURES = ("image", "pdf")
HEAD_BYTES = 65536

# A file with one of these suffixes claims to be a sample, so in a folder its damage is reported.
READERS = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff"), "image"),
    **dict.fromkeys((".webp", ".bmp", ".gif", ".heic", ".heif", ".avif"), "image"),
    **dict.fromkeys((".jp2", ".j2k", ".jpf", ".jpx"), "image"),
    ".pdf": "pdf",
    **dict.fromkeys((".inkml", ".ink"), "inkml"),
    **dict.fromkeys((".unp", ".unipen"), "unipen"),
    **dict.fromkeys((".svc", ".bit"), "table"),
    **dict.fromkeys((".xopp", ".xoj"), "xournal"),
    ".pot": "pot",
    ".wptt": "wptt",
    **dict.fromkeys((".uim", ".will"), "wacom"),
    **dict.fromkeys((".rm", ".rmdoc"), "remarkable"),
}
# What a file dialog offers. Those that READERS lacks may be ink or anything else.
SUFFIXES = frozenset(READERS) | {
    *(".xml", ".json", ".jsonl", ".ndjson", ".txt", ".dat", ".csv", ".tsv"),
    *(".sig", ".hwr", ".txyp", ".eptxyp"),
}

_ZIP = rb"PK\x03\x04.*?"  # and then the name of one of its first members
_SIGNATURES = {
    "image": rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0"
    rb"|....ftyp(hei[cxms]|m[is]f1|avif)|\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "pdf": rb"%PDF-",
    "wacom": rb"RIFF....(UINK|WILL)|" + _ZIP + rb"sections/(media|section)",
    "remarkable": rb"reMarkable \.?lines|" + _ZIP + rb"[0-9a-f-]{36}(\.content|\.metadata|\.rm)",
    "xournal": _ZIP + rb"(application/xournal|META-INF/version)",
    "wptt": rb"..\0\0WPTT",
}
_MARKUP = {
    "inkml": r"<(\w+:)?ink[\s>/]",
    "iam": r"<(WhiteboardCaptureSession|StrokeSet)[\s>]",
    "xournal": r"<xournal[\s>]",
}
_UNIPEN = r"(?m)^[ \t]*\.(VERSION|COORD|PEN_DOWN|INCLUDE|SEGMENT|HIERARCHY|DATA_SOURCE)\b"
_JSON = r'\s*(\{\s*["}]|\[\s*[\[{\]]|\[[^\[\]]*\]\s*(,?\s*\[|\Z))'
_JSON_TITLE = r"\s*\{[^\n]*\}\s*\n\s*[^\s{}\[\],]"  # settings on a line above a table


@dataclass(frozen=True)
class Unread:
    """A format that is recognised, so that the user can be told what to export instead."""

    name: str
    instead: str
    suffixes: str
    signature: bytes = rb"(?!)"
    handwritten: bool = True  # so in a folder it is an error, and is not skipped

    @property
    def message(self) -> str:
        return f"This is {self.name}, which cannot be read. {self.instead}"


_AS_PDF = "Export it as PDF or PNG."
_AS_TABLE = "Save its points as CSV, with columns x, y, time and pressure."
_UNREAD = (
    Unread(
        "an Rnote document",
        "Export it as Xournal++ (.xopp), which keeps the strokes, or as PDF.",
        ".rnote",
        rb'RNOTE|\{.{0,200}"(engine|store)_snapshot"',
    ),
    Unread("a GoodNotes notebook", _AS_PDF, ".goodnotes", _ZIP + rb"index\.(notes|documents)\.pb"),
    Unread("a Notability or Supernote note", _AS_PDF, ".note", rb"(note)?SN_FILE_VER"),
    Unread("a OneNote section", _AS_PDF, ".one .onepkg", rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"),
    Unread("a Samsung Notes file", _AS_PDF, ".sdocx .sdoc .snb"),
    Unread("a MyScript or Nebo notebook", _AS_PDF, ".nebo .iink"),
    Unread("a Noteshelf notebook", _AS_PDF, ".noteshelf .nsa"),
    Unread("an Apple PencilKit drawing", _AS_PDF, ".drawing .pkdrawing", rb"wrd\xf0"),
    Unread("a Windows Journal note", "Save it as XML, or print it to PDF.", ".jnt"),
    Unread("Microsoft's Ink Serialized Format", "Save it as InkML or PNG.", ".isf"),
    Unread("a reMarkable backup", "Export the notebook as .rmdoc or PDF.", ".rmn"),
    Unread(
        "an Excalidraw or tldraw drawing",
        "Export it as PNG.",
        ".excalidraw .tldr",
        rb'\s*\{\s*("type":\s*"excalidraw|"tldrawFileFormatVersion")',
    ),
    Unread(
        "an OpenHandWrite (ioHub) recording in HDF5",
        "Export its pen samples from MarkWrite as a tab-separated report.",
        ".mwp",
        rb"\x89HDF.*?(data_collection|Wintab)",
    ),
    Unread(
        "a camera's raw photo", "Save it as JPEG or TIFF.", ".cr3 .raf .orf .rw2", rb"....ftypcrx"
    ),
    Unread("a JPEG XL picture", "Save it as PNG.", ".jxl", rb"\xff\x0a|\0\0\0\x0cJXL "),
    Unread("a DjVu document", _AS_PDF, ".djvu .djv", rb"AT&TFORM"),
    Unread(
        "an SVG drawing",
        "It holds outlines and curves, not the pen's points: export the ink as InkML or CSV, or "
        "the page as PDF or PNG.",
        ".svg .svgz",
        rb"[^<]{0,20}(<[?!][^<]*)*<(\w+:)?svg[\s>]",
        handwritten=False,
    ),
    Unread("an HDF5 file", _AS_TABLE, ".h5 .hdf5", rb"\x89HDF", handwritten=False),
    Unread("a MATLAB file", _AS_TABLE, ".mat", rb"MATLAB \d", handwritten=False),
    Unread("a NumPy file", _AS_TABLE, ".npy .npz", rb"\x93NUMPY", handwritten=False),
    Unread(
        "a spreadsheet", "Save the sheet as CSV.", ".xlsx .xls .ods .numbers", handwritten=False
    ),
    Unread("an office document", _AS_PDF, ".docx .doc .pptx .odt .pages", handwritten=False),
    Unread("an archive", "Unpack it first.", ".zip .gz .tgz .tar .7z .rar", handwritten=False),
)


def as_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def reader_for(head: bytes, suffix: str) -> str | Unread | None:
    """The format of a file that starts with `head`; "table" for any other plain text."""
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    suffix, packed = suffix.lower(), _inflated(head)
    text = as_text(packed or head)
    markup = text.lstrip().startswith("<")
    tagged = next((name for name, tag in _MARKUP.items() if markup and re.search(tag, text)), None)
    if tagged and (tagged == "xournal" or not packed):
        return tagged
    for unread in _UNREAD:
        if re.match(unread.signature, packed or head, re.DOTALL):
            return unread
    claimed = READERS.get(suffix)
    if packed or _is_binary(text):
        return claimed or next((u for u in _UNREAD if suffix in u.suffixes.split()), None)
    if markup:
        return claimed or (None if re.search(r"(?i)<html[\s>]", text) else "nested")
    if re.match(_JSON, text) and not re.match(_JSON_TITLE, text):
        return "nested"
    if suffix == ".json" and '":' in text:  # so that the fault is named in JSON's terms
        return "nested"
    return "unipen" if re.search(_UNIPEN, text) else claimed or "table"


def _is_binary(text: str) -> bool:
    """A stray NUL in a note does not make a table binary."""
    return text.count("\0") > (0 if "\ufffd" in text else len(text) / 100)


def _inflated(head: bytes) -> bytes:
    """The start of what a gzip file holds, or else nothing."""
    try:
        return zlib.decompressobj(wbits=31).decompress(head, HEAD_BYTES)
    except zlib.error:
        return b""
