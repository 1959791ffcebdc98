"""The lexicon as LIFT 0.13, the version that FLEx imports."""

from __future__ import annotations

from uuid import NAMESPACE_URL, uuid5

from lxml import etree

from lexiseg import __version__
from lexiseg.exports import ExportOptions
from lexiseg.exports.interlinear import Headword, headwords
from lexiseg.exports.xml import add, serialise
from lexiseg.formats.xml import Element
from lexiseg.runs.run import Run


def write(run: Run, options: ExportOptions) -> bytes:
    root = etree.Element("lift", producer=f"lexiseg {__version__}", version="0.13")
    for headword in headwords(run, options.min_confidence):
        _add_entry(root, headword, options)
    etree.indent(root)
    return serialise(root)


def _add_entry(root: Element, headword: Headword, options: ExportOptions) -> None:
    found, line, analysis = headword.entry, headword.example, options.translation_language
    # The same word gets the same id from every run, so a second import adds no duplicate.
    guid = uuid5(NAMESPACE_URL, f"lexiseg:{options.language}:{found.form}")
    entry = add(root, "entry", id=f"{found.form}_{guid}", guid=str(guid))
    _add_form(add(entry, "lexical-unit"), headword.text, options.language)
    facts = [f"Proposed by lexiseg. Occurrences: {found.count}."]
    if found.confidence is not None:
        facts.append(f"Confidence: {found.confidence:.2f}.")
    sense = add(entry, "sense", id=str(uuid5(guid, "sense")))
    if found.translations:
        add(add(sense, "gloss", lang=analysis), "text", found.translations[0][0])
        candidates = ", ".join(f"{word} ({count})" for word, count in found.translations)
        facts.append(f"Translation candidates: {candidates}.")
    example = add(sense, "example", source=line.utterance.id)
    _add_form(example, line.text, options.language)
    if line.utterance.translation:
        translation = add(example, "translation", type="Free translation")
        _add_form(translation, line.utterance.translation, analysis)
    _add_form(add(entry, "note"), " ".join(facts), analysis)


def _add_form(parent: Element, text: str, language: str) -> None:
    add(add(parent, "form", lang=language), "text", text)
