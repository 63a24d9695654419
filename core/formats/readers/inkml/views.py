"""The ink that traceView elements take from a document's definitions.

`from` and `to` count from 1 and include both ends. In a group, "2:5" is the fifth item of the
second. A view of a trace that is ink already only labels it, and adds nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from core.errors import SampleError
from core.formats import limits
from core.formats.points import quoted
from core.formats.readers.inkml.context import Context, Contexts

_INK_TAGS = ("trace", "traceGroup", "traceView")


@dataclass(frozen=True)
class _Piece:
    trace: Element
    context: Context
    points: range


_Selection = _Piece | list["_Selection"]


class Views:
    def __init__(self, root: Element, contexts: Contexts) -> None:
        self._contexts = contexts
        self._defined = {node for part in root.iter("definitions") for node in part.iter()}
        self._shown: dict[Element, list[range]] = defaultdict(list)
        self._visits = 0

    def show(self, view: Element, current: Context) -> Iterator[tuple[Element, Context]]:
        """The defined traces that `view` shows, in whole or in part."""
        if self._contexts.find(view.attrib["traceDataRef"]) in self._defined:
            for piece in _pieces(self._select(view, current, 0)):
                if piece.trace in self._defined:
                    self._shown[piece.trace].append(piece.points)
                    yield piece.trace, piece.context

    def ranges_of(self, trace: Element) -> list[slice]:
        """The stretches of a trace that are ink. Points that two views show count once."""
        merged: list[slice] = []
        for points in sorted(self._shown.get(trace, ()), key=lambda points: points.start):
            if merged and points.start <= merged[-1].stop:
                merged[-1] = slice(merged[-1].start, max(merged[-1].stop, points.stop))
            else:
                merged.append(slice(points.start, points.stop))
        return merged or [slice(None)]

    def _select(self, node: Element, current: Context, depth: int) -> _Selection:
        limits.check(depth, limits.NESTING, "levels of nesting")
        # Views of views multiply, and each visit to a trace counts its points again.
        self._visits += 1 + len(node) + len(node.text or "") // 1000
        limits.check(self._visits, 4 * limits.STROKES, "views of traces")
        context = self._contexts.of(node, current)
        if node.tag == "trace":
            return _Piece(node, context, range((node.text or "").count(",") + 1))
        if "traceDataRef" not in node.attrib:
            return [self._select(c, context, depth + 1) for c in node if c.tag in _INK_TAGS]
        target = self._contexts.find(node.attrib["traceDataRef"])
        whole = [] if target is None else self._select(target, context, depth + 1)
        return _between(whole, _indices(node, "from"), _indices(node, "to"))


def _indices(view: Element, name: str) -> list[int]:
    text = view.get(name, "").strip()
    if text and not re.fullmatch(r"[1-9]\d{0,8}(:[1-9]\d{0,8})*", text):
        raise SampleError(f"A traceView's {name} is {quoted(text)}. InkML counts from 1.")
    return [int(index) for index in text.split(":") if index]


def _between(whole: _Selection, first: list[int], last: list[int]) -> _Selection:
    chosen = slice(first[0] - 1 if first else None, last[0] if last else None)
    if isinstance(whole, _Piece):
        return _Piece(whole.trace, whole.context, whole.points[chosen])
    items = whole[chosen]
    if items and last[1:]:  # the end first: cutting the start would shift its count
        items[-1] = _between(items[-1], [], last[1:])
    if items and first[1:]:
        items[0] = _between(items[0], first[1:], [])
    return items


def _pieces(selection: _Selection) -> Iterator[_Piece]:
    if isinstance(selection, _Piece):
        yield selection
    else:
        for item in selection:
            yield from _pieces(item)
