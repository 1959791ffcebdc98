"""Files that run beside the text: translations, and timed words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats.files import is_stray, read_lines, read_text
from lexiseg.formats.records import Document, one_line


def stem(path: Path) -> str:
    """What `a.mb.txt` and `a.fr.txt` have in common."""
    return path.name.partition(".")[0]


@lru_cache(maxsize=2)
def _files_by_stem(folder: Path, changed: int) -> dict[str, list[Path]]:
    """`changed` only keeps the cache fresh."""
    named: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("[!.]*")):
        if path.is_file() and not is_stray(path):
            for name in {path.stem, stem(path)}:
                named.setdefault(name, []).append(path)
    return named


def partner_in(folder: Path, name: str, itself: Path) -> Path | None:
    """The file in `folder` that goes with the file or recording called `name`."""
    named = _files_by_stem(folder.absolute(), folder.stat().st_mtime_ns)
    found = named.get(name) or named.get(name.partition(".")[0], [])
    found = [path for path in found if not path.samefile(itself)]
    if len(found) > 1:
        raise LexisegError(f"both {found[0]} and {found[1]} could go with {name}: keep one")
    return found[0] if found else None


def add_translations(documents: Sequence[Document], source: Path, encoding: str | None) -> None:
    """From a folder with a file for each file, or from one file with a line for each utterance."""
    if not source.exists():
        raise LexisegError(
            f"--translation: there is no file {source}, and {documents[0].format} has no columns "
            "or tiers to choose from"
        )
    if source.is_dir():
        for document in documents:
            _add_from_folder(document, source, encoding)
    else:
        _add_lines(documents, source, encoding)
    for document in documents:
        document.chose("translations from", source.name)


def _add_from_folder(document: Document, folder: Path, encoding: str | None) -> None:
    assert document.path
    if len(document.records) > 1 and (
        path := partner_in(folder, document.path.stem, document.path)
    ):
        _add_lines([document], path, encoding)
        return
    for record in document.records:  # a file for each recording
        name = document.path.stem if len(document.records) == 1 else record.id
        if not (path := partner_in(folder, name, document.path)):
            document.report(None, f"{folder} has no translation of {name}")
            return
        record.translation = one_line(read_text(path, encoding))


def _add_lines(documents: Sequence[Document], path: Path, encoding: str | None) -> None:
    records = [record for document in documents for record in document.records]
    lines = read_lines(path, encoding)
    if records and records[0].id != "1" and (keyed := _by_id(lines, path, documents)):
        lines = [keyed.get(record.id, "") for record in records]
    texts = [record.text for record in records]
    # Blank lines at the end of either file are no utterances, as long as the rest agree.
    shared = min(len(texts), len(lines))
    if any(texts[shared:]) or any(map(str.strip, lines[shared:])):
        source = documents[0].path if len(documents) == 1 else "the input"
        unit = "lines" if documents[0].format == "plain text" else "utterances"
        raise LexisegError(
            f"{source} has {len(texts)} {unit} but {path} has {len(lines)} lines: give each a "
            "line, blank where there is no translation"
        )
    for record, line in zip(records, lines, strict=False):
        record.translation = line.strip()


def _by_id(lines: list[str], path: Path, documents: Sequence[Document]) -> dict[str, str]:
    """Lines of `id translation`, as Kaldi has them; empty if these are not such lines."""
    ids = {record.id for document in documents for record in document.records}
    rows = [(*line.split(None, 1), "")[:2] for line in lines if line.strip()]
    if 2 * sum(name in ids for name, _ in rows) < min(len(ids), len(rows)):
        return {}
    keyed: dict[str, str] = {}
    for name, translation in rows:
        if name in keyed:
            raise LexisegError(f"{path}: the id {name!r} is used twice")
        keyed[name] = translation
    return keyed
