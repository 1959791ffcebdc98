"""Translations to words: lower case, no punctuation."""

from __future__ import annotations

import html
import re
import sys
from collections.abc import Sequence

from lexiseg.formats import characters as chars

# Scripts without spaces. A Han character is near enough a morpheme, and a run of kana an ending
# or a loan. Thai and its neighbours give pairs of letters: the usual stand-in without a dictionary.
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA, _KATAKANA = "\u3041-\u3096", "\u30a1-\u30fa\u30fc"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_ENTITY = re.compile(r"&#?\w+;")


def translation_words(translations: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    # Tokenisers for machine translation leave entities behind: l&apos; eau.
    texts = [_ENTITY.sub(lambda entity: html.unescape(entity[0]), t) for t in translations]
    texts = [chars.nfc(text.lower()).replace("’", "'") for text in texts]
    alphabet = set("".join(texts))
    marks = "".join(sorted(filter(chars.is_combining, alphabet)))
    mark = f"[{marks}\u00ad\u200c\u200d]"
    letter = f"[^\\W_{_HAN}{_HIRAGANA}{_KATAKANA}{_UNSPACED}]"
    run = f"{letter}+(?:{mark}+{letter}*)*"
    cluster = f"(?=\\w)[{_UNSPACED}]{mark}*"
    word = f"{run}|[{_HAN}]|[{_HIRAGANA}]+|[{_KATAKANA}]+|(?:{cluster}){{1,2}}"
    # An elided word is a word (l'eau), but an English ending stays on its host (don't).
    word = f"{run}'(?:s|t|m|d|re|ve|ll)\\b|{word}" if "'" in alphabet else word
    find = re.compile(word).findall
    return tuple(tuple(map(sys.intern, find(text))) for text in texts)
