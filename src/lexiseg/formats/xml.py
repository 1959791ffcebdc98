"""XML, parsed with nothing fetched and nothing blown up."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from lxml import etree

from lexiseg.formats.files import read_bytes
from lexiseg.formats.records import UnreadableError, one_line

Element = Any  # lxml has no types of its own


def parse_xml(path: Path, data: bytes | None = None) -> Element:
    """The root of the file, or of `data` that came from it. Comments and layout are kept."""
    parser = etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True)
    try:
        return etree.fromstring((read_bytes(path) if data is None else data).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        cause = one_line(str(error.msg)).partition(", line ")[0]
        if "amplification" in cause or "entity reference loop" in cause.lower():
            cause = "past the limit on XML entity expansion"
        elif cause.startswith("Entity") and "not defined" in cause:
            cause += " (external entities and DTDs are never fetched)"
        raise UnreadableError(f"{path}, line {error.lineno}: cannot read as XML: {cause}") from None


def parse_as(path: Path, format: str, *roots: str) -> Element:
    root = parse_xml(path)
    if (name := etree.QName(root).localname) not in roots:
        raise UnreadableError(f"{path} is not {format}: its root is <{name}>, not <{roots[0]}>")
    return root


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return one_line("".join(element.itertext()) if len(element) else element.text or "")
