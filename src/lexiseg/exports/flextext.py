"""FLEx interlinear text: one text for each source file, and a paragraph for each utterance."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path

from lxml import etree

from lexiseg.exports import ExportOptions
from lexiseg.exports.interlinear import Line, lines, milliseconds
from lexiseg.exports.xml import add, serialise
from lexiseg.formats.xml import Element
from lexiseg.runs.run import Run


def write(run: Run, options: ExportOptions) -> bytes:
    # With no version, FLEx takes a one-word phrase for text that it has yet to parse.
    root = etree.Element("document", version="2")
    for source, group in groupby(lines(run), key=lambda line: line.utterance.source):
        text = add(root, "interlinear-text")
        title = Path(source).stem or run.dataset.name
        add(text, "item", title, type="title", lang=options.translation_language)
        paragraphs = add(text, "paragraphs")
        for line in group:
            _add_phrase(add(add(paragraphs, "paragraph"), "phrases"), line, options)
        languages = add(text, "languages")
        add(languages, "language", lang=options.language, vernacular="true")
        if options.translation_language != options.language:
            add(languages, "language", lang=options.translation_language)
    etree.indent(root)
    return serialise(root)


def _add_phrase(phrases: Element, line: Line, options: ExportOptions) -> None:
    utterance, analysis = line.utterance, options.translation_language
    phrase = add(phrases, "phrase", **({"speaker": utterance.speaker} if utterance.speaker else {}))
    if utterance.start is not None and utterance.end is not None:
        phrase.set("begin-time-offset", str(milliseconds(utterance.start)))
        phrase.set("end-time-offset", str(milliseconds(utterance.end)))
    add(phrase, "item", line.text, type="txt", lang=options.language)
    add(phrase, "item", utterance.id, type="reference-label", lang=analysis)
    words = add(phrase, "words")
    for word in line.words:
        element = add(words, "word")
        add(element, "item", word.text, type="txt", lang=options.language)
        if word.translation:
            status = "guessByStatisticalAnalysis"  # unmarked, it would pass for the user's own
            add(element, "item", word.translation, type="gls", lang=analysis, analysisStatus=status)
    if utterance.translation:
        add(phrase, "item", utterance.translation, type="gls", lang=analysis)
