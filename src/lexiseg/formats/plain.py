"""Plain text, one utterance a line. wordseg's tagged and prepared texts are such files."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import Path

from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record

_ID = re.compile(r"\(?\d+[.):]|[A-Za-z\d][\w.-]*(\d{3}|[_-]\d)[\w.-]*|\d{1,9}", re.ASCII)
_TURN = re.compile(r"([^\W\d_]\w{0,19}):\s+(.*)")


def read(path: Path, options: ReadOptions) -> Document:
    # Blank lines stay records until the translations are in, so that nothing shifts.
    lines = enumerate(read_lines(path, options.encoding), 1)
    document = Document(path, "plain text", [Record(str(n), line.strip()) for n, line in lines])
    filled = [record for record in document.records if record.text]
    if _begin_with_ids([record.text for record in filled]):
        document.notes.append("the first word of each line is its id")
        for record in filled:
            record.id, record.text = (*record.text.split(None, 1), "")[:2]
    turns = [(record, turn) for record in filled if (turn := _TURN.fullmatch(record.text))]
    if _are_speakers([turn[1] for _, turn in turns], len(filled)):
        document.notes.append("the name before a colon is the speaker")
        for record, turn in turns:
            record.speaker, record.text = turn.groups()
    return document


def _begin_with_ids(lines: list[str]) -> bool:
    """As in Kaldi's `text` (utt001 k e m a) and in numbered lists."""
    rows = [line.split() for line in lines[:100]]
    if len(rows) < 2 or not all(_ID.fullmatch(row[0]) for row in rows):
        return False
    others = [word for row in rows for word in row[1:]]
    alike = sum(bool(_ID.fullmatch(word)) and not word.isdecimal() for word in others)
    if all(row[0].isdecimal() for row in rows):  # those may be units, unless they count the lines
        counting = all(int(b[0]) == int(a[0]) + 1 for a, b in pairwise(rows))
        return counting and not all(map(str.isdecimal, others))
    return len({row[0] for row in rows}) > 0.9 * len(rows) and 10 * alike < len(others)


def _are_speakers(names: list[str], lines: int) -> bool:
    """A few capitalised names open most lines. A word that ends in a long vowel would not."""
    few = 2 * len(set(names)) <= len(names)
    return few and len(names) > 0.8 * lines and all(name[0].isupper() for name in names)
