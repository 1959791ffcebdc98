"""Text to phones: the one place where it is done.

A pattern tiles each text with pieces (phones, spaces, punctuation). Only distinct pieces are
looked at in Python; everything per phone is an array.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.formats import characters as chars

WORD_TAG, SYLLABLE_TAG = ";eword", ";esyll"  # wordseg's
Splitter = Callable[[str], list[str]]
# Quotations in single marks, or only the mark that closes one.
_CLOSING = re.compile(r"(?<!\w)'[^\n]{1,300}?[.,!?…]'(?!\w)|(?<=[.,!?…])['’](?!\w)")
_QUOTED = re.compile(rf"‘[^‘]{{1,300}}?(?:[.,!?…]’|’(?!\w)(?![^‘]*[.,!?…]’))|{_CLOSING.pattern}")


@dataclass(frozen=True)
class Conventions:
    """How a transcription is written. A run stores them, to read more text the same way."""

    spaces: str = "words"
    phone_separator: str = ""
    word_separator: str = ""  # where spaces are not it
    symbols: bool = False  # capitals and punctuation are phones
    digraphs: tuple[str, ...] = ()
    letters: str = ""  # punctuation that this writing uses for sounds
    attached: str = ""  # apostrophes, digits or colons that belong to the phone before them
    detached: str = ""  # modifier letters that are phones of their own
    apostrophe: str = ""  # the one shape that stands for all three
    inventory: tuple[str, ...] = ()  # of separated phones, to take joined ones apart

    @property
    def separated(self) -> bool:
        return self.spaces == "phones" or bool(self.phone_separator)

    def to_plain(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Conventions:
        given: dict[str, Any] = {f.name: plain[f.name] for f in fields(cls) if f.name in plain}
        for name in given.keys() & {"digraphs", "inventory"}:
            given[name] = tuple(given[name])
        return cls(**given)

    def symbol(self, piece: str) -> str:
        """The phone that a piece of text stands for, or "" if none."""
        if piece in (WORD_TAG, SYLLABLE_TAG, self.phone_separator, self.word_separator):
            return ""
        piece = "".join(c for c in piece if not (chars.is_space(c) or chars.is_invisible(c)))
        if not self.symbols:
            piece = "".join(
                (self.apostrophe or c) if c in chars.APOSTROPHES else c
                for c in piece.lower()
                if c in self.letters or not chars.is_punctuation(c)
            )
        return chars.nfc(piece)

    def double_quoted(self, text: str) -> str:
        """With double quotation marks for single ones, which would be taken for ejectives."""
        if self.symbols or not ("'" in text or "’" in text):
            return text
        quoted = _CLOSING if "‘" in self.letters else _QUOTED
        return quoted.sub(lambda found: f'"{found[0][1:-1]}"'[: len(found[0])], text)

    def ends_word(self, piece: str) -> bool:
        if self.word_separator:
            return piece == self.word_separator
        return self.spaces != "phones" and any(map(chars.is_space, piece))


@dataclass(frozen=True, eq=False)
class Phones:
    """The N phones of U texts. A text may have none."""

    inventory: tuple[str, ...]
    ids: NDArray[np.int32]  # [N]
    lengths: NDArray[np.int64]  # [U]
    spans: NDArray[np.int32]  # [N, 2] characters within the text
    ends: NDArray[np.bool_]  # [N]; a space or the end of the text follows
    dropped: dict[str, int]  # visible pieces that are no phone

    def word_counts(self) -> NDArray[np.int64]:
        """[U]"""
        return np.diff(np.searchsorted(np.flatnonzero(self.ends), np.cumsum([0, *self.lengths])))

    def words(self) -> list[tuple[str, ...]]:
        symbols = np.array(self.inventory, dtype=object)[self.ids].tolist()
        starts, stops = token_spans(self.ends)
        return [tuple(symbols[a:b]) for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]


def to_phones(
    texts: Sequence[str], conventions: Conventions, split: Splitter | None = None
) -> Phones:
    """Cut `texts` into phones. The pieces that `split` returns must add up to its text."""
    alphabet = set("".join(texts))
    if not alphabet.isdisjoint("'’"):
        texts = [conventions.double_quoted(text) for text in texts]
    split = split or splitter(conventions, alphabet)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    pieces = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(split, texts))), np.int32)
    symbols = [conventions.symbol(piece) for piece in numbers]
    inventory = tuple(sorted(set(symbols) - {""}))  # sorted, as in `Corpus.from_phones`
    index = {symbol: number for number, symbol in enumerate(inventory)}
    phone_of = np.array([index.get(symbol, -1) for symbol in symbols], np.int32)
    size_of = np.array([len(piece) for piece in numbers], np.int32)
    ends_word = np.array([conventions.ends_word(piece) for piece in numbers], np.bool_)

    is_phone = (phone_of >= 0)[pieces]
    phones = pieces[is_phone]
    stops = np.cumsum(size_of[pieces], dtype=np.int64)[is_phone]
    text_offsets = np.cumsum([0, *map(len, texts)])
    offsets = np.searchsorted(stops, text_offsets, side="right")
    lengths = np.diff(offsets)
    stops -= np.repeat(text_offsets[:-1], lengths)
    spans = np.stack((stops - size_of[phones], stops), axis=1, dtype=np.int32)

    ends = np.zeros(len(phones) + 1, np.bool_)  # indexed by the number of phones so far
    ends[np.cumsum(is_phone, dtype=np.int32)[ends_word[pieces]]] = True
    ends[offsets] = True

    counts = np.bincount(pieces, minlength=len(numbers)).tolist()
    separators = (conventions.phone_separator, conventions.word_separator, SYLLABLE_TAG)
    dropped = {
        piece: counts[number]
        for piece, number in numbers.items()
        if not symbols[number] and piece.strip() and piece not in separators
    }
    return Phones(inventory, phone_of[phones], lengths, spans, ends[1:], dropped)


def splitter(conventions: Conventions, alphabet: set[str]) -> Splitter:
    """A function that tiles any text written in `alphabet` with pieces."""
    given = (conventions.word_separator, conventions.phone_separator)
    separators = [re.escape(separator) for separator in given if separator]
    if conventions.word_separator == WORD_TAG:
        separators.append(SYLLABLE_TAG)
    if not conventions.separated:
        phone = _phone_pattern(conventions, alphabet)
    elif separators:
        phone = rf"(?:(?!{'|'.join(separators)})\S)+"
    else:
        phone = r"\S+"
    return re.compile("|".join((*separators, phone, r"\s+", ".")), re.DOTALL).findall


def _phone_pattern(conventions: Conventions, alphabet: set[str]) -> str:
    def among(test: Callable[[str], bool]) -> str:
        return chars.one_of(filter(test, alphabet))

    def is_base(char: str) -> bool:
        return bool(conventions.symbol(char))

    def is_mark(char: str) -> bool:
        if chars.is_modifier(char):
            return char not in conventions.detached + chars.PRENASALS
        attached = char in conventions.attached and char not in chars.APOSTROPHES
        return attached or chars.is_combining(char)

    # Spaces that are hidden from the model must not shape its phones either.
    hidden = conventions.spaces == "words"
    gap = among(lambda c: chars.is_invisible(c) or (hidden and chars.is_space(c))) + "*+"
    base = among(is_base)
    vowel = among(chars.is_vowel)
    consonant = among(lambda c: c.isalpha() and not chars.is_vowel(c) and not chars.is_modifier(c))
    nasal = among(chars.PRENASALS.__contains__)
    tie = among((chars.TIES + "_" * conventions.symbols).__contains__)  # X-SAMPA has t_h
    marks = f"(?:{gap}(?:{tie}{base}|{among(is_mark)}|{nasal}(?!{gap}{consonant})))*"
    ejective = among(lambda c: c in chars.APOSTROPHES and c in conventions.attached)
    before = f"(?:{among(chars.STRESSES.__contains__)}|{nasal}{gap}(?={consonant})){{0,4}}"
    longest_first = sorted(conventions.digraphs, key=lambda d: -len(chars.nfd(d)))
    digraphs = "".join(f"{_digraph(d, conventions, alphabet, gap)}|" for d in longest_first)
    return (
        f"{before}(?:(?={vowel})(?:{digraphs}.){marks}"
        f"|(?:{digraphs}{base}){marks}(?:{gap}{ejective}{marks})?)"
    )


def _digraph(digraph: str, conventions: Conventions, alphabet: set[str], gap: str) -> str:
    """Matches it in any case and normal form, also with further marks on its last letter."""
    spelled = {char: chars.nfd(conventions.symbol(char) or char) for char in alphabet}

    def pattern(rest: str) -> str:
        ways = [
            re.escape(char) + (gap + pattern(rest[len(parts) :]) if len(rest) > len(parts) else "")
            for char, parts in sorted(spelled.items())
            if rest.startswith(parts) or parts.startswith(rest)
        ]
        return f"(?:{'|'.join(ways)})" if ways else chars.one_of(())

    return pattern("".join(chars.nfd(conventions.symbol(char) or char) for char in digraph))
