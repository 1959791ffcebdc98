"""Orthography profiles: a table whose Grapheme column lists the phones as they are written."""

from __future__ import annotations

from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats.rows import read_sheets


def read_graphemes(path: Path) -> tuple[str, ...]:
    """A plain list, one grapheme a line, serves too."""
    rows = next(iter(read_sheets(path, None).values()), [])
    rows = [row for row in rows if not row.cells[0].startswith("#")]
    header = [cell.lower() for cell in rows[0].cells] if rows else []
    column = header.index("grapheme") if "grapheme" in header else 0
    cells = [row.cells[column] for row in rows["grapheme" in header :] if column < len(row.cells)]
    # A profile marks the edges of words with ^ and $, but those are what we are looking for.
    graphemes = {cell.removeprefix("^").removesuffix("$") for cell in cells if " " not in cell}
    if not graphemes - {""}:
        raise LexisegError(f"{path} lists no graphemes")
    return tuple(sorted(graphemes - {""}))
