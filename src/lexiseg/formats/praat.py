"""The syntax of Praat's TextGrid files: long, short and chronological."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from lexiseg.formats.files import decode, read_bytes
from lexiseg.formats.records import Span, UnreadableError

# Praat reads only strings, flags and numbers that stand free. All else, such as `item [1]:`, is
# a comment, which is why one reader serves the long form, the short form and their dialects.
_VALUE = re.compile(
    r'"([^"]*(?:""[^"]*)*)"|(?<![^\s=])([-+]?\.?\d[\d.,]*(?:[eE][-+]?\d+)?)(?!\S)|![^\n]*|\[[^\]\n"]*\]'
)


@dataclass
class Tier:
    name: str
    is_interval: bool
    start: float
    end: float
    items: list[Span] = field(default_factory=list)  # a point starts and ends at once


@dataclass
class TextGrid:
    start: float
    end: float
    tiers: list[Tier]


class _Values:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self._matches = (match for match in _VALUE.finditer(text) if match.lastindex)
        self._next = next(self._matches, None)

    @property
    def at_number(self) -> bool:
        return self._next is not None and self._next.lastindex == 2

    def string(self) -> str:
        return self._take(1, "a text in quotation marks").replace('""', '"')

    def number(self) -> float:
        if self._next and self.at_number and len(re.findall("[.,]", self._next[2])) > 1:
            raise self.error("a number")
        return float(self._take(2, "a number").replace(",", "."))

    def _take(self, group: int, expected: str) -> str:
        if self._next is None or self._next.lastindex != group:
            raise self.error(expected)
        value, self._next = self._next[group], next(self._matches, None)
        return value

    def error(self, expected: str) -> UnreadableError:
        line = self.text.count("\n", 0, self._next.start() if self._next else None) + 1
        found = repr(self._next[0][:30]) if self._next else "the end of the file"
        return UnreadableError(
            f"{self.path}, line {line}: a TextGrid needs {expected} here, not {found}"
        )

    @property
    def finished(self) -> bool:
        return self._next is None


def parse_textgrid(path: Path, data: bytes | None = None, encoding: str | None = None) -> TextGrid:
    """All tiers of the file, or of `data` that came from it, with their empty intervals."""
    data = read_bytes(path) if data is None else data
    if data.startswith(b"ooBinaryFile"):
        raise UnreadableError(f"{path} is a binary TextGrid: in Praat, save it as a text file")
    values = _Values(path, decode(path, data, encoding))
    if "TextGrid" not in values.text[:200]:
        raise UnreadableError(f"{path} is not a TextGrid: it lacks Praat's header")
    chronological = "chronological" in values.string()
    if not values.at_number:
        values.string()
    grid = TextGrid(values.number(), values.number(), [])
    if values.finished:  # tiers? <absent>
        return grid
    count = values.number()
    # Hand-made files miscount their tiers and intervals, so what follows decides.
    while len(grid.tiers) < count if chronological else not values.finished:
        kind, name = values.string(), values.string()
        tier = Tier(name, kind == "IntervalTier", values.number(), values.number())
        grid.tiers.append(tier)
        if not chronological:
            declared = values.number()
            while values.at_number:
                _read_item(values, tier)
            if values.finished and (len(tier.items) < declared or len(grid.tiers) < count):
                raise values.error("the rest of its intervals")
    while not values.finished:
        if not 0 < (number := int(values.number())) <= len(grid.tiers):
            raise values.error("the number of a tier before the times")
        _read_item(values, grid.tiers[number - 1])
    return grid


def _read_item(values: _Values, tier: Tier) -> None:
    start = values.number()
    tier.items.append(Span(start, values.number() if tier.is_interval else start, values.string()))
