"""Works out from the text itself whether it is ordinary writing, and which signs are phones."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lexiseg.formats import characters as chars
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import SYLLABLE_TAG, WORD_TAG, Conventions
from lexiseg.formats.separators import guess_separators

_SAMPLE = 3000  # utterances


def sample_of(texts: Sequence[str]) -> list[str]:
    filled = [text for text in texts if text]
    return [chars.nfc(text[:100_000]) for text in filled[:: 1 + len(filled) // _SAMPLE]]


def guess_conventions(texts: Sequence[str], options: ReadOptions) -> Conventions:
    sample = sample_of(texts)
    conventions = guess_separators(sample, options)
    if conventions.separated:
        return replace(conventions, symbols=options.symbols is not False)
    sample = [text.replace(WORD_TAG, " ").replace(SYLLABLE_TAG, "").strip() for text in sample]
    counts = Counter("".join(sample))
    symbols = _are_symbols(sample, counts) if options.symbols is None else options.symbols
    letters = "" if symbols or options.symbols is False else _letters(sample, counts)
    letters += "".join(filter(chars.is_punctuation, "".join(options.digraphs)))
    initial = Counter(text[:1] for text in sample)

    def trails(signs: str) -> bool:
        """A sign that often begins utterances cannot belong to the phone before it."""
        return sum(initial[sign] for sign in signs) <= 0.03 * sum(counts[sign] for sign in signs)

    groups = [sign for sign in ":·\\" if symbols or sign in letters]
    groups.append("ʼ" if symbols else chars.APOSTROPHES)
    digits = [counts[digit] for digit in "0123456789" if counts[digit]]
    if not symbols and len(digits) > 1 and sum(digits) > 0.05 * (counts.total() - counts[" "]):
        groups.append("0123456789")  # tones; a single digit would be a letter, like 7 for ʔ
    return replace(
        conventions,
        symbols=symbols,
        digraphs=tuple(digraph for digraph in options.digraphs if len(chars.nfc(digraph)) > 1),
        letters="".join(sorted(set(letters))),
        attached="".join(filter(trails, groups)),
        detached="".join(sorted(c for c in counts if chars.is_modifier(c) and not trails(c))),
        apostrophe=max(
            filter(counts.__getitem__, chars.APOSTROPHES), key=counts.__getitem__, default=""
        ),
    )


def _are_symbols(sample: list[str], counts: Counter[str]) -> bool:
    """Whether capitals and signs stand inside words, as they do in SAMPA."""
    lower = sum(n for char, n in counts.items() if char.islower())
    upper = sum(n for char, n in counts.items() if char.isupper())
    if not lower:  # such as ARPAbet, unless it has sentences
        return upper > 0 and not any(counts[sign] for sign in ".,!?")
    capitalised = sum(text[:1].isupper() for text in sample) >= 0.8 * len(sample)
    closed = sum(text.endswith((".", "!", "?")) for text in sample) > 0.5 * len(sample)
    if (capitalised or closed) and upper < 0.2 * lower:
        return False
    shapes = {ord(c): "a" if c.islower() else "A" if c.isupper() else c for c in counts}
    inner = len(re.findall("a[A@{&]", "\n".join(sample).translate(shapes)))
    # With no spaces, the capital of a name is inside the text too.
    return inner >= max(2, (0.01 if counts[" "] > len(sample) / 2 else 0.03) * (lower + upper))


def _letters(sample: list[str], counts: Counter[str]) -> str:
    """Punctuation that is too common inside words to be punctuation: a: for length, ? for ʔ."""
    text = "\n".join(sample)
    letters = sum(n for char, n in counts.items() if char.isalpha())
    unspaced = counts[" "] <= len(sample) / 2  # then all punctuation is inside words
    found = "‘" * (counts["‘"] > 2 * counts["’"] + 1)  # never closed, so it stands for ʻ
    for sign in ":?!@·":
        if counts[sign] >= max(3, 0.004 * letters, 2 * unspaced * (counts["."] + counts[","])):
            after = re.findall(f"{re.escape(sign)}(.?)", text)
            found += sign * (sum(map(str.islower, after)) > 0.5 * len(after))
    return found
