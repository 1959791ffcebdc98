"""CLDF: the example table of a dataset, found through its metadata."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from lexiseg.formats import roles, table
from lexiseg.formats.files import read_lines, read_text
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, UnreadableError
from lexiseg.formats.rows import split_rows


def read(path: Path, options: ReadOptions) -> Document:
    try:
        metadata = json.loads(read_text(path, None))
        tables = metadata["tables"]
        examples = [t for t in tables if t.get("dc:conformsTo", "").endswith("#ExampleTable")]
        if not examples:
            raise UnreadableError(f"{path}: this CLDF dataset has no ExampleTable")
        columns = {
            column.get("propertyUrl", "").rpartition("#")[2]: column["name"]
            for column in examples[0]["tableSchema"]["columns"]
        }
        dialect = examples[0].get("dialect") or metadata.get("dialect") or {}
        source = path.parent / examples[0]["url"]
        delimiter, encoding = dialect.get("delimiter", ","), dialect.get("encoding")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnreadableError(f"{path} is not CLDF metadata: {error!r}") from None
    if not source.resolve().is_relative_to(path.parent.resolve()):
        raise UnreadableError(f"{path}: its table {source} lies outside the dataset's folder")

    document = Document(source, "CLDF", spaces="words")
    rows = list(split_rows(read_lines(source, options.encoding or encoding), delimiter))
    if not rows:
        return document
    text = options.text or columns.get("primaryText")
    translation = options.translation or columns.get("translatedText")
    chosen = replace(
        options, text=text, translation=None if options.no_translations else translation
    )
    table.read_rows(document, rows, chosen)
    if (language := columns.get("languageReference")) in rows[0].cells:
        index = rows[0].cells.index(language)
        languages = Counter(row.cells[index] for row in rows[1:] if index < len(row.cells))
        if len(languages) > 1:
            document.report(None, f"several languages are read as one: {roles.listed(languages)}")
    return document
