"""Toolbox, Shoebox and other text with backslash markers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexiseg.formats import roles
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record, one_line, seconds

_MARKED = re.compile(r"\s*\\(\S*)(.*)")
_REFERENCES = ("ref", "rf", "segnum")


class Field(NamedTuple):
    line: int
    marker: str
    value: str


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "Toolbox")
    fields = read_fields(document, options.encoding)
    counts = Counter(field.marker for field in fields if field.value)
    text = roles.choose_text(document, "marker", counts, options)
    others = {marker: count for marker, count in counts.items() if marker != text}
    translation = roles.choose_translation(document, "marker", others, options)
    opener = _record_marker(fields, text, translation)
    for number, record in enumerate(_split(fields, opener), 1):
        values: dict[str | None, str] = {}
        for _, marker, value in record:  # a wrapped record repeats its markers
            values[marker] = f"{values.get(marker, '')} {value}".strip()
        if text not in values:
            if values.get(translation):
                document.report(record[0].line, f"a translation with no \\{text}; left out")
            continue
        document.records.append(
            Record(
                id=(opener != text and values.get(opener)) or str(number),
                text=values[text],
                translation=values.get(translation, ""),
                speaker=values.get("ELANParticipant") or values.get("sp", ""),
                start=_time(values.get("ELANBegin", "")),
                end=_time(values.get("ELANEnd", "")),
            )
        )
    return document


def read_fields(document: Document, encoding: str | None) -> list[Field]:
    """A field runs on until the next marker."""
    assert document.path
    found: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(read_lines(document.path, encoding), 1):
        if marked := _MARKED.match(line):
            found.append((number, marked[1], [marked[2]]))
        elif found:
            found[-1][2].append(line)
        elif line.strip():
            document.report(number, "text before the first marker; left out")
    return [
        Field(number, marker, one_line(" ".join(parts)))
        for number, marker, parts in found
        if not marker.startswith("_")  # the file's own header
    ]


def _record_marker(fields: list[Field], text: str, translation: str | None) -> str:
    """The marker that opens each utterance."""
    if text == "xv":  # a dictionary's examples, several to an entry
        return text
    counts: Counter[str | None] = Counter(field.marker for field in fields)
    # Markers that head a whole text are too rare. A record wraps to only a few lines of text.
    needed = max(0.9 * counts[translation], counts[text] / 3)
    markers = list(dict.fromkeys(field.marker for field in fields))
    named = [marker for marker in markers if marker.lower() in _REFERENCES]
    if named and counts[named[0]] >= 0.5 * counts[translation]:
        return named[0]
    before = [marker for marker in markers[: markers.index(text)] if counts[marker] >= needed]
    return max(before, key=counts.__getitem__, default=text)


def _split(fields: list[Field], opener: str) -> Iterator[list[Field]]:
    record: list[Field] = []
    for field in fields:
        if record and field.marker == opener:
            yield record
            record = []
        record.append(field)
    yield record


def _time(text: str) -> float | None:
    """ELAN writes seconds, or hours:minutes:seconds."""
    total = 0.0
    for part in map(seconds, text.split(":")):
        if part is None:
            return None
        total = 60 * total + part
    return total
