"""Lists of words: LIFT, a Toolbox lexicon, a table, or one word a line."""

from __future__ import annotations

from pathlib import Path

from lexiseg.formats import roles
from lexiseg.formats.files import read_lines
from lexiseg.formats.records import Document, UnreadableError
from lexiseg.formats.registry import identify
from lexiseg.formats.rows import HEAD, read_sheets
from lexiseg.formats.toolbox import read_fields
from lexiseg.formats.xml import Element, parse_as, text_of

_HEADWORD = roles.Role("word", ("form|words?|headword|lexeme( form)?|lemma|entry|mot|palabra",))
_BOUND = ("fix", "bound root", "bound stem")  # how LIFT's types of bound morphs end


def read_entries(path: Path, encoding: str | None) -> list[str]:
    """The entries as they are written. One may hold several words."""
    format = identify(path, encoding)
    if format == "lift":
        return _from_lift(path)
    if format == "toolbox":
        fields = read_fields(Document(path, "Toolbox"), encoding)
        return [field.value for field in fields if field.marker in ("lx", "lc", "se", "va")]
    if format == "table":
        return _from_table(path, encoding)
    if format not in ("text", None):
        raise UnreadableError(f"{path} is no word list; a segmented text can be given as --known")
    return [line.partition("\t")[0] for line in read_lines(path, encoding)]


def _from_lift(path: Path) -> list[str]:
    entries: list[str] = []
    for entry in parse_as(path, "a LIFT lexicon", "lift").iterchildren("{*}entry"):
        if entry.get("dateDeleted") or _is_bound(entry):
            continue
        holders = [*entry.iterchildren("{*}lexical-unit", "{*}citation", "{*}variant")]
        forms = [
            form for h in holders if not _is_bound(h) for form in h.iterfind("{*}form/{*}text")
        ]
        entries += map(text_of, forms)
    return entries


def _is_bound(element: Element) -> bool:
    traits = element.iterfind("{*}trait[@name='morph-type']")
    return any(trait.get("value", "").endswith(_BOUND) for trait in traits)


def _from_table(path: Path, encoding: str | None) -> list[str]:
    """The first sheet's column of headwords, or its first column."""
    rows = next(iter(read_sheets(path, encoding).values()), [])
    for index, row in enumerate(rows[:HEAD]):
        names = roles.best(_HEADWORD, row.cells) or list(filter(roles.TEXT.is_name, row.cells))
        if names and (index == 0 or len(list(filter(None, row.cells))) > 1):
            column = row.cells.index(names[0])
            return [row.cells[column] for row in rows[index + 1 :] if column < len(row.cells)]
    return [row.cells[0] for row in rows]
