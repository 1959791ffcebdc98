"""Which phones are vowels, in the alphabets that corpora are written in."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

# Syllabic consonants count as vowels throughout: they are what makes a syllable.
_ARPABET_VOWELS = frozenset(
    "aa ae ah ao aw ax axr ay eh el em en eng er ey ih ix iy ow oy uh uw ux".split()  # noqa: SIM905
)
_BRENT_VOWELS = frozenset("IE&AaOU6ieuo9Q73R#%*()LM~")
_BRENT_CONSONANTS = frozenset("DGNSTWZbcdfghklmnprstvwyz")
_VOWEL_LETTERS = frozenset("aeiouæøœɐɑɒɔɘəǝɚɛɜɝɞɤɨɩɪɯɵɶɷʉʊʌʏᵻᵿıαεηιουωаеиоуыэюяіәөү")
_SYLLABIC_MARKS = frozenset("\u0329\u030d")
_NON_SYLLABIC_MARKS = frozenset("\u032f\u0311")


def find_vowels(inventory: Sequence[str]) -> set[str]:
    """The vowels of an inventory in ARPAbet, Brent's alphabet, IPA or an ordinary spelling."""
    arpabet = {phone for phone in inventory if phone.lower().rstrip("012") in _ARPABET_VOWELS}
    letters = {phone for phone in inventory if _is_vowel(phone)}
    # ARPAbet writes no vowel with a single letter.
    if arpabet and not any(len(phone) == 1 for phone in letters):
        return arpabet | letters
    if set(inventory) <= _BRENT_VOWELS | _BRENT_CONSONANTS and {"6", "&"} & set(inventory):
        return set(inventory) & _BRENT_VOWELS
    # In IPA, y is a vowel and j the glide; most spellings use y for the glide.
    if "j" in inventory and {"ø", "œ", "ʏ"} & set(inventory):
        letters |= {phone for phone in inventory if _letters(phone)[:1] == "y"}
    return letters


def _letters(phone: str) -> str:
    decomposed = unicodedata.normalize("NFD", phone.lower().replace("й", "j"))
    return "".join(char for char in decomposed if unicodedata.category(char) in ("Ll", "Lo"))


def _is_vowel(phone: str) -> bool:
    letters = _letters(phone)
    if _SYLLABIC_MARKS & set(phone):
        return True
    if len(letters) == 1 and _NON_SYLLABIC_MARKS & set(phone):
        return False
    return letters[:1] in _VOWEL_LETTERS
