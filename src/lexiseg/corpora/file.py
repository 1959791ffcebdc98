"""A user's own files as a corpus."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from lexiseg import formats
from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError


def load(path: str | Path | list[str] | None, **options: Any) -> Dataset:
    if not path:
        raise LexisegError("corpus=file needs corpus.path=FILE_OR_FOLDER.")
    paths = [Path(str(item)).expanduser() for item in (path if isinstance(path, list) else [path])]
    given = {key: value for key, value in options.items() if value is not None}
    return formats.read(paths, formats.ReadOptions(**given))
