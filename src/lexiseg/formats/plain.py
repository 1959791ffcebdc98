"""Plain text, one utterance a line, with its translations in a parallel file."""

from __future__ import annotations

from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record


def read(path: Path, options: ReadOptions) -> Document:
    lines = read_lines(path, options.encoding)
    document = Document(path, "plain text")
    document.records = [Record(str(n), line.strip()) for n, line in enumerate(lines, 1)]
    if options.translation:
        parallel = Path(options.translation)
        translations = read_lines(parallel, options.encoding)
        if len(lines) != len(translations):
            raise LexisegError(f"{path} has {len(lines)} lines but {parallel} {len(translations)}")
        for record, translation in zip(document.records, translations, strict=True):
            record.translation = translation.strip()
    return document
