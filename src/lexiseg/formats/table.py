"""Tables with a header."""

from __future__ import annotations

import csv
import io
from pathlib import Path

from lexiseg.formats.files import read_text
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record


def read(path: Path, options: ReadOptions) -> Document:
    text = io.StringIO(read_text(path, options.encoding))
    document = Document(path, "table")
    for n, row in enumerate(csv.DictReader(text, delimiter="," if path.suffix == ".csv" else "\t")):
        document.records.append(
            Record(
                row.get("id", str(n + 1)),
                row[options.text or "transcription"],
                row.get(options.translation or "translation", ""),
                underlying=row.get("underlying", ""),
            )
        )
    return document
