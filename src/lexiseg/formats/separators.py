"""Works out what stands between words, and what between phones."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from lexiseg.errors import LexisegError
from lexiseg.formats import characters as chars
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import SYLLABLE_TAG, WORD_TAG, Conventions

# Two-letter phones of ARPAbet, TIMIT and Buckeye that look like syllables.
_ARPABET = re.compile(r"(?i)(a[hwxy]|e[hlmnry]|i[hxy]|o[wy]|u[hwx])[nr]?[012]?|eng|sil|spn")
_UNIT = re.compile(r"[^\W\d]{0,5}_?\d+")  # as unit discovery names them: 17, a12, unit_3


def guess_separators(sample: list[str], options: ReadOptions) -> Conventions:
    text = "\n".join(sample)
    between_words = WORD_TAG if WORD_TAG in text else ""
    chunks = Counter(text.replace(WORD_TAG, " ").replace(SYLLABLE_TAG, " ").split())
    spaces, between_phones = options.spaces, options.phone_separator
    if between_phones is not None and between_phones.isspace():
        spaces, between_phones = "phones", ""
    if between_phones is None and spaces != "phones":
        between_phones = _phone_separator(chunks)
    if spaces is None:
        spaced = any(len(line.split(None, 1)) > 1 for line in sample)
        open_question = spaced and not between_phones
        spaces = "phones" if open_question and _are_phones(chunks, between_words) else "words"
    if spaces == "phones" and not between_words:
        between_words = _word_separator(text)
    return Conventions(spaces, between_phones or "", between_words)


def separators_like(earlier: Conventions, sample: list[str], options: ReadOptions) -> Conventions:
    """`earlier`, for text that may lack its separators: segmented.txt joins each word's phones."""
    text = "\n".join(sample)
    between_words = WORD_TAG if WORD_TAG in text else ""
    if earlier.spaces == "phones":
        between_words = between_words or _word_separator(text)
    spaces = options.spaces or earlier.spaces
    if earlier.spaces == "phones" and between_words:
        spaces = "phones"
    elif earlier.separated and not options.spaces:
        chunks = text.replace(WORD_TAG, " ").replace(SYLLABLE_TAG, " ").split()
        phones = {*earlier.inventory, between_words}
        if sum(earlier.symbol(chunk) in phones for chunk in chunks) > 0.7 * len(chunks):
            spaces = "phones"
        elif spaces == "phones":
            spaces = "words"
    given = (options.phone_separator or "").strip()
    between_phones = given or earlier.phone_separator
    return replace(
        earlier, spaces=spaces, phone_separator=between_phones, word_separator=between_words
    )


def _word_separator(text: str) -> str:
    lines = text.split("\n")
    wide = 2 * sum("  " in line for line in lines) > len(lines) > 1
    return next((sign for sign in "|#" if f" {sign} " in text), "  " * wide)


def _bases(chunk: str) -> str:
    """Its letters, without what only modifies them."""
    chunk = re.sub(
        f"[{chars.TIES}_].|(?<=.)[:\\d{chars.APOSTROPHES}]|[{chars.STRESSES}]", "", chunk
    )
    return "".join(c for c in chunk if not (chars.is_combining(c) or chars.is_modifier(c)))


@lru_cache(maxsize=4096)
def _looks_like_phone(chunk: str) -> bool:
    bases = _bases(chunk)
    if len(bases) <= 1 or _ARPABET.fullmatch(chunk):
        return True
    if len(bases) > 3 or not all(c.isalpha() and c < "\u0530" for c in bases):
        return False
    return len({chars.is_vowel(c) for c in bases}) == 1  # ts or ai, but not ta


def phone_share(chunks: Counter[str]) -> float:
    if len(chunks) > 2000:
        return 0.0
    if sum(n for chunk, n in chunks.items() if _UNIT.fullmatch(chunk)) > 0.7 * chunks.total():
        stems = {chunk.rstrip("0123456789") for chunk in chunks}
        if len(stems) == 1:  # more would be syllables with tone digits
            return 1.0
    return sum(n for chunk, n in chunks.items() if _looks_like_phone(chunk)) / (chunks.total() or 1)


def _phone_separator(chunks: Counter[str]) -> str:
    for sign in "._-|":
        if 2 * sum(n for chunk, n in chunks.items() if sign in chunk.strip(sign)) < chunks.total():
            continue
        parts: Counter[str] = Counter()
        for chunk, n in chunks.items():
            for part in filter(None, chunk.split(sign)):
                parts[part] += n
        if phone_share(parts) >= 0.95:
            return sign
    return ""


def _are_phones(chunks: Counter[str], word_separator: str) -> bool:
    """Whether what stands between spaces is phones, not words."""
    share = phone_share(chunks)
    if share >= 0.9 or word_separator:
        return share >= 0.5
    if len(chunks) > 200 or any(chunk[-1] in ".,?!" for chunk in chunks):
        return False
    longest = max(len(_bases(chunk)) for chunk in chunks)
    if share >= (0.5 if longest <= 3 else 0.75) or (longest <= 2 and chunks.total() >= 20):
        examples = " ".join(chunk for chunk, _ in chunks.most_common(6))
        raise LexisegError(
            f"cannot tell whether the spaces separate words or phones ({examples} …): "
            "give --spaces words, --spaces phones or --spaces pauses"
        )
    return False
