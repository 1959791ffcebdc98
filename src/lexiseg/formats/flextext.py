"""FLEx's interlinear texts."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from pathlib import Path

from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record, seconds
from lexiseg.formats.versions import LITERAL, Versions, choose_texts, choose_translations
from lexiseg.formats.xml import Element, parse_as, text_of


def read(path: Path, options: ReadOptions) -> Document:
    root = parse_as(path, "a FLEx text", "document", "interlinear-text")
    document = Document(path, "FLEx")
    phrases = []
    stories = list(root.iter("{*}interlinear-text"))
    for story_number, story in enumerate(stories, 1):
        # Some versions of FLEx call a phrase a <word>.
        for number, phrase in enumerate(story.iterfind(".//{*}phrases/{*}*"), 1):
            name = next(iter(_items(phrase, "segnum").values()), str(number))
            record = Record(f"{story_number}.{name}" if len(stories) > 1 else name, "")
            record.speaker = phrase.get("speaker", "")
            record.start = seconds(phrase.get("begin-time-offset"), 1000)
            record.end = seconds(phrase.get("end-time-offset"), 1000)
            document.records.append(record)
            phrases.append(phrase)
    texts = choose_texts(document, "writing system", list(map(_texts, phrases)), options)
    translations = choose_translations(document, list(map(_translations, phrases)), options)
    for record, text, translation in zip(document.records, texts, translations, strict=True):
        record.text, record.translation = text, translation
    if root.find(".//{*}words/{*}word") is not None:
        document.spaces = "words"
    return document


def _items(element: Element, kind: str) -> Versions:
    found: Versions = {}
    for item in element.iterchildren("{*}item"):
        if item.get("type") == kind and (text := text_of(item)):
            language = item.get("lang") or "unnamed"
            found[language] = f"{found[language]} {text}" if language in found else text
    return found


def _translations(phrase: Element) -> Versions:
    literal = {LITERAL + language: text for language, text in _items(phrase, "lit").items()}
    return _items(phrase, "gls") | literal


def _texts(phrase: Element) -> Versions:
    """The phrase in each writing system: as its words divide it, if they cover it."""
    words = [
        (_items(word, "txt") or _morphemes(word), "".join(_items(word, "punct").values()))
        for word in phrase.iterfind("{*}words/{*}word")
    ]
    texts = _items(phrase, "txt")
    for language in dict.fromkeys(language for forms, _ in words for language in forms):
        joined = _join(words, language)
        if language not in texts or _letters(joined) == _letters(texts[language]):
            texts[language] = joined
    return texts


def _morphemes(word: Element) -> Versions:
    forms: Versions = defaultdict(str)
    for morph in word.iterfind("{*}morphemes/{*}morph"):
        for language, text in _items(morph, "txt").items():
            forms[language] += text
    return dict(forms)


def _join(words: list[tuple[Versions, str]], language: str) -> str:
    text, space = "", ""
    for forms, punctuation in words:
        if forms:  # a word under another code, such as a loan, is still part of the sentence
            text += space + (forms.get(language) or next(iter(forms.values())))
            space = " "
        elif punctuation:
            opens = unicodedata.category(punctuation[0]) in ("Ps", "Pi")
            text += space * (opens or punctuation[0].isalnum()) + punctuation
            space = "" if opens else " "
    return text


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", text).lower()))
