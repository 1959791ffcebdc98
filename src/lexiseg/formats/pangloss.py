"""The XML of the Pangloss collection: texts and word lists."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record, seconds
from lexiseg.formats.versions import Versions, choose_texts, choose_translations
from lexiseg.formats.xml import Element, parse_as, text_of

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(path: Path, options: ReadOptions) -> Document:
    root = parse_as(path, "Pangloss XML", "TEXT", "WORDLIST")
    document = Document(path, "Pangloss")
    units = root.findall(".//{*}S") or root.findall("{*}W") or [root]
    texts = choose_texts(document, "FORM", list(map(_forms, units)), options)
    translations = choose_translations(document, list(map(_translations, units)), options)
    for number, unit in enumerate(units):
        record = Record(unit.get("id") or str(number + 1), texts[number], translations[number])
        record.speaker = unit.get("who", "")
        if (audio := unit.find("{*}AUDIO")) is not None:
            record.start, record.end = seconds(audio.get("start")), seconds(audio.get("end"))
        document.records.append(record)
    return document


def _forms(unit: Element) -> Versions:
    """Its own forms; without any, those of its words or morphemes, joined."""
    forms: Versions = {}
    for form in unit.iterchildren("{*}FORM"):
        if text := text_of(form):
            forms.setdefault(form.get("kindOf") or "unnamed", text)
    if forms:
        return forms
    parts: Versions = defaultdict(str)
    for tag, separator in (("{*}W", " "), ("{*}M", "")):
        for part in unit.iterchildren(tag):
            for kind, text in _forms(part).items():
                parts[kind] += separator + text
    return {kind: text.strip() for kind, text in parts.items()}


def _translations(unit: Element) -> Versions:
    found: Versions = {}
    for translation in unit.iterchildren("{*}TRANSL"):
        if text := text_of(translation):
            found.setdefault(translation.get(_LANGUAGE) or translation.get("lang", "unnamed"), text)
    return found
