"""From files to text."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats.records import UnreadableError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What lies beside transcriptions: media, documents, code, and the settings and backups of tools.
_STRAY = re.compile(
    r"(readme|licen[cs]e|copying|changelog|citation|thumbs)(\..*)?|~\$.*|.*~|.*\.("
    r"wav|mp[34]|flac|ogg|m4a|aiff?|mov|avi|mpe?g|jpe?g|png|gif|svg|pdf|docx?|odt|rtf|md|html?|"
    r"zip|gz|py|r|sh|praat|ya?ml|toml|ini|log|bib|xs[ld]|dtd|css|js|srt|vtt|"
    r"pfsx?|etf|typ|lng|prj|bak|old|tmp|eaf\.\d+|lift-ranges)"
)


def is_stray(path: Path) -> bool:
    return bool(_STRAY.fullmatch(path.name.lower()))


def read_bytes(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise UnreadableError(f"cannot read {path}: {error.strerror}") from error


def encoding_of(data: bytes, given: str | None) -> str:
    """A guessed code page would silently turn phones into others, so none is guessed."""
    name = next((name for bom, name in _BOMS if data.startswith(bom)), given or "utf-8")
    try:
        is_utf8 = data.startswith(codecs.BOM_UTF8) or codecs.lookup(name).name == "utf-8"
    except LookupError:
        raise LexisegError(f"--encoding: {name!r} is not a known encoding") from None
    return "utf-8-sig" if is_utf8 or _is_utf8_text(data) else name


def _is_utf8_text(data: bytes) -> bool:
    """One --encoding serves all files, and some of them, like our own output, may be UTF-8."""
    return b"\0" not in data and data.decode(errors="ignore").encode() == data


def read_text(path: Path, encoding: str | None) -> str:
    return decode(path, read_bytes(path), encoding)


def decode(path: Path, data: bytes, encoding: str | None) -> str:
    """The text of `data`, which came from `path`, with every line ending as a newline."""
    name = encoding_of(data, encoding)
    if name == "utf-8-sig" and b"\0" in data:
        raise UnreadableError(
            f"{path} is a binary file, not text (if it is UTF-16, give --encoding utf-16-le)"
        )
    try:
        text = data.decode(name)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LexisegError(
            f"{path}, line {line}: not {name.removesuffix('-sig').upper()} text; save it as UTF-8, "
            "or name its encoding, such as --encoding cp1252"
        ) from None
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def read_lines(path: Path, encoding: str | None) -> list[str]:
    return read_text(path, encoding).removesuffix("\n").split("\n")
