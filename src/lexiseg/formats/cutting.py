"""Settles the conventions, new ones or an earlier run's, and cuts texts into phones by them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats.characters import nfc
from lexiseg.formats.guess import guess_conventions, sample_of
from lexiseg.formats.joined import Seen, joined_splitter
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import Conventions, Phones, to_phones
from lexiseg.formats.rows import read_sheets
from lexiseg.formats.separators import separators_like


def cut(
    texts: Sequence[str], options: ReadOptions, seen: Seen | None = None
) -> tuple[Conventions, Phones]:
    graphemes = _read_profile(Path(options.profile)) if options.profile else ()
    if options.conventions:
        earlier = Conventions.from_plain(options.conventions)
        added = {d for d in options.digraphs + graphemes if len(nfc(d)) > 1} - {*earlier.digraphs}
        if added or options.symbols not in (None, earlier.symbols):
            raise LexisegError(
                "new text is cut into phones as the run's own text was: leave out --digraphs, "
                "--profile, --symbols and --writing"
            )
        conventions = separators_like(earlier, sample_of(texts), options)
    else:
        conventions = guess_conventions(
            texts, replace(options, digraphs=options.digraphs + graphemes)
        )
    may_be_joined = conventions.inventory and conventions.spaces != "phones"
    split = joined_splitter(conventions, seen or {}) if may_be_joined else None
    phones = to_phones(texts, conventions, split)
    if conventions.separated and not conventions.inventory:
        conventions = replace(conventions, inventory=phones.inventory)
    return conventions, phones


def _read_profile(path: Path) -> tuple[str, ...]:
    """The Grapheme column of an orthography profile. A plain list, one a line, serves too."""
    rows = next(iter(read_sheets(path.expanduser(), None).values()), [])
    rows = [row for row in rows if not row.cells[0].startswith("#")]
    header = [cell.lower() for cell in rows[0].cells] if rows else []
    if "grapheme" in header:
        column = header.index("grapheme")
        cells = [row.cells[column] for row in rows[1:] if column < len(row.cells)]
    else:
        cells = rows[0].cells if len(rows) == 1 else [row.cells[0] for row in rows]
    # A profile marks the edges of words with ^ and $, but those are what we are looking for.
    graphemes = {cell.removeprefix("^").removesuffix("$") for cell in cells if " " not in cell}
    if not graphemes - {""}:
        raise LexisegError(f"{path} lists no graphemes")
    return tuple(sorted(graphemes - {""}))
