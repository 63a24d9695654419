"""XML without entities or includes, within the limits, and with namespaces dropped."""

import re
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from core.errors import SampleError
from core.formats import limits


class _Builder:
    def __init__(self) -> None:
        self.tree, self.depth = TreeBuilder(), 0
        self.data, self.close = self.tree.data, self.tree.close

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        self.depth += 1
        limits.check(self.depth, limits.NESTING, "levels of nesting")
        plain = {name.rpartition("}")[2]: value for name, value in attributes.items()}
        return self.tree.start(tag.rpartition("}")[2], plain)

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return self.tree.end(tag.rpartition("}")[2])


def parse_xml(text: str) -> Element:
    limits.check(text.count("<") - text.count("</"), limits.ELEMENTS, "XML elements")
    limits.check(text.count("="), 4 * limits.ELEMENTS, "XML attributes")
    if re.search(f"<[^<>]{{{limits.TAG_LENGTH}}}", text):
        raise limits.exceeded(limits.TAG_LENGTH, "characters in one XML tag")
    parser = DefusedXMLParser(target=_Builder())
    parser.parser.AttlistDeclHandler = _refuse_defaults
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except DefusedXmlException:
        raise SampleError("The XML declares entities, which are never followed.") from None
    except ParseError as error:
        raise SampleError(f"The XML is damaged: {error}.") from None
    return root


def _refuse_defaults(element: str, name: str, kind: str, default: str | None, _: bool) -> None:
    # A default is copied into every element, so it multiplies a file's size as an entity does.
    if default is not None:
        raise SampleError("The XML declares default attributes, which are never followed.")
