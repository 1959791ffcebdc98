"""A run, written in the formats of the tools that linguists work in.

Each format's module has `write(run, options)`. It gives the content of one file or, for the
formats that keep a file per recording, of each file by its relative path.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from lexiseg.errors import LexisegError

if TYPE_CHECKING:
    from lexiseg.runs.run import Run

SUFFIXES = {
    "eaf": ".eaf",
    "textgrid": ".TextGrid",
    "flextext": ".flextext",
    "lift": ".lift",
    "zrc": ".class",
    "xlsx": ".xlsx",
}


@dataclass(frozen=True)
class ExportOptions:
    language: str = "qaa"  # FLEx's code for a language that is not listed
    translation_language: str = "en"
    min_confidence: float = 0.0  # of lexicon entries


def export(
    run: Run, to: str, path: Path, options: ExportOptions, overwrite: bool = False
) -> list[Path]:
    """Write to `path`, a file or a folder, and list what was written."""
    to = to.lower()
    if to not in SUFFIXES:
        raise LexisegError(f"There is no format '{to}'. Choose from: {', '.join(SUFFIXES)}.")
    content = import_module(f"{__name__}.{to}").write(run, options)
    files = _destinations(content, path, SUFFIXES[to])
    inputs = {source.resolve() for source in run.inputs}
    for file in files:
        if file.exists() and file.resolve() in inputs:
            raise LexisegError(f"{file} is an input of this run. Export to another place.")
        if file.exists() and not overwrite:
            raise LexisegError(f"{file} exists. Choose another place, or pass --overwrite.")
    _write_all(files)
    return list(files)


def _destinations(content: bytes | dict[Path, bytes], path: Path, suffix: str) -> dict[Path, bytes]:
    if isinstance(content, bytes):
        return {path / f"lexiseg{suffix}" if path.is_dir() else path: content}
    if path.suffix.lower() != suffix.lower() or path.is_dir():
        return {path / name: data for name, data in content.items()}
    if len(content) > 1:
        raise LexisegError(f"This export has {len(content)} files: give a folder, not {path}.")
    return dict.fromkeys([path], *content.values())


def _write_all(files: dict[Path, bytes]) -> None:
    """No file takes its name until all are on disk, so a full disk harms no earlier export."""
    drafts = {file: file.with_name(f".partial-{uuid4().hex[:8]}") for file in files}
    try:
        for file, content in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            drafts[file].write_bytes(content)
        for file, draft in drafts.items():
            draft.replace(file)
    except OSError as error:
        raise LexisegError(f"Cannot write {file}: {error.strerror}.") from error
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
