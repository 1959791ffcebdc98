"""Translations to words: lower case, no punctuation."""

from __future__ import annotations

import html
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from lexiseg.formats import characters as chars

# Scripts without spaces. A Han character is near enough a morpheme, and a run of kana an ending
# or a loan. Thai and its neighbours give pairs of letters: the usual stand-in without a dictionary.
_SCRIPTS = {
    "han": ("CJK",),
    "hiragana": ("HIRAGANA",),
    "katakana": ("KATAKANA",),
    "unspaced": ("THAI", "LAO", "KHMER", "MYANMAR"),
}
_ENTITY = re.compile(r"&#?\w+;")  # tokenisers for machine translation leave them: l&apos; eau


def translation_words(translations: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    texts = [_ENTITY.sub(_unescape, text) if "&" in text else text for text in translations]
    texts = [chars.nfc(text.lower()).replace("’", "'") for text in texts]
    kinds = defaultdict(list)
    for char in set("".join(texts)):
        kinds[_kind(char)].append(char)
    han, hiragana, katakana, unspaced, letter = (
        chars.one_of(kinds[kind]) for kind in (*_SCRIPTS, "letter")
    )
    mark, inside = chars.one_of(kinds["mark"]), chars.one_of(kinds["letter"] + kinds["mark"])
    # An elided word is a word (l'eau), but an English ending stays on its host (don't).
    word = rf"{letter}{inside}*+(?:'(?:s|t|m|d|re|ve|ll)\b)?"
    find = re.compile(f"{word}|{han}|{hiragana}+|{katakana}+|(?:{unspaced}{mark}*){{1,2}}").findall
    return tuple(tuple(map(sys.intern, find(text))) for text in texts)


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])


def _kind(char: str) -> str:
    if chars.is_combining(char) or char in "\u00ad\u200c\u200d":
        return "mark"
    if not char.isalnum():
        return "other"
    name = unicodedata.name(char, "")
    return next((kind for kind, names in _SCRIPTS.items() if name.startswith(names)), "letter")
