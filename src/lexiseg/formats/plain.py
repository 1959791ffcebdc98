"""Plain text, one utterance a line. wordseg's tagged and prepared texts are such files."""

from __future__ import annotations

from pathlib import Path

from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record


def read(path: Path, options: ReadOptions) -> Document:
    # Blank lines stay records until the translations are in, so that nothing shifts.
    lines = enumerate(read_lines(path, options.encoding), 1)
    return Document(path, "plain text", [Record(str(n), line.strip()) for n, line in lines])
