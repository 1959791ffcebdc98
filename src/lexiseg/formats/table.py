"""Tables with a row for each utterance: CSV, TSV and spreadsheets."""

from __future__ import annotations

import re
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats import roles
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record, UnreadableError, one_line, seconds
from lexiseg.formats.roles import ID, SPEAKER, TEXT, TRANSLATION, Role
from lexiseg.formats.rows import HEAD, Row, names_in, read_sheets

_UNDERLYING = Role("underlying", ("underlying( forms?)?",))
_SEGMENTED = Role("words", ("(gold )?(segmented|segmentation|words)( text)?|gold",))
_START = Role("start", ("(start|begin)( time)?( s| ss msec)?",))
_END = Role("end", ("(end|stop)( time)?( s| ss msec)?",))
_GLOSS = Role("translation", ("gloss|glose|glosa",))
# What a spreadsheet leaves of a cell such as =ka or -na, which it took for a formula.
_FORMULA_ERROR = re.compile(r"#(¿?[A-Z]+[?!]|N/A)|Err:\d+")


def read(path: Path, options: ReadOptions) -> Document:
    """Of a workbook, the sheets whose text column has the most conventional name."""
    sheets = {name: rows for name, rows in read_sheets(path, options.encoding).items() if rows}
    parts, failures = {name: Document(path, "table") for name in sheets}, []
    for name, rows in sheets.items():
        try:
            read_rows(parts[name], rows, options)
        except UnreadableError as error:
            failures.append(error)
    ranks = {name: TEXT.rank(part.choices[0][1]) for name, part in parts.items() if part.records}
    if failures and not ranks:
        raise failures[0]
    document = Document(path, "table")
    for name, part in parts.items():
        if ranks and ranks.get(name) != min(ranks.values()):
            document.notes.append(f"passed over the sheet {name!r}")
            continue
        document.records += part.records
        document.choices += part.choices
        document.notes += part.notes
        document.problems += part.problems
    return document


def read_rows(document: Document, rows: list[Row], options: ReadOptions) -> None:
    names, body = _split_header(document, rows, options)
    body = [row for row in body if _is_whole(document, row, len(names))]
    columns = {
        name: [row.cells[index] if index < len(row.cells) else "" for row in body]
        for index, name in enumerate(names)
    }
    for role in (TEXT, TRANSLATION):  # a column can be asked for by its number too
        wanted = getattr(options, role.name) or ""
        if wanted.isdecimal() and wanted not in names and 0 < int(wanted) <= len(names):
            columns = {wanted if n == names[int(wanted) - 1] else n: c for n, c in columns.items()}
    counts = {name: sum(map(bool, cells)) for name, cells in columns.items()}
    if not any(counts.values()):
        return
    texts = columns.pop(roles.choose_text(document, "column", counts, options))
    if options.spaces in (None, "words") and not options.text:
        texts = _with_spaces(document, texts, columns)

    def take(role: Role) -> list[str]:
        found = roles.best(role, columns)
        return columns.pop(found[0]) if found else [""] * len(body)

    ids, speakers, starts, ends, underlying = map(take, (ID, SPEAKER, _START, _END, _UNDERLYING))
    counts = {name: counts[name] for name in columns}
    ranks = {name: TRANSLATION.rank(name) for name in columns}
    if not roles.fullest(ranks, counts):  # beside a translation, a gloss would go word by word
        ranks = {name: _GLOSS.rank(name) for name in columns}
    chosen = roles.choose_translation(document, "column", counts, options, ranks)
    translations = columns[chosen] if chosen else [""] * len(body)

    _check_ids(document, ids, body)
    for n, row in enumerate(body):
        if _FORMULA_ERROR.fullmatch(texts[n]):
            document.report(row.line, f"{texts[n]} is a spreadsheet's error, not text; left out")
            continue
        record = Record(ids[n] or str(row.line), one_line(texts[n]), one_line(translations[n]))
        record.speaker, record.underlying = speakers[n], underlying[n]
        if starts[n]:
            record.start, record.end = seconds(starts[n]), seconds(ends[n])
        document.records.append(record)


def _with_spaces(document: Document, texts: list[str], columns: dict[str, list[str]]) -> list[str]:
    """Unspaced text may stand beside the same text in words, which says more."""
    for name in roles.best(_SEGMENTED, columns):
        if [cell.replace(" ", "") for cell in columns[name]] == texts:
            document.chose("words from column", name)
            return columns.pop(name)
    return texts


def _split_header(
    document: Document, rows: list[Row], options: ReadOptions
) -> tuple[list[str], list[Row]]:
    """Distinct names for the columns, and the rows below them. With no header they are numbered."""
    wanted = [name for name in (options.text, options.translation) if name and not name.isdecimal()]
    head = rows[:HEAD]
    filled = [sum(map(bool, row.cells)) for row in head]
    first_full = next(n for n, count in enumerate(filled) if 2 * count > max(filled))

    def fit(index: int) -> tuple[int, int]:
        if _repeats_its_name(head, index):
            return 0, 0
        cells = [cell for cell in head[index].cells if 0 < len(cell) < 40]
        names = names_in(head[index]) + sum(bool(roles.matching(name, cells)) for name in wanted)
        if index <= first_full and not names:
            names = any(TEXT.fits(c) or TRANSLATION.fits(c) for c in cells if c.count(" ") < 3)
        # Far down, one word that could be a name is more likely a word of the language.
        plausible = index <= first_full or names > 1 or wanted
        return (names, filled[index]) if plausible else (0, 0)

    index = max(range(len(head)), key=fit)
    if not fit(index)[0]:
        if max(filled) > 1 and not (options.text or "").isdecimal():
            cells = ", ".join(f"{n} {c[:30]!r}" for n, c in enumerate(head[first_full].cells, 1))
            raise UnreadableError(
                f"{document.path}: no column is called {options.text or 'transcription'!r}; choose "
                f"with --text and --translation, by name or number, among {cells}"
            )
        return [str(n + 1) for n in range(max(len(row.cells) for row in rows))], rows
    if index:
        document.notes.append(f"passed over the title above the header in line {head[index].line}")
    header = head[index].cells
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        names[f"{cell} ({number})" if cell in names else cell or str(number)] = None
    return list(names), [row for row in rows[index + 1 :] if row.cells != header]


def _repeats_its_name(head: list[Row], index: int) -> bool:
    """ELAN's tab-delimited export has no header, but begins each row with the name of its tier."""
    cells = head[index].cells
    alike = sum(row.cells[0] == cells[0] and row.cells != cells for row in head)
    return bool(cells[0]) and len(cells) > 3 and alike > 1


def _is_whole(document: Document, row: Row, width: int) -> bool:
    if not any(row.cells[width:]):
        if row.open_quote:
            document.report(row.line, "a quotation mark is not closed; read as it stands")
        return True
    document.report(row.line, f"{len(row.cells)} cells where the header has {width}; left out")
    return False


def _check_ids(document: Document, ids: list[str], rows: list[Row]) -> None:
    lines: dict[str, int] = {}
    for name, row in zip(ids, rows, strict=True):
        if name and lines.setdefault(name, row.line) != row.line:
            raise LexisegError(
                f"{document.path}: the id {name!r} is used twice, in lines {lines[name]} and "
                f"{row.line}"
            )
