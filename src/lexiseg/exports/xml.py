"""Building XML."""

from __future__ import annotations

import re

from lxml import etree

from lexiseg.formats.xml import Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    child = etree.SubElement(parent, tag, {k: legal(value) for k, value in attributes.items()})
    child.text = text and legal(text)
    return child


def legal(text: str) -> str:
    """XML has no way to write control characters."""
    return _NOT_IN_XML.sub(" ", text)


def serialise(root: Element) -> bytes:
    content = etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=False)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + bytes(content) + b"\n"
