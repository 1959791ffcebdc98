"""The cells of CSV and TSV files and of spreadsheets."""

from __future__ import annotations

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lexiseg.formats.files import read_lines
from lexiseg.formats.records import UnreadableError
from lexiseg.formats.roles import ID, TEXT, TRANSLATION

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_UNPACKED_BYTES = 2**30
HEAD = 30  # the rows among which the header is looked for


class Row(NamedTuple):
    line: int
    cells: list[str]
    open_quote: bool = False


def read_sheets(path: Path, encoding: str | None) -> dict[str, list[Row]]:
    """The rows that hold something, by sheet. A text file is one sheet with no name."""
    if path.suffix.lower() in WORKBOOKS or zipfile.is_zipfile(path):
        return _read_workbook(path)
    lines = read_lines(path, encoding)
    if " ||| " in lines[0] and "\t" not in lines[0]:
        lines = [line.replace(" ||| ", "\t") for line in lines]
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" ")):  # Excel's hint
        lines[0] = ""
    delimiter = declared[1] if declared else find_delimiter(lines, path.suffix.lower())
    return {"": list(split_rows(lines, delimiter))}


def names_in(row: Row) -> int:
    """How many of the columns that a header has does this row name?"""
    cells = [cell for cell in row.cells if len(cell) < 40]
    return sum(any(map(role.is_name, cells)) for role in (TEXT, TRANSLATION, ID))


def find_delimiter(lines: list[str], suffix: str) -> str:
    """The one that gives a header, or else the same number of cells in most rows."""

    def fit(delimiter: str) -> tuple[int, bool]:
        rows = list(islice(split_rows(lines[: 10 * HEAD], delimiter), HEAD))
        widths = Counter(len(row.cells) for row in rows)
        width, count = widths.most_common(1)[0] if rows else (0, 0)
        names = max((names_in(row) for row in rows if len(row.cells) > 1), default=0)
        return names, width > 1 and count >= 0.7 * len(rows)

    return max(",\t;|" if suffix == ".csv" else "\t,;|", key=fit)


def split_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    number = 0
    while number < len(lines):
        line = lines[number]
        cells, used = line.split(delimiter), 1
        if '"' in line:
            cells, used = _split_quoted(lines, number, delimiter) or (cells, 0)
        cells = [cell.strip() for cell in cells]
        if any(cells):
            # Many TSV files quote nothing, so there a stray quote is only a character.
            yield Row(number + 1, cells, open_quote=not used and delimiter != "\t")
        number += used or 1


def _split_quoted(lines: list[str], first: int, delimiter: str) -> tuple[list[str], int] | None:
    """The cells of the row that begins at `first`, and its number of lines."""
    rest = (lines[n].rstrip(" ") + "\n" for n in range(first, min(first + 50, len(lines))))
    reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    swallowed_rows = any("\n" in cell and "\t" in cell for cell in cells)
    return None if swallowed_rows else (cells, reader.line_num)


def _read_workbook(path: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise UnreadableError(f"{path} is past the limit of 1 GB when unpacked")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, OSError) as error:
        raise UnreadableError(f"cannot read {path} as a spreadsheet: {error}") from None
    return {
        name: [
            Row(line, cells)
            for line, values in enumerate(sheet, 1)
            if any(cells := list(map(_as_text, values)))
        ]
        for name, sheet in sheets.items()
    }


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
