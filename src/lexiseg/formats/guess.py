"""Works out how a transcription is written from the text itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lexiseg.errors import LexisegError
from lexiseg.formats import characters as chars
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import SYLLABLE_TAG, WORD_TAG, Conventions

SAMPLE_CHARACTERS = 200_000
# Two-letter phones of ARPAbet, TIMIT and Buckeye that look like syllables.
_ARPABET = re.compile(r"(?i)(a[hwxy]|e[hlmnry]|i[hxy]|o[wy]|u[hwx])[nr]?[012]?|eng|sil|spn")
_UNIT = re.compile(r"[^\W\d]{0,5}_?\d+")  # as unit discovery names them: 17, a12, unit_3


def guess_conventions(texts: Sequence[str], options: ReadOptions) -> Conventions:
    size = sum(map(len, texts))
    sample = [chars.nfc(text) for text in texts[:: 1 + size // SAMPLE_CHARACTERS]]
    conventions = _separators(sample, options)
    if conventions.separated:
        return replace(conventions, symbols=options.symbols is not False)
    sample = [text.replace(WORD_TAG, " ").replace(SYLLABLE_TAG, "").strip() for text in sample]
    counts = Counter("".join(sample))
    symbols = _are_symbols(sample, counts) if options.symbols is None else options.symbols
    letters = "" if symbols or options.symbols is False else _letters(sample, counts)
    letters += "".join(c for d in options.digraphs for c in d if chars.is_punctuation(c))
    alphabet = set("".join(texts))
    shapes = sorted(alphabet.intersection(chars.APOSTROPHES))
    return replace(
        conventions,
        symbols=symbols,
        digraphs=options.digraphs,
        letters="".join(sorted(set(letters))),
        attached=_attached(sample, alphabet, symbols, letters),
        apostrophe=max(shapes, key=counts.__getitem__, default=""),
    )


def _separators(sample: list[str], options: ReadOptions) -> Conventions:
    """What stands between words, and what between phones."""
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
        open_question = spaced and not between_phones and not options.digraphs
        spaces = "phones" if open_question and _are_phones(chunks, between_words) else "words"
    if spaces == "phones" and not between_words:
        between_words = next((sign for sign in "|#" if f" {sign} " in text), "")
    return Conventions(spaces, between_phones or "", between_words)


def _bases(chunk: str) -> str:
    """Its letters, without what only modifies them."""
    chunk = re.sub(f"[{chars.TIES}].|(?<=.)[:\\d{chars.APOSTROPHES}]|[{chars.STRESSES}]", "", chunk)
    return "".join(c for c in chunk if not (chars.is_combining(c) or chars.is_modifier(c)))


def _looks_like_phone(chunk: str) -> bool:
    bases = _bases(chunk)
    if len(bases) <= 1 or _ARPABET.fullmatch(chunk):
        return True
    if len(bases) > 3 or not all(c.isalpha() and c < "\u0530" for c in bases):
        return False
    return len({chars.is_vowel(c) for c in bases}) == 1  # ts or ai, but not ta


def _phone_share(chunks: Counter[str]) -> float:
    if len(chunks) > 2000:
        return 0.0
    if sum(n for chunk, n in chunks.items() if _UNIT.fullmatch(chunk)) > 0.7 * chunks.total():
        stems = {chunk.rstrip("0123456789") for chunk in chunks}
        if len(stems) <= 3:  # more would be syllables with tone digits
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
        if _phone_share(parts) >= 0.95:
            return sign
    return ""


def _are_phones(chunks: Counter[str], word_separator: str) -> bool:
    """Whether what stands between spaces is phones, not words."""
    share = _phone_share(chunks)
    if share >= 0.9 or word_separator:
        return share >= 0.5
    if len(chunks) > 200 or any(chunk[-1] in ".,?!" for chunk in chunks):
        return False
    longest = max(len(_bases(chunk)) for chunk in chunks)
    if (longest <= 3 and share >= 0.5) or (longest <= 2 and chunks.total() >= 20):
        examples = " ".join(chunk for chunk, _ in chunks.most_common(6))
        raise LexisegError(
            f"cannot tell whether the spaces separate words or phones ({examples} …): "
            "give --spaces words, --spaces phones or --spaces pauses"
        )
    return False


def _are_symbols(sample: list[str], counts: Counter[str]) -> bool:
    """Whether capitals and signs stand inside words, as they do in SAMPA."""
    lower = sum(n for char, n in counts.items() if char.islower())
    upper = sum(n for char, n in counts.items() if char.isupper())
    if not lower:
        return False
    if sum(text[:1].isupper() for text in sample) >= 0.8 * len(sample) and upper < 0.2 * lower:
        return False
    shapes = {ord(c): "a" if c.islower() else "A" if c.isupper() else c for c in counts}
    shape = "\n".join(sample).translate(shapes)
    inner = len(re.findall("a[A@{&]", shape))
    # With no spaces, the capital of a name is inside the text too.
    return inner >= max(2, (0.01 if counts[" "] > len(sample) / 2 else 0.03) * (lower + upper))


def _letters(sample: list[str], counts: Counter[str]) -> str:
    """Punctuation that is too common inside words to be punctuation: a: for length, ? for ʔ."""
    text = "\n".join(sample)
    letters = sum(n for char, n in counts.items() if char.isalpha())
    found = ""
    for sign in ":?!@·":
        if counts[sign] >= max(2, 0.004 * letters):
            after = re.findall(f"{re.escape(sign)}(.?)", text)
            inside = sum(char.islower() for char in after)
            found += sign * (inside > 0.5 * len(after))
    return found


def _attached(sample: list[str], alphabet: set[str], symbols: bool, letters: str) -> str:
    """The signs that belong to the phone before them. One that begins utterances does not."""
    counts = Counter("".join(sample))
    initial = Counter(text[:1] for text in sample)

    def trails(signs: str) -> bool:
        return sum(map(initial.__getitem__, signs)) <= max(
            0.005 * sum(map(counts.__getitem__, signs)), 0
        )

    groups = [char for char in alphabet if chars.is_modifier(char)]
    groups += [sign for sign in ":·\\" if symbols or sign in letters]
    groups.append("ʼ" if symbols else chars.APOSTROPHES)
    digits = "".join(char for char in "0123456789" if counts[char])
    if not symbols and len(digits) > 1 and sum(counts[d] for d in digits) > 0.05 * counts.total():
        groups.append(digits)  # tones
    return "".join(sorted("".join(filter(trails, groups))))
