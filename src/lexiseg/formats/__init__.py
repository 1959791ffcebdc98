"""Reading: one module per file format, and text to phones in one place (`phones`)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lexiseg.dataset import Dataset
from lexiseg.formats import plain, table
from lexiseg.formats.assemble import assemble
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import Conventions, to_phones
from lexiseg.formats.records import Document, Record

__all__ = ["ReadOptions", "from_strings", "read", "read_known", "read_word_list"]

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]
_DEFAULTS = ReadOptions()


def read(paths: Paths, options: ReadOptions = _DEFAULTS) -> Dataset:
    files = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
    documents = [(table if f.suffix in (".tsv", ".csv") else plain).read(f, options) for f in files]
    return assemble(files[0].stem, documents, options)


def from_strings(
    texts: Sequence[str],
    translations: Sequence[str] | None = None,
    options: ReadOptions = _DEFAULTS,
) -> Dataset:
    pairs = zip(texts, translations or [""] * len(texts), strict=True)
    records = [Record(str(n), *pair) for n, pair in enumerate(pairs, 1)]
    return assemble("text", [Document(None, "strings", records)], options)


def read_known(paths: Paths, dataset: Dataset) -> Dataset:
    return read(paths, ReadOptions(conventions={**dataset.reading.conventions, "spaces": "words"}))


def read_word_list(
    path: str | PathLike[str], conventions: Mapping[str, Any]
) -> list[tuple[str, ...]]:
    return to_phones(read_lines(Path(path), None), Conventions.from_plain(conventions)).words()
