"""What single characters are: letters, marks on letters, spaces or punctuation."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

APOSTROPHES = "'’ʼ"
TIES = "\u0361\u035c"  # t͡s
PRENASALS = "ᵐᶬⁿᶯᶮᵑᶰ"  # belong to the consonant after them, if there is one
STRESSES = "ˈˌꜛꜜ"  # with upstep and downstep, they belong to the phone after them
CLITIC_SIGNS = "-=‑꞊"
_VOWELS = frozenset("aeiouæøœɑɐɒɔəɘɛɜɞɚɝɤɨɪɯɵɶʉʊʌʏıǝɩɷαεηιουωаеиоуыэюяәөү")
_LETTER_LIKE_MODIFIERS = "ʻʾʿ꞉꞊ーๆ々"


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def one_of(characters: Iterable[str]) -> str:
    """A pattern for any of them. With none, it never matches."""
    listed = "".join(map(re.escape, sorted(characters)))
    return f"[{listed}]" if listed else r"[^\s\S]"


def is_vowel(char: str) -> bool:
    return nfd(char)[0].lower()[0] in _VOWELS


def is_space(char: str) -> bool:
    return char.isspace() or char == "\u200b"


def is_invisible(char: str) -> bool:
    """Direction marks, joiners, soft hyphens and the like."""
    return unicodedata.category(char) in ("Cf", "Cc") and not is_space(char)


def is_combining(char: str) -> bool:
    hangul_vowel_or_final = "\u1160" <= char <= "\u11ff"
    return unicodedata.category(char)[0] == "M" or hangul_vowel_or_final


def is_modifier(char: str) -> bool:
    """A spacing sign that changes the phone before it: ʰ, ː, a tone letter, a raised digit."""
    return (
        unicodedata.category(char) in ("Lm", "Sk", "No")
        and char > "\xb1"
        and char not in APOSTROPHES + STRESSES + _LETTER_LIKE_MODIFIERS
    )


def is_punctuation(char: str) -> bool:
    """What ordinary writing has besides its words."""
    sign = unicodedata.category(char)[0] == "P" or char in "<=>+|~^`$¬€£→꞊�"
    return sign and char not in APOSTROPHES
