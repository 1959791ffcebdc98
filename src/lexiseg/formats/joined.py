"""Takes apart phones that were separated in the input but are joined here, as in segmented.txt."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache

from lexiseg.formats.phones import Conventions, Splitter, splitter

Seen = Mapping[str, Sequence[str]]  # the phones of whole utterances, by their joined form
_GRAPHEME = re.compile(r".[\u0300-\u036f\u02b0-\u02c7\u02d0]*")


def joined_splitter(conventions: Conventions, seen: Seen) -> Splitter:
    """`seen` settles what the inventory cannot: is `ah` one phone or two?"""
    separator = conventions.phone_separator
    as_separated = splitter(conventions, set()) if separator else None
    inventory = set(conventions.inventory)
    longest = 3 * max(map(len, inventory))  # decomposed, a phone may be longer than its symbol
    symbol = cache(conventions.symbol)

    @cache
    def fewest_phones(word: str) -> list[str]:
        """Text that is no known phone costs more, and becomes phones letter by letter."""
        best = {len(word): (0, len(word))}  # by start: the cost of the rest, and the first stop
        for start in reversed(range(len(word))):
            stops = range(min(start + longest, len(word)), start, -1)
            ways = [(best[s][0] + 1, -s) for s in stops if symbol(word[start:s]) in inventory]
            letter = start + len(_GRAPHEME.findall(word, start, start + 9)[0])
            cost, stop = min([*ways, (best[letter][0] + 100, -letter)])
            best[start] = (cost, -stop)
        pieces, start = [], 0
        while start < len(word):
            pieces.append(word[start : best[start][1]])
            start = best[start][1]
        return pieces

    def split(text: str) -> list[str]:
        if as_separated and separator in text:
            return as_separated(text)
        parts = re.split(r"(\s+)", text)  # words at even places, gaps at odd ones
        if pieces := _as_seen(parts, seen.get("".join(parts[::2]), ())):
            return pieces
        return [
            p for n, part in enumerate(parts) for p in ([part] if n % 2 else fewest_phones(part))
        ]

    return split


def _as_seen(parts: list[str], phones: Sequence[str]) -> list[str]:
    """`parts` cut into `phones`; nothing if a gap lies inside one of them."""
    pieces, rest = [], iter(phones)
    for place, part in enumerate(parts if phones else ()):
        if place % 2:
            pieces.append(part)
            continue
        size = 0
        while size < len(part):
            pieces.append(next(rest))
            size += len(pieces[-1])
        if size > len(part):
            return []
    return pieces
