"""The formats, and how a file's is told from its name and its first lines."""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats import labels, roles, rows
from lexiseg.formats.files import encoding_of, read_bytes
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, UnreadableError

# Each is a module with `read(path, options) -> Document`, here with its suffixes. Of files that
# differ only in their suffix, a folder gives the one whose format comes first.
FORMATS = {
    "elan": (".eaf",),
    "flextext": (".flextext",),
    "pangloss": (),
    "textgrid": (".textgrid",),
    "chat": (".cha",),
    "toolbox": (".sfm", ".tbt"),
    "cldf": (),
    "table": (".csv", ".tsv", *rows.WORKBOOKS),
    "labels": (".ctm",),
    "text": (),
}
_ALIASES = {"eaf": "elan", "flex": "flextext", "ctm": "labels", "wordseg": "text", "txt": "text"}
_ALIASES |= dict.fromkeys(("csv", "tsv", "xlsx"), "table")
_HEAD = 8192  # bytes
_XML_ROOTS = {
    "ANNOTATION_DOCUMENT": "elan",
    "document": "flextext",
    "TEXT": "pangloss",
    "WORDLIST": "pangloss",
    "lift": "lift",
}
_ROOT = re.compile(r"(?:\s|<!--.*?-->|<[?!][^>]*>|\]>)*+<([^\s>/]+)", re.DOTALL)
_NOT_TEXT = re.compile(r"%PDF|\{\\rtf|PK\x03\x04|RIFF.{,4}WAVE|.PNG|\x1f.\x08|[^\0]*\0", re.DOTALL)


def read_document(path: Path, format: str | None, options: ReadOptions) -> Document:
    if format is None:
        raise UnreadableError(
            f"{path} is a binary file, or in no format that lexiseg reads ({', '.join(FORMATS)}); "
            "unpack an archive, save a document as UTF-8 text, or give --encoding"
        )
    if format == "lift":
        raise UnreadableError(f"{path} is a lexicon, not a text: give it as --word-list")
    module = import_module(f"lexiseg.formats.{'plain' if format == 'text' else format}")
    return module.read(path, options)


def named_format(name: str) -> str:
    format = _ALIASES.get(name.lower(), name.lower())
    if format not in FORMATS:
        raise LexisegError(f"--format is one of {', '.join(FORMATS)}, not {name!r}")
    return format


def identify(path: Path, encoding: str | None) -> str | None:
    """A key of `FORMATS`, "lift", or None for a file that is none of these."""
    suffix = path.suffix.lower()
    data = read_bytes(path, _HEAD)
    head = data.decode(encoding_of(data, encoding), "replace").lstrip()
    named = next((format for format, own in FORMATS.items() if suffix in own), None)
    if named and suffix not in (".csv", ".tsv"):  # those may hold timed labels
        return named
    if _NOT_TEXT.match(head):
        return None
    if (root := _ROOT.match(head)) and root[1] in _XML_ROOTS:
        return _XML_ROOTS[root[1]]
    if suffix == ".xml" or re.match(r"(?i)<\?xml|<!doctype|<html", head):
        return None
    if suffix == ".json":
        return "cldf" if "metadata" in path.name or "cldf.clld.org" in head else None
    if "ooTextFile" in head[:40] or "TextGrid text file" in head[:50]:
        return "textgrid"
    lines = [line for line in re.split(r"[\r\n]+", head, maxsplit=60) if line.strip()]
    whole = lines[:-1] if len(lines) > 60 or len(data) == _HEAD else lines
    return _identify_lines(whole or lines, named)


def _identify_lines(lines: list[str], named: str | None) -> str:
    if not lines:
        return "text"
    if labels.are_labels(lines) and not _has_header(lines[:1]):
        return "labels"
    if named:
        return named
    if re.match(r"@(UTF8|Begin|Font|PID)|\*[\w-]+:\t", lines[0]):
        return "chat"
    marked = [bool(re.match(r"\\\w+(\s|$)", line)) for line in lines]
    if marked[0] or 2 * sum(marked) > len(lines):
        return "toolbox"
    # Word aligners keep a sentence and its translation on one line, with ||| between them.
    in_columns = sum("\t" in line.strip() or " ||| " in line for line in lines) >= 0.7 * len(lines)
    return "table" if in_columns or _has_header(lines[:5]) else "text"


def _has_header(lines: list[str]) -> bool:
    if len(lines) > 1 and roles.TEXT.rank(lines[0]) == 0:  # a table of one column
        return True
    delimiters = [sign for sign in "\t,;|" if any(sign in line for line in lines)]
    return any(
        rows.names_in(row) > 1 for sign in delimiters for row in rows.split_rows(lines, sign)
    )
